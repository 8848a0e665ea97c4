#include "tests/fuzz/readers.h"

#include "tests/fuzz/mutator.h"
#include "tests/support/status.h"

namespace kiln::fuzz {
namespace {

std::vector<Case> SamplesOf(const Target& target) {
  std::vector<Case> cases;
  for (const auto& [path, content] : Samples()) {
    if (target.Takes(path)) cases.push_back({path, content});
  }
  return cases;
}

class Reader : public testing::TestWithParam<size_t> {
 protected:
  const std::vector<Case> samples = SamplesOf(Targets()[GetParam()]);
};

TEST_P(Reader, TakesItsSamplesWithoutAWord) {
  ASSERT_FALSE(samples.empty());
  for (const Case& sample : samples) {
    const Problems problems = Read(sample);
    for (const Problem& problem : problems.list()) ADD_FAILURE() << sample.path << ": " << problem.message;
  }
}

TEST_P(Reader, KeepsItsPromisesForDamagedSamples) {
  constexpr int kCases = 400;
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < kCases; ++i) {
    Case change = samples[i % samples.size()];
    for (int changes = 0; changes <= i % 3; ++changes) Mutate(change.content, random);
    EXPECT_NO_THROW(refused += Read(change).has_errors()) << change.Text();
  }
  // Otherwise the changes are too mild or too wild to test much.
  EXPECT_GT(refused, kCases / 20);
  EXPECT_LT(refused, kCases - kCases / 50);
}

INSTANTIATE_TEST_SUITE_P(Each, Reader, testing::Range(size_t{0}, Targets().size()),
                         [](const auto& each) { return Targets()[each.param].name; });

TEST(Readers, KeepTheirPromisesForWhatFuzzingHasFound) {
  for (const auto& entry : std::filesystem::directory_iterator(KILN_FOUND)) {
    const Case change = Case::Parse(Must(ReadFile(entry.path())));
    ASSERT_TRUE(Samples().contains(change.path)) << entry.path();
    EXPECT_NO_THROW(Read(change)) << entry.path();
  }
}

}  // namespace
}  // namespace kiln::fuzz
