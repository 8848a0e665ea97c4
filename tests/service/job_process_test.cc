#include "service/worker/job_process.h"

#include <google/protobuf/wrappers.pb.h>
#include <sys/wait.h>

#include <csignal>

#include "base/digest.h"
#include "tests/support/folder.h"

namespace kiln {
namespace {

using std::chrono::milliseconds;
using testing::HasSubstr;

class JobProcessTest : public testing::Test {
 protected:
  v1::TaskResult Run(const std::string& action, const JobProcess::Observer& observer = {}) {
    if (!process_) process_.emplace(options_);
    google::protobuf::BytesValue spec;
    spec.set_value("out " + action);
    internal::RunTask request;
    request.mutable_task()->mutable_spec()->PackFrom(spec);
    request.set_output_folder(outputs_.emplace(Must(process_->NewOutputFolder())).path());
    return process_->Run(request, inputs_, observer);
  }

  std::string OutputOf(const std::string& action) {
    const std::string digest = Run(action).files().at(0).blob().sha256();
    return Must(ReadFile(outputs_->path() / digest));
  }

  int Pid() { return std::stoi(OutputOf("pid")); }

  // Runs `action` between two healthy tasks, and says whether they shared a process.
  bool StaysWarmAcross(const std::string& action, const JobProcess::Observer& observer = {}) {
    const int before = Pid();
    result_ = Run(action, observer);
    return Pid() == before;
  }

  TestFolder folder_;
  JobProcessOptions options_{.program = SiblingProgram("probe-job"), .scratch_root = folder_ / "scratch"};
  std::optional<JobProcess> process_;
  std::optional<ScratchFolder> outputs_;
  InputLocations inputs_;
  v1::TaskResult result_;
};

TEST_F(JobProcessTest, BadInputKeepsTheProcessWarm) {
  EXPECT_TRUE(StaysWarmAcross("refuse"));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_REFUSED);
  EXPECT_EQ(result_.files_size(), 0);
}

TEST_F(JobProcessTest, ATaskPastItsTimeFailsThoughItMakesProgress) {
  options_.time_limit = milliseconds(2000);
  const v1::TaskResult result = Run("slow");
  EXPECT_EQ(result.outcome(), v1::TaskResult::OUTCOME_REFUSED);
  EXPECT_EQ(result.problems().at(0).code(), "time-cap");
}

TEST_F(JobProcessTest, ACrashIsAFaultWithItsLastWords) {
  EXPECT_FALSE(StaysWarmAcross("crash"));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_FAULT);
  EXPECT_THAT(result_.problems(0).message(), testing::AllOf(HasSubstr("signal 9"), HasSubstr("last words")));
}

TEST_F(JobProcessTest, ALostContextGetsAFreshProcess) {
  EXPECT_FALSE(StaysWarmAcross("lose-context"));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_FAULT);
}

TEST_F(JobProcessTest, AProcessKilledWhileIdleCostsNoTask) {
  const int killed = Pid();
  kill(killed, SIGKILL);
  siginfo_t ended{};
  waitid(P_PID, killed, &ended, WEXITED | WNOWAIT);
  EXPECT_NE(Pid(), killed);
}

TEST_F(JobProcessTest, AHangIsALackOfProgressAndNotALongRun) {
  options_.stall_time = milliseconds(3000);
  EXPECT_EQ(Run("slow").outcome(), v1::TaskResult::OUTCOME_SUCCEEDED);
  EXPECT_FALSE(StaysWarmAcross("hang"));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_FAULT);
  EXPECT_EQ(result_.problems(0).code(), "hang");
}

TEST_F(JobProcessTest, PassingTheMemoryCapIsRefusedAndNotRetried) {
  options_.memory_bytes = 900 * kMebibyte;
  EXPECT_FALSE(StaysWarmAcross("hoard"));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_REFUSED);
  EXPECT_EQ(result_.problems(0).code(), "memory-cap");
}

TEST_F(JobProcessTest, CancellingStopsEvenATaskThatDoesNotListen) {
  const JobProcess::Observer unwanted{.is_wanted = [] { return false; }};
  EXPECT_TRUE(StaysWarmAcross("slow", unwanted));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_HANDED_BACK);
  EXPECT_FALSE(StaysWarmAcross("hang", unwanted));
  EXPECT_EQ(result_.outcome(), v1::TaskResult::OUTCOME_HANDED_BACK);
}

TEST_F(JobProcessTest, AFloodOfOutputDoesNotWedgeIt) {
  int lines = 0;
  EXPECT_TRUE(StaysWarmAcross("flood", {.on_log = [&](std::string_view) { ++lines; }}));
  EXPECT_EQ(lines, 100'000);
}

TEST_F(JobProcessTest, ItReachesOnlyTheInputsOfTheTaskInHand) {
  const v1::Sandbox sandbox = Must(JobProcess(options_).DescribeMachine(false)).sandbox();
  if (!sandbox.landlock() || !sandbox.seccomp()) GTEST_SKIP() << "there is no sandbox here";
  const Path file = folder_.Write("private", "secret");
  const std::string escape = "escape " + file.native() + ' ' + DigestOf("secret");
  inputs_[DigestOf("secret")] = file;
  EXPECT_EQ(OutputOf(escape), "input ");
  inputs_.clear();
  EXPECT_EQ(OutputOf(escape), "");
}

TEST_F(JobProcessTest, ItOutlivesTheLossOfItsScratchFolder) {
  const int before = Pid();
  std::filesystem::remove_all(folder_ / "scratch");
  EXPECT_NE(Pid(), before);
}

TEST_F(JobProcessTest, AMissingProgramIsNamed) {
  options_.program = folder_ / "no-such-program";
  EXPECT_THAT(Run("pid").problems(0).message(), HasSubstr("no-such-program"));
}

}  // namespace
}  // namespace kiln
