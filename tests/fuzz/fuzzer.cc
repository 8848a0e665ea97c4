// libFuzzer's entry points. Cases keep their paths, so the corpus decides which reader is fuzzed. With
// KILN_FUZZ_SEEDS set, it only writes each target's first cases below that folder.
#include <algorithm>
#include <cstdlib>

#include "base/digest.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/readers.h"

using kiln::fuzz::Case;

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("KILN_FUZZ_SEEDS");
  if (folder == nullptr) return 0;
  for (const kiln::fuzz::Target& target : kiln::fuzz::Targets()) {
    for (const auto& [path, content] : kiln::fuzz::Samples()) {
      const kiln::Path seed = kiln::Path(folder) / target.name / kiln::DigestOf(path);
      if (target.Takes(path) && !kiln::WriteFile(seed, Case{path, content}.Text()).ok()) std::exit(1);
    }
  }
  std::exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kiln::fuzz::Read(Case::Parse({reinterpret_cast<const char*>(data), size}));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  Case change = Case::Parse({reinterpret_cast<const char*>(data), size});
  const size_t head = change.path.size() + 1;
  std::mt19937 random(seed);
  if (head >= size) return size;
  if (random() % 2 == 0) return head + LLVMFuzzerMutate(data + head, size - head, most - head);
  kiln::fuzz::Mutate(change.content, random);
  const std::string text = change.Text().substr(0, most);
  std::ranges::copy(text, data);
  return text.size();
}

}  // extern "C"
