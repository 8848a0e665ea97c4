// What every job command shares: its common flags, and the way from a command line to delivered files.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "jobs/trees.h"
#include "service/cli/commands.h"
#include "service/cli/progress.h"
#include "service/cli/report.h"
#include "service/process/interrupts.h"
#include "service/process/machine.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

class JobLauncher {
 public:
  explicit JobLauncher(const JobKind& kind) : kind_(kind), command_(kind.new_command()) {}

  std::vector<Flag> Flags() {
    std::vector<Flag> flags = command_->Flags();
    const auto is_out = [](const Flag& flag) { return flag.names == "-o,--out"; };
    if (kind_.writes_files && std::none_of(flags.begin(), flags.end(), is_out)) {
      flags.push_back({"-o,--out", "DIR", "Where to write the results", &out_});
    }
    flags.insert(
        flags.end(),
        {{"--server", "HOST:PORT", "Run on this daemon (default: $KILN_SERVER, or else run here)", &server_},
         {"--detach", "", "Print the job's id and return. Needs a daemon", &detach_},
         {"--priority", "N", "Higher runs first (default 0)", &priority_},
         {"--no-cache", "", "Do the work again even if its result is cached", &no_cache_},
         {"--cache-dir", "DIR", "The cache for local runs (default: ~/.cache/kiln)", &cache_folder_},
         {"--cache-size", "MIB", "What that cache may hold (default 4096)", &cache_mib_},
         {"--threads", "N", "Use at most this many (default: one per core)", &threads_},
         {"--device", "software|gpu|N", "What to render on (default: a GPU if there is one)", &device_},
         {"--root", "DIR", "Let inputs refer to files below this folder too. May be repeated", &roots_},
         {"--strict", "", "Fail on warnings", &strict_},
         {"--json", "", "Print the result as JSON", &as_json_}});
    return flags;
  }

  int Run() {
    if (const absl::Status usage = CheckFlags(); !usage.ok()) return ReportError(usage, kExitUsage);
    std::optional<Connection> daemon;
    absl::StatusOr<std::unique_ptr<Backend>> backend = nullptr;
    if (kind_.lists_many_files && (backend = OpenBackend(daemon)).ok()) (*backend)->WarmUp();
    std::error_code error;
    InputList inputs(std::filesystem::current_path(error), {roots_.begin(), roots_.end()});
    Submission submission;
    if (const absl::Status usage = Describe(inputs, submission.request); !usage.ok()) {
      return ReportError(usage, kExitUsage);
    }
    if (!out_.empty() && Target().folder.empty()) {
      fmt::print(stderr, "kiln: -o is not used, as --record names the whole path\n");
    }
    if (const absl::Status hashed = AddInputs(inputs, submission); !hashed.ok()) {
      return ReportFailure(hashed, as_json_);
    }
    if (const std::optional<int> answered = Answer(inputs, submission)) return *answered;

    if (!kind_.lists_many_files) backend = OpenBackend(daemon);
    if (!backend.ok()) return ReportFailure(absl::InternalError(backend.status().message()), as_json_);
    const absl::StatusOr<v1::Job> job =
        (*backend)->Submit(submission, ProgressDisplay().ForTransfer("uploading"));
    if (!job.ok()) return ReportFailure(job.status(), as_json_);
    if (detach_) {
      fmt::print("{}", as_json_ ? JobAsJson(*job, {}) : job->id() + '\n');
      return kExitDone;
    }
    if (daemon) fmt::print(stderr, "job {}\n", job->id());
    return Follow(**backend, job->id());
  }

 private:
  Destination Target() const {
    const std::optional<Detour> detour = command_->FindDetour();
    if (detour && detour->from.empty()) return {.detour = detour};
    return {out_.empty() ? kind_.default_folder : out_, detour};
  }

  // The exit status, if the command needs no job.
  std::optional<int> Answer(const InputList& inputs, const Submission& submission) const {
    const std::map<std::string, InputList::Input> listed = inputs.Inputs();
    std::map<std::string, InputTree::Entry> entries;
    for (const v1::File& file : submission.request.inputs()) {
      entries[file.path()] = {listed.at(file.path()).location, file.blob().sha256(), file.blob().size_bytes(),
                              file.unavailable()};
    }
    Problems problems;
    const std::optional<std::string> text =
        command_->Answer(*command_->MakeSpec(inputs), InputTree(std::move(entries)), problems);
    if (!text) return std::nullopt;
    if (as_json_)
      return ReportError(absl::InvalidArgumentError("this prints plain lines; leave out --json"), kExitUsage);
    fmt::print("{}", *text);
    std::fflush(stdout);
    PrintProblems(problems, inputs.RootForDisplay());
    return problems.has_errors() || (strict_ && !problems.list().empty()) ? kExitRefused : kExitDone;
  }

  // Those that every job command has.
  absl::Status CheckFlags() const {
    if (detach_ && server_.empty()) {
      return absl::InvalidArgumentError("--detach needs a daemon; give --server or set KILN_SERVER");
    }
    if (!detach_ && Target().MainFolder().empty() && kind_.writes_files) {
      return absl::InvalidArgumentError("say where the results go, with -o DIR");
    }
    if (threads_) KILN_RETURN_IF_ERROR(RequireRange("--threads", *threads_, 1, 1024));
    KILN_RETURN_IF_ERROR(RequireRange("--cache-size", cache_mib_, 0, INT32_MAX));
    KILN_RETURN_IF_ERROR(CheckServer(server_));
    KILN_RETURN_IF_ERROR(ValidateDevice(device_));
    for (const std::string& root : roots_) {
      if (std::error_code error; !std::filesystem::is_directory(root, error)) {
        return absl::InvalidArgumentError("--root " + root + " is not a folder");
      }
    }
    return absl::OkStatus();
  }

  // Fills in all of the request but its inputs. An error is wrong usage.
  absl::Status Describe(InputList& inputs, v1::SubmitJobRequest& request) const {
    KILN_RETURN_IF_ERROR(command_->ListInputs(inputs));
    const std::unique_ptr<google::protobuf::Message> spec = command_->MakeSpec(inputs);
    KILN_RETURN_IF_ERROR(kind_.validate(*spec));
    request.mutable_spec()->PackFrom(*spec);
    request.set_title(Printable(command_->Title()));
    v1::JobOptions& options = *request.mutable_options();
    options.set_priority(priority_);
    options.set_no_cache(no_cache_);
    options.set_strict(strict_);
    options.set_device(device_);
    options.set_threads(threads_.value_or(0));
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Backend>> OpenBackend(std::optional<Connection>& daemon) const {
    if (!server_.empty()) return NewRemoteBackend(daemon.emplace(server_, kRestartPatience));
    LocalOptions options{.cache_bytes = cache_mib_ * kMebibyte,
                         .threads = threads_.value_or(UsableCores()),
                         .max_processes = command_->UsefulProcesses()};
    if (no_cache_) return NewLocalBackend(options);
    options.cache_folder = cache_folder_.empty() ? DefaultCacheFolder() : Path(cache_folder_);
    absl::StatusOr<std::unique_ptr<Backend>> backend = NewLocalBackend(options);
    if (backend.ok() || !cache_folder_.empty()) return backend;
    // CI machines often have no home folder to write in.
    fmt::print(stderr, "kiln: running without a cache: {}\n", Printable(MessageOf(backend.status())));
    options.cache_folder.reset();
    return NewLocalBackend(options);
  }

  int Follow(Backend& backend, const std::string& id) const {
    std::atomic<bool> interrupted = false;
    const InterruptWatcher interrupts([&] {
      interrupted = true;
      backend.Cancel(id).IgnoreError();
    });
    const int status = FollowJob(backend, id, Target(), as_json_);
    return interrupted ? kExitInterrupted : status;
  }

  const JobKind& kind_;
  std::unique_ptr<JobCommand> command_;
  std::string out_;
  std::string server_ = EnvironmentValue("KILN_SERVER");
  std::string cache_folder_;
  std::string device_;
  std::vector<std::string> roots_;
  std::optional<int> threads_;
  int cache_mib_ = 4096;
  int priority_ = 0;
  bool detach_ = false;
  bool no_cache_ = false;
  bool strict_ = false;
  bool as_json_ = false;
};

}  // namespace

std::vector<Command> JobCommands() {
  std::vector<Command> commands;
  for (const JobKind& kind : AllKinds()) {
    const auto launcher = std::make_shared<JobLauncher>(kind);
    commands.push_back(
        {kind.name, kind.summary, kind.example, launcher->Flags(), [launcher] { return launcher->Run(); }});
  }
  return commands;
}

}  // namespace kiln
