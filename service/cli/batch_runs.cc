#include "service/cli/batch_runs.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <list>
#include <thread>

#include "base/tree_path.h"
#include "formats/references.h"
#include "jobs/kit/disk_tree.h"
#include "service/cli/batch_clashes.h"
#include "service/cli/batch_link.h"
#include "service/cli/command_line.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

Path AsOnDisk(const Path& path) {
  return Path(DiskTree().FindPath(".", path).value_or(path)).lexically_normal();
}

// Returns the files and folders that match, in natural order. A matching folder's content is not listed.
std::vector<std::string> Matches(const std::string& pattern) {
  if (std::error_code error; !HasWildcards(pattern))
    return {fs::exists(pattern, error) || pattern.empty() ? pattern : AsOnDisk(pattern).string()};
  const PathGlob glob(pattern);
  const Path folder = AsOnDisk(Path(pattern.starts_with('/') ? "/" : ".") / glob.folder);
  std::vector<std::string> matches;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    const bool is_match = glob.Matches(entry->path().lexically_relative(folder).native());
    if (is_match) matches.push_back(entry->path().lexically_normal());
    if (is_match || static_cast<size_t>(entry.depth()) >= glob.depth) entry.disable_recursion_pending();
  }
  std::ranges::sort(matches, NaturallyBefore);
  return matches;
}

std::vector<std::string> InputsOf(const BatchJob& job, Problems& problems) {
  std::vector<std::string> inputs;
  std::set<std::string> seen;
  for (const auto& [text, place] : job.inputs) {
    const std::vector<std::string> matches = job.takes_paths ? Matches(text) : std::vector{text};
    if (matches.empty())
      problems.Error("missing-file", place,
                     fmt::format("nothing matches \"{}\"; paths start at the batch's folder", text));
    std::ranges::copy_if(matches, std::back_inserter(inputs),
                         [&](const std::string& match) { return seen.insert(match).second; });
  }
  return inputs;
}

std::vector<std::string> CommandLine(const BatchJob& job, const BatchSettings& settings,
                                     const std::vector<std::string>& inputs, const std::string& each) {
  const auto with_each = [&](const std::string& text) {
    return absl::StrReplaceAll(text, {{std::string(kEachMark), each}});
  };
  std::vector<std::string> line = {job.kind, "--json"};
  if (!job.out.empty()) line.insert(line.end(), {"--out", with_each(job.out)});
  for (const std::string& argument : job.arguments) line.push_back(with_each(argument));
  for (const std::vector<std::string>& flag : settings.shared_flags) {
    const bool is_repeatable = flag[0] == "--root" || flag[0] == "--require";
    if (is_repeatable || std::ranges::count(job.arguments, flag[0]) == 0)
      line.insert(line.end(), flag.begin(), flag.end());
  }
  for (const std::string& input : inputs) line.push_back(input.starts_with('-') ? "./" + input : input);
  return line;
}

// Returns a job's runs. Call it only when the job is ready, so that its globs see what earlier jobs wrote.
std::vector<BatchRun> RunsOf(const BatchJob& job, int number, const BatchSettings& settings) {
  Problems problems;
  const std::vector<std::string> inputs = InputsOf(job, problems);
  std::vector<BatchRun> runs;
  if (!job.each) runs.push_back({job.name, number, CommandLine(job, settings, inputs, "")});
  std::map<std::string, std::string> by_stem;
  for (size_t i = 0; job.each && i < inputs.size(); ++i) {
    const std::string stem = job.takes_paths ? std::string(StemOf(inputs[i])) : inputs[i];
    if (const auto [first, is_new] = by_stem.emplace(stem, inputs[i]); !is_new) {
      problems.Error("duplicate-output", job.place,
                     fmt::format("{} and {} would have the same {{each}}; rename one, or make them two jobs",
                                 first->second, inputs[i]));
    }
    runs.push_back(
        {fmt::format("{}/{}", job.name, stem), number, CommandLine(job, settings, {inputs[i]}, stem)});
  }
  if (!problems.has_errors()) return runs;
  return {{.name = job.name,
           .job = number,
           .state = "failed",
           .exit_status = kExitRefused,
           .problems = problems.list()}};
}

// Captures a child's output in a file in memory.
class Capture {
 public:
  int descriptor() const { return file_.get(); }

  // Appends to `text`, which holds the output so far, whatever has been written since.
  void ReadNew(std::string& text) const {
    std::array<char, 16'384> buffer;
    for (ssize_t count = 0; (count = pread(file_.get(), buffer.data(), buffer.size(), std::ssize(text))) > 0;)
      text.append(buffer.data(), count);
  }

 private:
  Descriptor file_{memfd_create("output", MFD_CLOEXEC)};
};

class Scheduler {
 public:
  Scheduler(const std::vector<BatchJob>& jobs, const BatchSettings& settings)
      : jobs_(jobs), settings_(settings), runs_(jobs.size()), clashes_(jobs) {}

  absl::StatusOr<std::vector<BatchRun>> Run(const std::stop_token& stop) {
    for (bool changed = true, interrupted = false; changed || !running_.empty();) {
      if (!changed) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      if (stop.stop_requested() && !std::exchange(interrupted, true)) {
        for (const Running& each : running_) each.child->Signal(SIGINT);
      }
      changed = Reap();
      if (changed || running_.empty()) changed = QueueReadyJobs(interrupted) || changed;
      for (; !ready_.empty() && (interrupted || std::ssize(running_) < settings_.at_once);
           ready_.pop_front(), changed = true) {
        interrupted ? End(*ready_.front(), "skipped") : failure_.Update(Start(*ready_.front()));
      }
      KILN_RETURN_IF_ERROR(failure_);
    }
    std::vector<BatchRun> all;
    for (std::vector<BatchRun>& runs : runs_) std::ranges::move(runs, std::back_inserter(all));
    return all;
  }

 private:
  struct Running {
    BatchRun* run;
    Capture output;
    Capture errors;
    Capture delivered;
    std::unique_ptr<Child> child;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  };

  bool HasEnded(int job) const {
    return !runs_[job].empty() &&
           std::ranges::none_of(runs_[job], [](const BatchRun& run) { return run.state.empty(); });
  }

  bool HasSucceeded(int job) const {
    return std::ranges::all_of(runs_[job], [](const BatchRun& run) { return run.state == "succeeded"; });
  }

  // Queues or skips the runs of each job whose predecessors have ended. Returns whether there was any.
  bool QueueReadyJobs(bool interrupted) {
    bool any = false;
    for (int number = 0; number < std::ssize(jobs_); ++number) {
      const BatchJob& job = jobs_[number];
      if (!runs_[number].empty() ||
          !std::ranges::all_of(job.after, [&](int other) { return HasEnded(other); }))
        continue;
      const bool may_run =
          !interrupted && std::ranges::all_of(job.after, [&](int other) { return HasSucceeded(other); });
      runs_[number] = may_run ? RunsOf(job, number, settings_)
                              : std::vector<BatchRun>{{.name = job.name, .job = number, .state = "skipped"}};
      for (BatchRun& run : runs_[number]) run.state.empty() ? ready_.push_back(&run) : settings_.on_end(run);
      any = true;
    }
    return any;
  }

  absl::Status Start(BatchRun& run) {
    Running started{&run};
    Child::Options options{
        SiblingProgram("kiln"),
        run.arguments,
        settings_.environment,
        {{STDOUT_FILENO, started.output.descriptor()}, {STDERR_FILENO, started.errors.descriptor()}}};
    LinkToBatch(options, started.delivered.descriptor());
    KILN_ASSIGN_OR_RETURN(started.child, Child::Start(options));
    running_.push_back(std::move(started));
    return absl::OkStatus();
  }

  // Passes on each complete new line of a run's standard error.
  void Relay(const Running& running, bool has_ended) const {
    std::string& errors = running.run->errors;
    size_t start = errors.rfind('\n') + 1;
    running.errors.ReadNew(errors);
    if (has_ended && !errors.empty() && !errors.ends_with('\n')) errors += '\n';
    for (size_t end = 0; (end = errors.find('\n', start)) != std::string::npos; start = end + 1) {
      settings_.on_line(*running.run, errors.substr(start, end - start));
    }
  }

  void ReadDelivery(const Running& running) {
    BatchRun& run = *running.run;
    std::string bytes;
    running.delivered.ReadNew(bytes);
    internal::Delivered delivered;
    delivered.ParseFromString(bytes);
    run.output_folder = delivered.folder();
    run.problems = clashes_.Add(run.job, run.name, delivered);
    const bool is_strict = std::ranges::count(run.arguments, "--strict") > 0;
    for (const Problem& clash : run.problems) {
      if (is_strict || clash.severity == Severity::kError)
        run.exit_status = std::max<int>(run.exit_status, kExitRefused);
    }
  }

  // Collects the runs that have ended, and returns whether there were any.
  bool Reap() {
    return running_.remove_if([&](const Running& each) {
      const bool has_ended = each.child->Poll().has_value();
      BatchRun& run = *each.run;
      Relay(each, has_ended);
      if (!has_ended) return false;
      run.exit_status = each.child->exit_status().value_or(kExitFailed);
      run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - each.start).count();
      each.output.ReadNew(run.json);
      ReadDelivery(each);
      const bool is_detached = std::ranges::count(run.arguments, "--detach") > 0;
      End(run, run.exit_status == kExitInterrupted ? "cancelled"
               : run.exit_status != kExitDone      ? "failed"
               : is_detached                       ? "queued"
                                                   : "succeeded");
      return true;
    }) > 0;
  }

  void End(BatchRun& run, const std::string& state) const {
    run.state = state;
    settings_.on_end(run);
  }

  const std::vector<BatchJob>& jobs_;
  const BatchSettings& settings_;
  // The runs of each job. A job has none until its predecessors have ended.
  std::vector<std::vector<BatchRun>> runs_;
  ClashFinder clashes_;
  std::deque<BatchRun*> ready_;
  std::list<Running> running_;
  absl::Status failure_;
};

}  // namespace

absl::StatusOr<std::vector<BatchRun>> RunBatch(const std::vector<BatchJob>& jobs,
                                               const BatchSettings& settings, const std::stop_token& stop) {
  return Scheduler(jobs, settings).Run(stop);
}

}  // namespace kiln
