// The commands that inspect and steer a daemon's jobs and workers.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>

#include "base/text.h"
#include "formats/document/json_writer.h"
#include "jobs/kit/command.h"
#include "service/cli/commands.h"
#include "service/cli/daemon_flags.h"
#include "service/cli/follow.h"
#include "service/cli/progress.h"
#include "service/cli/report.h"
#include "service/cli/table.h"
#include "service/messages.h"
#include "service/process/console.h"

namespace kiln {
namespace {

struct Arguments {
  DaemonFlags daemon;
  CiReports reports;
  std::string id;
  std::string out;
  std::string state;
  std::string action;
  std::string worker;
  std::string owner;
  std::string kind;
  std::optional<double> timeout_seconds;
  int priority = 0;
  int limit = 50;
  bool all = false;
  bool dry_run = false;
  bool now = false;
  bool wait = false;
  bool follow = false;
  bool as_json = false;
};

// An exit status, or a failure that is yet to be reported.
using ActionResult = absl::StatusOr<int>;
using Action = ActionResult (*)(Connection&, const Arguments&);

ActionResult ShowJob(Connection& daemon, const v1::Job& job, bool as_json) {
  KILN_ASSIGN_OR_RETURN(const v1::ListResultsResponse results,
                        ListAllResults(*NewRemoteBackend(daemon), job.id()));
  if (as_json) {
    Print("{}", JobAsJson(job, results));
    return kExitDone;
  }
  PrintProblems(ProblemsOf(results));
  std::vector<std::vector<std::string>> rows = {
      {"job", fmt::format("{}: {} {}", job.id(), job.kind(), job.title())},
      {"state", Summary(job)},
      {"progress", fmt::format("{:.0f}%", 100 * job.progress())},
      {"submitted", LocalTime(job.submitted_unix_ms(), "%F %T")},
      {"files", std::to_string(results.files_size())}};
  if (!job.owner().empty()) rows.push_back({"owner", job.owner()});
  if (!job.url().empty()) rows.push_back({"page", job.url()});
  if (!job.renderer().empty()) rows.push_back({"renderer", job.renderer()});
  PrintTable(rows);
  return kExitDone;
}

// Shows the job that one of the connection's calls returns.
template <absl::StatusOr<v1::Job> (Connection::*kCall)(const std::string&)>
ActionResult CallAndShow(Connection& daemon, const Arguments& arguments) {
  KILN_ASSIGN_OR_RETURN(const v1::Job job, (daemon.*kCall)(arguments.id));
  return ShowJob(daemon, job, arguments.as_json);
}

ActionResult Retry(Connection& daemon, const Arguments& arguments) {
  KILN_ASSIGN_OR_RETURN(const v1::Job before, daemon.GetJob(arguments.id));
  if (before.state() == v1::JOB_STATE_FAILED && !before.faulted()) {
    PrintNote(
        "kiln: a retry uses the files as they were submitted; if you mended them, run `kiln {}` again\n",
        before.kind());
  }
  return CallAndShow<&Connection::RetryJob>(daemon, arguments);
}

ActionResult SetPriority(Connection& daemon, const Arguments& arguments) {
  v1::SetJobPriorityRequest request;
  request.set_id(arguments.id);
  request.set_priority(arguments.priority);
  KILN_ASSIGN_OR_RETURN(const v1::Job job, daemon.SetJobPriority(request));
  return ShowJob(daemon, job, arguments.as_json);
}

// Watches the job until --timeout. If it has not finished by then, returns it as it was last seen.
std::optional<v1::Job> WatchUntilTimeout(const Arguments& arguments) {
  ConnectionOptions options = arguments.daemon.options();
  options.give_up_at = std::chrono::system_clock::now() +
                       std::chrono::milliseconds(std::llround(*arguments.timeout_seconds * 1000));
  v1::Job seen;
  seen.set_id(arguments.id);
  ProgressDisplay progress;
  const auto watched = Connection(options, kRestartPatience).WatchJob(arguments.id, [&](const v1::Job& job) {
    progress.ShowJob(seen = job);
  });
  progress.Clear();
  return absl::IsDeadlineExceeded(watched.status()) ? std::optional(seen) : std::nullopt;
}

int ReportTimeout(v1::Job job, const Arguments& arguments, JobResult& job_result) {
  const bool was_seen = job.state() != v1::JOB_STATE_UNSPECIFIED;
  const std::string message =
      fmt::format("after {:g} s, {}", *arguments.timeout_seconds,
                  was_seen ? "the job is still " + NameOf(job.state()) + "; wait again, or cancel it"
                           : "no daemon has answered");
  v1::ListResultsResponse results;
  *results.add_problems() = ErrorProblem("timed-out", message);
  job_result.problems = ProblemsOf(results);
  if (!was_seen) job.set_state(v1::JOB_STATE_FAILED);
  if (arguments.as_json) Print("{}", JobAsJson(job, results));
  return ReportError(absl::DeadlineExceededError(message), kExitFailed);
}

ActionResult Wait(Connection& daemon, const Arguments& arguments) {
  const Destination destination{arguments.out};
  if (const absl::Status writable = destination.CheckWritable(); !writable.ok())
    return absl::InternalError(writable.message());
  JobResult job_result{arguments.id, "failed"};
  const std::optional<v1::Job> unfinished =
      arguments.timeout_seconds ? WatchUntilTimeout(arguments) : std::nullopt;
  const int status = unfinished
                         ? ReportTimeout(*unfinished, arguments, job_result)
                         : FollowJob(*NewRemoteBackend(daemon), arguments.id,
                                     {.destination = destination, .as_json = arguments.as_json}, job_result);
  return arguments.reports.Write("wait", {job_result}, arguments.as_json, status);
}

ActionResult Fetch(Connection& daemon, const Arguments& arguments) {
  if (arguments.out.empty()) {
    return ReportUsage("say where the files go, with -o DIR");
  }
  return Wait(daemon, arguments);
}

ActionResult Logs(Connection& daemon, const Arguments& arguments) {
  v1::ReadLogsRequest request;
  request.set_id(arguments.id);
  while (true) {
    // The state is read before the log, so that the last lines of a job that ends in between are not lost.
    KILN_ASSIGN_OR_RETURN(const v1::Job job, daemon.GetJob(arguments.id));
    KILN_ASSIGN_OR_RETURN(const v1::ReadLogsResponse page, daemon.ReadLogs(request));
    for (const v1::LogLine& line : page.lines()) {
      Print("{} {}{}{}\n", LocalTime(line.time_unix_ms(), "%T"), Printable(line.task()),
            line.task().empty() ? "job " : ": ", Printable(line.text()));
      request.set_after_sequence(line.sequence());
    }
    if (!page.lines().empty()) continue;
    if (!arguments.follow || IsFinished(job.state()) || !FlushOutput().ok()) return kExitDone;
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
}

std::optional<v1::JobState> StateNamed(const std::string& name) {
  if (name.empty()) return v1::JOB_STATE_UNSPECIFIED;
  for (int state = v1::JOB_STATE_QUEUED; state <= v1::JobState_MAX; ++state) {
    if (NameOf(static_cast<v1::JobState>(state)) == name) return static_cast<v1::JobState>(state);
  }
  return std::nullopt;
}

ActionResult Jobs(Connection& daemon, const Arguments& arguments) {
  const std::optional<v1::JobState> state = StateNamed(arguments.state);
  if (!state) return ReportUsage("--state must be queued, running, succeeded, failed or cancelled");
  if (const absl::Status usage = RequireRange("--limit", arguments.limit, 1, INT32_MAX); !usage.ok())
    return ReportError(usage, kExitUsage);

  std::vector<std::vector<std::string>> rows = {
      {"ID", "STATE", "DONE", "PRIORITY", "SUBMITTED", "OWNER", "KIND", "TITLE"}};
  JsonValue list = JsonValue::Array();
  v1::ListJobsRequest request;
  request.set_state(*state);
  request.set_owner(Printable(arguments.owner));
  request.set_kind(Printable(arguments.kind));
  request.set_page_size(arguments.limit);
  do {
    KILN_ASSIGN_OR_RETURN(const v1::ListJobsResponse page, daemon.ListJobs(request));
    for (const v1::Job& job : page.jobs()) {
      rows.push_back({job.id(), NameOf(job.state()), fmt::format("{:.0f}%", 100 * job.progress()),
                      std::to_string(job.options().priority()), LocalTime(job.submitted_unix_ms(), "%F %T"),
                      job.owner(), job.kind(), job.title()});
      list.Append(JsonValue::Object({{"id", job.id()},
                                     {"state", NameOf(job.state())},
                                     {"progress", job.progress()},
                                     {"priority", job.options().priority()},
                                     {"submitted_unix_ms", job.submitted_unix_ms()},
                                     {"owner", job.owner()},
                                     {"kind", job.kind()},
                                     {"title", job.title()}}));
    }
    request.set_page_token(page.next_page_token());
    request.set_page_size(request.page_size() - page.jobs_size());
  } while (!request.page_token().empty() && request.page_size() > 0);
  // The kind is checked only if nothing matched, since a newer daemon may have kinds that this program lacks.
  if (rows.size() == 1 && !arguments.kind.empty()) {
    std::vector<std::string> kinds;
    for (const JobKind& kind : AllKinds()) kinds.push_back(kind.name);
    if (std::ranges::find(kinds, arguments.kind) == kinds.end())
      return ReportUsage("--kind must be one of " + JoinNames(kinds));
  }
  arguments.as_json ? Print("{}", JsonValue::Object({{"jobs", std::move(list)}}).Text()) : PrintTable(rows);
  return kExitDone;
}

ActionResult Workers(Connection& daemon, const Arguments& arguments) {
  KILN_ASSIGN_OR_RETURN(const v1::ListWorkersResponse listed, daemon.ListWorkers());
  std::vector<std::vector<std::string>> rows = {
      {"WORKER", "SLOTS", "MEMORY", "TAGS", "RENDERER", "SANDBOX", "DOING"}};
  JsonValue list = JsonValue::Array();
  for (const v1::WorkerStatus& status : listed.workers()) {
    const v1::Worker& worker = status.worker();
    std::vector<std::string> doing;
    JsonValue tasks = JsonValue::Array();
    for (const v1::RunningTask& task : status.tasks()) {
      doing.push_back(fmt::format("{} {} {:.0f}%", task.job_id(), task.name(), 100 * task.progress()));
      tasks.Append(
          JsonValue::Object({{"job", task.job_id()}, {"name", task.name()}, {"progress", task.progress()}}));
    }
    if (status.draining()) doing.insert(doing.begin(), "draining");
    if (status.set_aside()) doing.insert(doing.begin(), "set aside");
    rows.push_back({worker.name(), std::to_string(worker.slots()), ByteSize(worker.memory_bytes()),
                    JoinNames(std::vector(worker.tags().begin(), worker.tags().end())), worker.renderer(),
                    DescribeSandbox(worker.sandbox()), doing.empty() ? "idle" : JoinNames(doing)});
    list.Append(JsonValue::Object({{"id", worker.id()},
                                   {"name", worker.name()},
                                   {"slots", worker.slots()},
                                   {"renderer", worker.renderer()},
                                   {"build", worker.build()},
                                   {"sandbox", DescribeSandbox(worker.sandbox())},
                                   {"memory_bytes", worker.memory_bytes()},
                                   {"tags", JsonValue::ArrayOf(worker.tags())},
                                   {"draining", status.draining()},
                                   {"set_aside", status.set_aside()},
                                   {"tasks", std::move(tasks)}}));
  }
  arguments.as_json ? Print("{}", JsonValue::Object({{"workers", std::move(list)}}).Text())
                    : PrintTable(rows);
  return kExitDone;
}

ActionResult Drain(Connection& daemon, const Arguments& arguments) {
  v1::DrainWorkersRequest request;
  request.set_worker(Printable(arguments.worker));
  request.set_now(arguments.now);
  KILN_ASSIGN_OR_RETURN(const v1::DrainWorkersResponse drained, daemon.DrainWorkers(request));
  const std::vector<std::string> names(drained.names().begin(), drained.names().end());
  Print("draining {}\n", Printable(JoinNames(names)));
  FlushOutput().IgnoreError();
  const auto is_busy = [&](const v1::WorkerStatus& status) {
    return !status.tasks().empty() && std::ranges::count(names, status.worker().name()) > 0;
  };
  for (bool waits = arguments.wait; waits;) {
    // The pause comes first, so that other daemons have time to learn of the order.
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    KILN_ASSIGN_OR_RETURN(const v1::ListWorkersResponse listed, daemon.ListWorkers());
    waits = std::ranges::any_of(listed.workers(), is_busy);
  }
  return kExitDone;
}

ActionResult Purge(Connection& daemon, const Arguments& arguments) {
  const std::array choices = {!arguments.id.empty(), !arguments.worker.empty(), arguments.all};
  if (arguments.action != "purge" || std::ranges::count(choices, true) != 1) {
    return ReportUsage("write `kiln cache purge`, with one of --job, --worker and --all");
  }
  v1::PurgeCacheRequest request;
  request.set_dry_run(arguments.dry_run);
  if (!arguments.id.empty()) request.set_job_id(arguments.id);
  if (!arguments.worker.empty()) request.set_worker(Printable(arguments.worker));
  if (arguments.all) request.set_all(true);
  KILN_ASSIGN_OR_RETURN(const v1::PurgeCacheResponse purged, daemon.PurgeCache(request));
  if (purged.results() == 0 && !arguments.worker.empty())
    PrintNote("kiln: no result is from that worker; `kiln logs` names those of cache hits\n");
  Print("{}", arguments.as_json ? JsonValue::Object({{"results", purged.results()}}).Text()
                                : fmt::format("{} {}\n", arguments.dry_run ? "would purge" : "purged",
                                              CountOf(purged.results(), "result")));
  return kExitDone;
}

int RunAction(Action action, Arguments arguments) {
  absl::Status usage = arguments.daemon.Check();
  usage.Update(RequireRange("--timeout", arguments.timeout_seconds.value_or(1), 0.1, 1e8));
  usage.Update(arguments.reports.Prepare());
  if (!usage.ok()) return ReportError(usage, kExitUsage);
  // This leaves every real id as it is, and keeps invalid UTF-8 out of the request.
  arguments.id = Printable(arguments.id);
  Connection daemon(arguments.daemon.options(), kRestartPatience);
  const ActionResult outcome = action(daemon, arguments);
  return outcome.ok() ? *outcome : ReportFailure(outcome.status(), arguments.as_json, arguments.id);
}

Command CommandOf(const std::shared_ptr<Arguments>& arguments, const char* name, const char* summary,
                  const char* example, std::vector<Flag> flags, Action action) {
  arguments->daemon.AddTo(flags);
  return {name, summary, example, flags, [arguments, action] { return RunAction(action, *arguments); }};
}

std::vector<Command> QueueCommands(const std::shared_ptr<Arguments>& arguments, const Flag& json) {
  const Flag id{"ID", "", "The job", &arguments->id};
  const Flag out{"-o,--out", "DIR", "Where to write the job's files", &arguments->out};
  std::vector<Flag> waiting = {id,
                               out,
                               {"--timeout", "S", "Exit 3 if it has not finished by then. The job goes on",
                                &arguments->timeout_seconds},
                               json};
  arguments->reports.AddTo(waiting);
  return {
      CommandOf(arguments, "jobs", "List a daemon's jobs, newest first", "kiln jobs --state failed",
                {{"--state", "STATE", "Only queued, running, succeeded, failed or cancelled ones",
                  &arguments->state},
                 {"--owner", "NAME", "Only this owner's", &arguments->owner},
                 {"--kind", "KIND", "Only those of this kind, such as bake", &arguments->kind},
                 {"--limit", "N", "At most this many (default 50)", &arguments->limit},
                 json},
                Jobs),
      CommandOf(arguments, "status", "Show how a job stands", "kiln status 3f9c2a71b0de --json", {id, json},
                CallAndShow<&Connection::GetJob>),
      CommandOf(arguments, "wait", "Wait for a job, and exit as it would have", "kiln wait 3f9c2a71b0de",
                waiting, Wait),
      CommandOf(arguments, "fetch", "Wait for a job, and download its files",
                "kiln fetch 3f9c2a71b0de -o sprites", waiting, Fetch),
      CommandOf(arguments, "logs", "Print a job's log", "kiln logs 3f9c2a71b0de --follow",
                {id, {"-f,--follow", "", "Keep printing until the job ends", &arguments->follow}}, Logs),
      CommandOf(arguments, "cancel", "Stop a job", "kiln cancel 3f9c2a71b0de", {id, json},
                CallAndShow<&Connection::CancelJob>),
      CommandOf(arguments, "retry", "Queue again what a failed or cancelled job left undone",
                "kiln retry 3f9c2a71b0de", {id, json}, Retry),
      CommandOf(arguments, "priority", "Change the priority of an unfinished job",
                "kiln priority 3f9c2a71b0de 10",
                {id, {"N", "", "Higher runs first", &arguments->priority}, json}, SetPriority),
  };
}

std::vector<Command> FarmCommands(const std::shared_ptr<Arguments>& arguments, const Flag& json) {
  return {
      CommandOf(arguments, "workers", "List a daemon's workers", "kiln workers", {json}, Workers),
      CommandOf(arguments, "drain", "Have a worker finish its tasks and end", "kiln drain render7 --wait",
                {{"WORKER", "", "Its name or id, or its host for all that are there", &arguments->worker},
                 {"--now", "", "Hand the tasks back instead", &arguments->now},
                 {"--wait", "", "Return once it has no tasks", &arguments->wait}},
                Drain),
      CommandOf(arguments, "cache", "Purge results from a daemon's cache",
                "kiln cache purge --worker render7",
                {{"ACTION", "", "purge", &arguments->action},
                 {"--job", "ID", "Those that this job made or used", &arguments->id},
                 {"--worker", "NAME", "Those that this worker made, or any on this host", &arguments->worker},
                 {"--all", "", "Every one", &arguments->all},
                 {"--dry-run", "", "Only count them", &arguments->dry_run},
                 json},
                Purge),
  };
}

}  // namespace

std::vector<Command> ManageCommands() {
  // Only one command runs, so all of them can share one set of arguments.
  const auto arguments = std::make_shared<Arguments>();
  const Flag json{"--json", "", "Print the result as JSON", &arguments->as_json};
  std::vector<Command> commands = QueueCommands(arguments, json);
  std::ranges::move(FarmCommands(arguments, json), std::back_inserter(commands));
  return commands;
}

}  // namespace kiln
