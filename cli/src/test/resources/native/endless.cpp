#include <fj_tool/fapp.h>
#ifdef FUJIZUKA
#include <mpi.h>
#endif

namespace grid {
struct Solver {
  double x;
  __attribute__((noinline)) void iterate() {
    while (x > 0) x = 1 / (x + 2);
  }
};
}  // namespace grid

int main(int argc, char **argv) {
#ifdef FUJIZUKA
  MPI_Init(&argc, &argv);
#endif
  grid::Solver solver = {1.0 * argc};
  fapp_start("all", 0, 0);
  solver.iterate();
  return solver.x;
}
