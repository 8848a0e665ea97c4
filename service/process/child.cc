#include "service/process/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

namespace kiln {
namespace {

std::vector<char*> PointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> EnvironmentOf(const Child::Options& options) {
  const std::map<std::string, std::string>& extra = options.environment;
  std::vector<std::string> entries;
  for (char** entry = environ; !options.is_isolated && *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!extra.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : extra) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Child>> Child::Start(const Options& options) {
  std::vector<std::string> arguments = options.arguments;
  arguments.insert(arguments.begin(), options.program);
  std::vector<std::string> environment = EnvironmentOf(options);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const int first_unused = options.descriptors.empty() ? 3 : options.descriptors.rbegin()->first + 1;
  // Copies, so that placing one descriptor cannot close another that has yet to be placed.
  std::vector<Descriptor> copies;
  for (const auto& [in_child, in_parent] : options.descriptors) {
    const Descriptor& copy = copies.emplace_back(fcntl(in_parent, F_DUPFD_CLOEXEC, first_unused));
    posix_spawn_file_actions_adddup2(&actions, copy.is_open() ? copy.get() : in_parent, in_child);
  }
  if (options.is_isolated) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, first_unused);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, options.program.c_str(), &actions, &attributes,
                                PointersTo(arguments).data(), PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return absl::InternalError(FileError(error, "start", options.program).message());
  return std::unique_ptr<Child>(new Child(pid));
}

void Child::Signal(int number) const {
  // Once reaped, the number may be another process's.
  if (!ending_) kill(pid_, number);
}

void Child::Reap(int wait_flags) {
  if (ending_) return;
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(pid_, &status, wait_flags)) == 0) return;
  if (WIFEXITED(status)) exit_status_ = WEXITSTATUS(status);
  ending_ = WIFSIGNALED(status)
                ? fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                : fmt::format("exited with status {}", WEXITSTATUS(status));
}

std::optional<std::string> Child::Poll() {
  Reap(WNOHANG);
  return ending_;
}

std::string Child::Stop() {
  Signal(SIGKILL);
  Reap(0);
  return *ending_;
}

uint64_t Child::ResidentBytes() const {
  uint64_t mapped_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace kiln
