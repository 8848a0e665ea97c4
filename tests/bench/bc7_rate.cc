// bc7-rate SIDE reads a square picture's RGBA bytes from standard input, and prints the seconds that one
// thread takes to encode it, for bc7_bench.py.
#include <chrono>
#include <cstdlib>
#include <iostream>

#include "base/parallel.h"
#include "image/block_codec.h"

int main(int argc, char** argv) {
  const int side = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 0;
  kiln::Image picture(side, side);
  if (!std::cin.read(reinterpret_cast<char*>(picture.cells.data()), 4 * std::ssize(picture.cells))) return 1;
  const auto start = std::chrono::steady_clock::now();
  kiln::WithThreads(1, [&] { kiln::EncodeBc7(picture); });
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}
