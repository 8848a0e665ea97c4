#include "service/cli/command_line.h"

#include <gtest/gtest.h>
#include <openssl/rand.h>

#include <cstdlib>

namespace kiln {
namespace {

bool OpenSslWorks() {
  unsigned char byte = 0;
  return RAND_bytes(&byte, 1) == 1;
}

// Exits with 0 if a thread that is still running at the very end could use OpenSSL.
void RunAndExit() {
  // The first to be registered is the last to run.
  std::atexit([] { std::_Exit(OpenSslWorks() ? 0 : 1); });
  std::string name = "program";
  char* arguments = name.data();
  std::exit(RunCommand({.run = [] { return static_cast<int>(OpenSslWorks()); }}, 1, &arguments));
}

TEST(CommandLineDeathTest, LibrariesLastAsLongAsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(RunAndExit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace kiln
