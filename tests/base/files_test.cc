#include "base/files.h"

#include "base/digest.h"
#include "tests/support/folder.h"

namespace kiln {
namespace {

using testing::ElementsAre;

// The vectors of FIPS 180-2, appendix B.
TEST(Digest, MatchesPublishedVectors) {
  EXPECT_EQ(DigestOf("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const TestFolder folder;
  EXPECT_EQ(Must(DigestOfFile(folder.Write("million", std::string(1'000'000, 'a')))),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST(PendingFile, LeavesTheOldFileUntilCommitted) {
  const TestFolder folder;
  const Path path = folder.Write("a.txt", "old");
  {
    PendingFile abandoned = Must(PendingFile::Create(folder.path()));
    Must(abandoned.Append("half"));
  }
  EXPECT_THAT(folder.Files(), ElementsAre("a.txt"));

  PendingFile file = Must(PendingFile::Create(folder.path()));
  Must(file.Append("new"));
  EXPECT_EQ(Must(ReadFile(path)), "old");
  Must(file.Commit(path));
  EXPECT_EQ(Must(ReadFile(path)), "new");
  EXPECT_THAT(folder.Files(), ElementsAre("a.txt"));
}

TEST(LockExclusively, HoldsUntilTheDescriptorGoes) {
  const TestFolder folder;
  {
    const Descriptor held = Must(LockExclusively(folder / "lock"));
    EXPECT_TRUE(absl::IsAlreadyExists(LockExclusively(folder / "lock").status()));
  }
  EXPECT_TRUE(LockExclusively(folder / "lock").ok());
}

}  // namespace
}  // namespace kiln
