// Runs a job command, from its command line to its delivered files.
#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/trees.h"
#include "jobs/kit/command.h"
#include "service/cli/batch_link.h"
#include "service/cli/commands.h"
#include "service/cli/follow.h"
#include "service/cli/job_flags.h"
#include "service/cli/option_flags.h"
#include "service/cli/progress.h"
#include "service/cli/report.h"
#include "service/cli/watch.h"
#include "service/client/overwrite_checks.h"
#include "service/process/console.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

SourceFiles SourcesOf(const InputList& inputs, const Submission& submission) {
  const std::map<std::string, InputList::Input> listed = inputs.Inputs();
  std::vector<SourceFile> files;
  for (const v1::File& file : submission.request.inputs()) {
    if (file.unavailable().empty())
      files.push_back({file.path(), listed.at(file.path()).location, file.blob().sha256()});
  }
  return SourceFiles(std::move(files));
}

class JobLauncher {
 public:
  explicit JobLauncher(const JobKind& kind)
      : kind_(kind), command_(kind.new_command()), options_(command_->arguments()) {}

  std::vector<Flag> Flags() {
    std::vector<Flag> flags;
    options_.AddTo(flags);
    common_.AddTo(flags);
    flags.push_back({"--watch", "", "Run it again whenever its inputs change, until Ctrl-C", &watch_});
    return flags;
  }

  int Run() {
    StopWithBatch();
    if (!watch_) return RunOnce();
    return RunOnEveryChange(
        [this] {
          JobLauncher fresh(kind_);
          const bool is_valid = fresh.Reparse().common_.ApplyOptions().ok() && fresh.options_.Apply().ok();
          InputList inputs = fresh.NewInputList();
          if (is_valid) fresh.command_->ListInputs(inputs).IgnoreError();
          auto watched = inputs.Inputs();
          std::erase_if(watched, [&](const auto& input) {
            std::error_code error;
            return std::filesystem::equivalent(input.second.location, fresh.common_.reports.junit_file(),
                                               error);
          });
          return watched;
        },
        [this] { return JobLauncher(kind_).Reparse().RunOnce(); });
  }

 private:
  // A JobCommand serves only one job, so each run of --watch parses the command line again.
  JobLauncher& Reparse() {
    ParseAgain(Flags());
    return *this;
  }

  InputList NewInputList() const {
    std::error_code error;
    return {std::filesystem::current_path(error), {common_.roots().begin(), common_.roots().end()}};
  }

  int RunOnce() {
    if (const absl::Status usage = CheckFlags(); !usage.ok()) return ReportError(usage, kExitUsage);
    JobResult job_result{Printable(command_->Title()), "failed"};
    const int status = Launch(job_result);
    if (status == kExitDone) job_result.state = "succeeded";
    return common_.reports.Write(kind_.name, {job_result}, common_.as_json, status);
  }

  int Launch(JobResult& job_result) {
    std::optional<Connection> daemon;
    absl::StatusOr<std::unique_ptr<Backend>> backend = nullptr;
    // Listing a folder takes about as long as starting a job process, so the two are overlapped. A job that
    // writes files may yet be refused, and must then have touched nothing.
    const bool warms_up =
        OutputDestination().MainFolder().empty() && std::ranges::any_of(command_->NamedInputs(), IsFolder);
    if (warms_up && (backend = OpenBackend(daemon)).ok()) (*backend)->WarmUp();
    InputList inputs = NewInputList();
    Submission submission;
    if (const absl::Status usage = FillRequest(inputs, submission.request); !usage.ok()) {
      return ReportError(usage, kExitUsage);
    }
    if (const OptionField* out = command_->FolderOption();
        out != nullptr && out->IsSet(command_->arguments()) && OutputDestination().folder.empty()) {
      PrintNote("kiln: -o is not used, as another flag names the whole path\n");
    }
    if (const absl::Status hashed = AddInputs(inputs, submission); !hashed.ok()) {
      return ReportFailure(hashed, common_.as_json);
    }
    if (const std::optional<int> answered = AnswerWithoutJob(inputs, submission)) return *answered;
    const Destination destination = common_.detach ? Destination() : OutputDestination();
    const SourceFiles sources =
        destination.MainFolder().empty() ? SourceFiles() : SourcesOf(inputs, submission);
    if (const std::optional<int> refused = CheckDestination(destination, inputs, sources)) return *refused;

    if (!warms_up) backend = OpenBackend(daemon);
    if (!backend.ok()) return ReportFailure(absl::InternalError(backend.status().message()), common_.as_json);
    const absl::StatusOr<v1::Job> job =
        (*backend)->Submit(submission, ProgressDisplay().ForTransfer("uploading"));
    if (!job.ok()) return ReportFailure(job.status(), common_.as_json);
    if (daemon && (!common_.detach || !job->url().empty()))
      PrintNote("job {}{}\n", job->id(), job->url().empty() ? "" : " at " + Printable(job->url()));
    if (common_.detach) {
      Print("{}", common_.as_json ? JobAsJson(*job, {}) : job->id() + '\n');
      return kExitDone;
    }
    return FollowJob(**backend, job->id(), {destination, &sources, common_.as_json}, job_result);
  }

  Destination OutputDestination() const {
    const std::vector<OutputRedirect> redirects = command_->Redirects();
    if (!redirects.empty() && redirects.back().from.empty()) return {.redirects = redirects};
    return {command_->OutputFolder(), redirects};
  }

  // Returns an exit status if the job's files could not be delivered there.
  std::optional<int> CheckDestination(const Destination& destination, const InputList& inputs,
                                      const SourceFiles& sources) const {
    const std::vector<ExpectedOutput> outputs = command_->ExpectedOutputs(inputs);
    const absl::Status spared = CheckExpectedOutputs(outputs, destination, sources);
    if (!spared.ok()) return ReportError(spared, kExitUsage);
    absl::Status writable = destination.CheckWritable();
    for (const ExpectedOutput& output : outputs) {
      const auto location =
          output.kind == ExpectedOutput::kFolder ? destination.Locate(output.path) : std::nullopt;
      if (location && IsTreePath(output.path)) writable.Update(CheckWritable(location->path()));
    }
    if (writable.ok()) return std::nullopt;
    return ReportFailure(absl::InternalError(writable.message()), common_.as_json);
  }

  // Answers a command that needs no job, and returns its exit status. Returns nothing for any other.
  std::optional<int> AnswerWithoutJob(const InputList& inputs, const Submission& submission) const {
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
    if (common_.as_json) return ReportUsage("this prints plain lines; leave out --json");
    Print("{}", *text);
    FlushOutput().IgnoreError();
    PrintProblems(problems.list(), inputs.RootForDisplay());
    return problems.has_errors() || (common_.options().strict() && !problems.list().empty()) ? kExitRefused
                                                                                             : kExitDone;
  }

  absl::Status CheckFlags() {
    KILN_RETURN_IF_ERROR(common_.Check());
    KILN_RETURN_IF_ERROR(options_.Apply());
    const OptionField* out = command_->FolderOption();
    return Require(common_.detach || !OutputDestination().MainFolder().empty() || out == nullptr ||
                       !out->about().required(),
                   "say where the results go, with -o DIR");
  }

  // Fills in all of the request but its inputs. An error means wrong usage.
  absl::Status FillRequest(InputList& inputs, v1::SubmitJobRequest& request) const {
    KILN_RETURN_IF_ERROR(command_->ListInputs(inputs));
    const std::unique_ptr<Message> spec = command_->MakeSpec(inputs);
    KILN_RETURN_IF_ERROR(kind_.Validate(*spec));
    request.mutable_spec()->PackFrom(*spec);
    request.set_title(Printable(command_->Title()));
    *request.mutable_options() = common_.options();
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Backend>> OpenBackend(std::optional<Connection>& daemon) const {
    if (common_.daemon.is_named()) {
      ConnectionOptions connection = common_.daemon.options();
      connection.is_patient = common_.patient;
      return NewRemoteBackend(daemon.emplace(std::move(connection), kRestartPatience));
    }
    LocalOptions options{
        .cache_bytes = common_.cache_mib * kMebibyte,
        .threads = common_.options().threads() > 0 ? common_.options().threads() : UsableCores(),
        .max_processes = command_->UsefulProcesses()};
    if (common_.options().no_cache()) return NewLocalBackend(options);
    options.cache_folder = common_.cache_folder.empty() ? DefaultCacheFolder() : Path(common_.cache_folder);
    // A failure is reported when the cache is opened.
    if (common_.cache_folder.empty()) MakePrivateFolder(*options.cache_folder).IgnoreError();
    absl::StatusOr<std::unique_ptr<Backend>> backend = NewLocalBackend(options);
    if (backend.ok() || !common_.cache_folder.empty()) return backend;
    // CI machines often have no home folder to write in.
    PrintNote("kiln: running without a cache: {}\n", Printable(MessageOf(backend.status())));
    options.cache_folder.reset();
    return NewLocalBackend(options);
  }

  const JobKind& kind_;
  std::unique_ptr<JobCommand> command_;
  OptionFlags options_;
  bool watch_ = false;
  JobFlags common_;
};

}  // namespace

std::vector<Command> JobCommands(std::string_view chosen) {
  std::vector<Command> commands;
  for (const JobKind& kind : AllKinds()) {
    const auto launcher = std::make_shared<JobLauncher>(kind);
    commands.push_back({kind.name, kind.summary, kind.example,
                        kind.name == chosen ? launcher->Flags() : std::vector<Flag>(),
                        [launcher] { return launcher->Run(); }});
  }
  return commands;
}

}  // namespace kiln
