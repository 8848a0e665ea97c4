#include "base/sandbox.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>

#include "base/files.h"

namespace kiln {
namespace {

class SandboxTest : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* folder : {"in", "out", "private"}) {
      ASSERT_TRUE(MakeFolders(Here(folder)).ok());
      ASSERT_TRUE(WriteFile(Here(folder) / "file", "text").ok());
    }
    if (!Succeeds([] { return CurrentSandbox().landlock && CurrentSandbox().seccomp; }))
      GTEST_SKIP() << "there is no sandbox in this build, or on this kernel";
  }

  Path Here(const char* path) const { return scratch_.path() / path; }

  // In a process of its own, as a sandbox cannot be left.
  bool Succeeds(const std::function<bool()>& attempt) const {
    const pid_t child = fork();
    if (child == 0) {
      EnterSandbox({Here("in")}, {Here("out")});
      _exit(attempt() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  }

  bool Opens(const char* path, int flags) const {
    return Succeeds([&] { return open(Here(path).c_str(), flags) >= 0; });
  }

 private:
  ScratchFolder scratch_ = *ScratchFolder::Create(testing::TempDir());
};

TEST_F(SandboxTest, ReadsOnlyItsOwnFoldersAndWritesOnlyItsOutput) {
  EXPECT_TRUE(Opens("in/file", O_RDONLY));
  EXPECT_TRUE(Opens("out/file", O_WRONLY | O_TRUNC));
  EXPECT_FALSE(Opens("in/file", O_WRONLY));
  EXPECT_FALSE(Opens("private/file", O_RDONLY));
}

// Landlock allows this in the output folder, so only the filter can be what refuses it.
TEST_F(SandboxTest, EmptiesNoFileThatIsNotOpenedForWriting) {
  EXPECT_FALSE(Opens("out/file", O_RDONLY | O_TRUNC));
  EXPECT_FALSE(Opens("out/file", O_ACCMODE | O_TRUNC));
  EXPECT_EQ(*ReadFile(Here("out/file")), "text");
}

TEST_F(SandboxTest, ReachesNoOtherProcess) {
  std::array<int, 2> pair{};
  EXPECT_TRUE(Succeeds([&] { return socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) == 0; }));
  EXPECT_FALSE(Succeeds([&] { return socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, pair.data()) == 0; }));
  EXPECT_FALSE(Succeeds([] { return socket(AF_INET, SOCK_STREAM, 0) >= 0; }));
  EXPECT_FALSE(Succeeds([] { return kill(getppid(), 0) == 0; }));
  EXPECT_FALSE(Succeeds([&] { return pipe(pair.data()) == 0 && fcntl(pair[0], F_SETOWN, getppid()) == 0; }));
  EXPECT_FALSE(Succeeds([] { return fork() >= 0; }));
}

}  // namespace
}  // namespace kiln
