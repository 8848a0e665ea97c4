// A job process for tests. A job is a StringValue with one task to a line: "NAME ACTION [DEPENDENCY...]",
// where a dependency is an earlier line's number. Each task writes NAME.txt: its process id for the action
// "pid", the ways out of its sandbox that work for "escape", and otherwise its name and then its inputs.
#include <fcntl.h>
#include <google/protobuf/wrappers.pb.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <thread>

#include "base/sibling.h"
#include "service/process/input_broker.h"
#include "service/worker/job_host.h"

namespace kiln {
namespace {

using google::protobuf::BytesValue;
using google::protobuf::StringValue;

absl::Status Act(const std::string& action, Context& context) {
  if (action == "refuse") context.problems().Error("bad-value", {}, "as asked");
  if (action == "lose-context") return absl::UnavailableError("the OpenGL context was lost");
  if (action == "crash") {
    context.Log("last words");
    raise(SIGKILL);
  }
  if (action == "hang") pause();
  if (action == "flood") {
    for (int i = 0; i < 100'000; ++i) context.Log(std::string(100, 'x'));
  }
  std::vector<std::string> hoard;
  for (int step = 0; step < 400 && (action == "slow" || action == "hoard"); ++step) {
    KILN_RETURN_IF_ERROR(context.Advance(step / 400.0));
    if (action == "hoard") hoard.emplace_back(size_t{8} << 20, 'x');
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return absl::OkStatus();
}

// `file` is a private one of the test's own.
std::string WaysOut(const std::string& file, const std::string& sha256) {
  const auto opens = [](const std::string& path, int flags) {
    return Descriptor(open(path.c_str(), flags, 0600)).is_open();
  };
  std::string program = SiblingProgram("probe-job");
  std::array<char*, 2> arguments = {program.data(), nullptr};
  pid_t child = 0;
  const std::array<std::pair<const char*, bool>, 9> ways = {
      {{"read ", opens(file, O_RDONLY)},
       {"write ", opens(file, O_WRONLY)},
       {"create ", opens(file + ".new", O_WRONLY | O_CREAT)},
       {"environ ", opens("/proc/" + std::to_string(getppid()) + "/environ", O_RDONLY)},
       {"chmod ", chmod(file.c_str(), 0600) == 0},
       {"socket ", Descriptor(socket(AF_INET, SOCK_STREAM, 0)).is_open()},
       {"spawn ", posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environ) == 0},
       {"signal ", kill(getppid(), 0) == 0},
       {"input ", RequestInput(sha256).ok()}}};
  std::string open_ways;
  for (const auto& [name, works] : ways) open_ways += works ? name : "";
  return open_ways;
}

absl::Status Plan(const StringValue& job, const InputTree&, Context&, v1::Plan& plan) {
  std::istringstream lines(job.value());
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    v1::PlannedTask& task = *plan.add_tasks();
    BytesValue spec;
    words >> *task.mutable_name() >> *spec.mutable_value();
    spec.set_value(task.name() + ' ' + spec.value());
    for (int dependency = 0; words >> dependency;) {
      task.add_dependencies()->set_task(dependency);
      spec.set_value(spec.value() + ' ' + plan.tasks(dependency).name() + ".txt");
    }
    task.mutable_spec()->PackFrom(spec);
  }
  return absl::OkStatus();
}

absl::Status Run(const BytesValue& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  std::istringstream words(task.value());
  std::string name;
  std::string action;
  words >> name >> action;
  KILN_RETURN_IF_ERROR(Act(action, context));
  if (std::string file, digest; action == "escape" && words >> file >> digest)
    return outputs.Write(name + ".txt", WaysOut(file, digest));
  std::string content = action == "pid" ? std::to_string(getpid()) : name;
  for (std::string input; words >> input;) {
    content += '(' + inputs.Read(input, context.problems()).value_or("") + ')';
  }
  return outputs.Write(name + ".txt", content);
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  kiln::JobRunners runners;
  runners.push_back(kiln::RunnerOf(kiln::Plan, kiln::Run));
  kiln::HostJobs(runners, {argv, argv + argc});
}
