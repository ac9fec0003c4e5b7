// write-and-read.c with C++'s streams.
#include <mpi.h>

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::vector<char> data((argc > 1 ? std::stol(argv[1]) : 1024) << 20);
  const int rounds = argc > 2 ? std::stoi(argv[2]) : 100;
  for (const std::string path : {"data", "/local/data"}) {
    const double start = MPI_Wtime();
    for (int round = 0; round < rounds; round++) {
      const bool written = std::ofstream(path, std::ios::binary).write(data.data(), data.size()).good();
      if (!written || !std::ifstream(path, std::ios::binary).read(data.data(), data.size())) MPI_Abort(MPI_COMM_WORLD, 1);
    }
    std::cout << path << ": " << std::fixed << std::setprecision(2) << (MPI_Wtime() - start) / rounds << " s a round\n";
    std::filesystem::remove(path);
  }
  return MPI_Finalize();
}
