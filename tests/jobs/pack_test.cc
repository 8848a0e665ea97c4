#include <gtest/gtest.h>

#include <random>

#include "formats/artpack/packed_file.h"
#include "formats/artpack/recipe.h"
#include "tests/jobs/inputs.h"
#include "tests/support/status.h"

namespace kiln::art {
namespace {

std::string ContentOf(size_t index, size_t size) {
  return std::string(size, static_cast<char>('a' + index % 26));
}

std::string PackOf(const std::vector<size_t>& sizes) {
  Contents contents{"test", "0123456789abcdef"};
  for (const size_t size : sizes)
    contents.records.push_back({false, std::to_string(contents.records.size()), size});
  std::string bytes;
  Must(WritePackedFile(
      contents, [&](size_t index) { return ContentOf(index, sizes[index]); },
      [&](std::string_view more) {
        bytes += more;
        return absl::OkStatus();
      }));
  EXPECT_EQ(bytes.size(), PackedSize(contents));
  return bytes;
}

// Whether it opens whole, in which case it must hold what was packed.
bool OpensAs(const std::string& bytes, const std::vector<size_t>& sizes) {
  const TestFolder folder;
  Problems problems;
  const std::unique_ptr<PackedFile> file =
      PackedFile::Open(TreeOf(folder, {{"a.dat", bytes}}), "a.dat", problems);
  if (file) Must(file->Verify(absl::OkStatus, problems));
  for (size_t i = 0; i < sizes.size() && !problems.has_errors(); ++i) {
    EXPECT_EQ(Must(file->Read(*file->Find(false, std::to_string(i)))), ContentOf(i, sizes[i]));
  }
  return !problems.has_errors();
}

// A node holds 61 records and two levels 3,843, of which the contents are one.
TEST(PackedFile, HoldsAnyNumberOfRecordsOfAnySize) {
  for (const size_t count : {0, 60, 61, 62, 123, 3842, 3843}) {
    const std::vector<size_t> sizes(count, 3);
    EXPECT_TRUE(OpensAs(PackOf(sizes), sizes)) << count;
  }
  const std::vector<size_t> sizes = {16379, 0, 16380, 16381, 32760, 0, 1};
  EXPECT_TRUE(OpensAs(PackOf(sizes), sizes));
}

TEST(PackedFile, IsRefusedOrWholeAfterAnyDamage) {
  const std::vector<size_t> sizes = {20000, 0, 40};
  const std::string bytes = PackOf(sizes);
  int refused = 0;
  // The header, and the start of each block and of the directory's entries.
  for (const size_t start : {0x140, 0x400, 0x4400, 0x8400, 0xC400, 0x10400, 0x104F0}) {
    for (size_t at = start; at < start + 64; ++at) {
      std::string damaged = bytes;
      damaged[at] ^= 0x44;
      refused += OpensAs(damaged, sizes) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 4 * 44);
  for (size_t size = 0; size < bytes.size(); size += 1021)
    EXPECT_FALSE(OpensAs(bytes.substr(0, size), sizes));
}

TEST(Recipe, WritesNumbersAsTheClientDoesAndReadsItsKeysBack) {
  for (const auto& [cutoff, text] :
       {std::pair(0.5F, "0.5"), {0.3F, "0.3"}, {1.0F, "1"}, {1e-7F, "0.0000001"}}) {
    const std::string key = Recipe{.paths = {"a:b.png"}, .is_color = true, .cutoff = cutoff}.Key();
    EXPECT_EQ(key, std::string("model:color:") + text + ":-:a:b.png");
    EXPECT_EQ(Recipe::FromKey(key).value_or(Recipe()).cutoff, cutoff);
  }
  EXPECT_EQ(Recipe::FromKey("material:a:::d:1.5").value_or(Recipe()).paths[kOcclusion], "d");
  const Recipe second = Recipe::FromKey("material::b:c:d:e:2:0.85:f").value_or(Recipe());
  EXPECT_EQ(second.paths, (std::array<std::string, kSurfaceMaps>{"", "b", "e", "c", "d", "f"}));
  EXPECT_EQ(second.damp, 0.85F);
  for (const char* other : {"card:1:0x02000001", "grit:", "ground:a", "model:color:x:-:a",
                            "material:a:b:c:d:e:1", "material:a:b:c:d:e:1:0:"}) {
    EXPECT_FALSE(Recipe::FromKey(other)) << other;
  }
}

TEST(Manifest, AnyDamageGivesOnlyRefusalsWithALine) {
  const std::string text =
      "[pack]\nformat = 1\nid = 'a.b'\n[[model]]\nid = \"0x02000001\"\nlod = [{file = 'a', distance = 4e1}, "
      "{views = 4}]\n"
      "[[terrain]]\nground = [1, \"road\"]\nsize = 2.5\n[lighting.rainy]\nsun = [[0, 1], [0.5, 2]] # dim\n";
  std::mt19937 random(3);
  for (int round = 0; round < 5000; ++round) {
    std::string damaged = text;
    for (int i = 0; i <= round % 3; ++i)
      damaged[random() % text.size()] =
          round % 2 == 0 ? text[random() % text.size()] : static_cast<char>(random());
    Problems problems;
    ReadManifest(damaged, "manifest.toml", problems);
    for (const Problem& problem : problems.list()) {
      ASSERT_TRUE(problem.place.where.starts_with("line ") &&
                  (problem.severity == Severity::kWarning || problem.code.starts_with("pack-")))
          << damaged;
    }
  }
}

}  // namespace
}  // namespace kiln::art
