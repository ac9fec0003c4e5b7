// timings.c in C++.
#include <mpi.h>

#include <functional>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace {
using Step = std::function<void()>;

int rank;
std::vector<double> data;

Step bcast(int calls, int doubles) {
  return [=] {
    for (int i = 0; i < calls; i++) MPI_Bcast(data.data(), doubles, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  };
}

Step allreduce(int calls, int doubles) {
  return [=] {
    for (int i = 0; i < calls; i++) MPI_Allreduce(MPI_IN_PLACE, data.data(), doubles, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  };
}

void send() {
  if (rank == 0) MPI_Send(data.data(), 48000, MPI_BYTE, 31, 0, MPI_COMM_WORLD);
  if (rank == 31) MPI_Recv(data.data(), 48000, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Computes so many seconds before the wait, with so many tests among them, and so many after it.
Step overlap(int bytes, double before, int tests, double after) {
  return [=] {
    if (rank > 1) return;
    MPI_Request request;
    if (rank == 0) MPI_Isend(data.data(), bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    if (rank == 1) MPI_Irecv(data.data(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    if (before > 0 && tests == 0) fujizuka_compute(before);
    for (int i = 0, done; i < tests; i++) {
      fujizuka_compute(before / tests);
      MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (after > 0) fujizuka_compute(after);
  };
}

void row(const std::string &name, int steps, const Step &step) {
  const int timed = steps < 10000 ? 10 : 50;
  for (int i = 0; i < 20; i++) step();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int i = 0; i < timed; i++) step();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank > 0) return;
  std::cout << std::left << std::setw(28) << name << std::right << std::fixed << std::setprecision(2) << std::setw(5)
            << (MPI_Wtime() - start) * steps / timed << '\n';
}
}  // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  data.resize(rank < 2 ? 1000000 : 6000);
  if (argc > 1 && std::string(argv[1]) == "overlap") {
    row("12,800 alone", 100000, overlap(12800, 0, 0, 0));
    row("12,800 Wait first", 100000, overlap(12800, 0, 0, 1e-6));
    row("12,800 computation first", 100000, overlap(12800, 1e-6, 0, 0));
    row("8,000,000 alone", 1000, overlap(8000000, 0, 0, 0));
    row("8,000,000 computation first", 1000, overlap(8000000, 70e-6, 0, 0));
    row("8,000,000 with Testall", 1000, overlap(8000000, 70e-6, 10, 0));
  } else {
    row("Bcast of 12", 100000, bcast(1, 12));
    row("Bcast of 6, twice", 100000, bcast(2, 6));
    row("Allreduce of 6", 100000, allreduce(1, 6));
    row("Allreduce of 3, twice", 100000, allreduce(2, 3));
    row("Send of 48,000 bytes", 100000, send);
  }
  return MPI_Finalize();
}
