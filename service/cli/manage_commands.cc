// The commands that inspect and steer a daemon's jobs and workers.
#include <fmt/core.h>

#include <array>
#include <ctime>
#include <thread>

#include "jobs/media/json_writer.h"
#include "service/cli/commands.h"
#include "service/cli/report.h"
#include "service/client/delivery.h"
#include "service/messages.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

struct Arguments {
  std::string server = EnvironmentValue("KILN_SERVER");
  std::string id;
  std::string out;
  std::string state;
  int limit = 50;
  bool follow = false;
  bool as_json = false;
};

// An exit status, or a failure that is yet to be reported.
using Outcome = absl::StatusOr<int>;
using Action = Outcome (*)(Connection&, const Arguments&);

std::string LocalTime(int64_t unix_ms, const char* format) {
  const std::time_t seconds = unix_ms / 1000;
  std::tm time{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), format, localtime_r(&seconds, &time));
  return text.data();
}

Outcome ShowJob(Connection& daemon, const v1::Job& job, bool as_json) {
  KILN_ASSIGN_OR_RETURN(const v1::ListResultsResponse results,
                        ListAllResults(*NewRemoteBackend(daemon), job.id()));
  if (as_json) {
    fmt::print("{}", JobAsJson(job, results));
    return kExitDone;
  }
  PrintProblems(results);
  std::vector<std::vector<std::string>> rows = {
      {"job", fmt::format("{}: {} {}", job.id(), job.kind(), job.title())},
      {"state", Summary(job)},
      {"progress", fmt::format("{:.0f}%", 100 * job.progress())},
      {"submitted", LocalTime(job.submitted_unix_ms(), "%F %T")},
      {"files", std::to_string(results.files_size())}};
  if (!job.renderer().empty()) rows.push_back({"renderer", job.renderer()});
  PrintTable(rows);
  return kExitDone;
}

// Shows the job that one of the connection's calls returns.
template <absl::StatusOr<v1::Job> (Connection::*kCall)(const std::string&)>
Outcome CallAndShow(Connection& daemon, const Arguments& arguments) {
  KILN_ASSIGN_OR_RETURN(const v1::Job job, (daemon.*kCall)(arguments.id));
  return ShowJob(daemon, job, arguments.as_json);
}

Outcome Retry(Connection& daemon, const Arguments& arguments) {
  KILN_ASSIGN_OR_RETURN(const v1::Job before, daemon.GetJob(arguments.id));
  if (before.state() == v1::JOB_STATE_FAILED && !before.faulted()) {
    fmt::print(
        stderr,
        "kiln: a retry uses the files as they were submitted; if you mended them, run `kiln {}` again\n",
        before.kind());
  }
  return CallAndShow<&Connection::RetryJob>(daemon, arguments);
}

Outcome Wait(Connection& daemon, const Arguments& arguments) {
  return FollowJob(*NewRemoteBackend(daemon), arguments.id, {arguments.out}, arguments.as_json);
}

Outcome Fetch(Connection& daemon, const Arguments& arguments) {
  if (arguments.out.empty()) {
    return ReportError(absl::InvalidArgumentError("say where the files go, with -o DIR"), kExitUsage);
  }
  return Wait(daemon, arguments);
}

Outcome Logs(Connection& daemon, const Arguments& arguments) {
  v1::ReadLogsRequest request;
  request.set_id(arguments.id);
  while (true) {
    // First, so that the lines of a job that ends in between are still read.
    KILN_ASSIGN_OR_RETURN(const v1::Job job, daemon.GetJob(arguments.id));
    KILN_ASSIGN_OR_RETURN(const v1::ReadLogsResponse page, daemon.ReadLogs(request));
    for (const v1::LogLine& line : page.lines()) {
      fmt::print("{} {}{}{}\n", LocalTime(line.time_unix_ms(), "%T"), Printable(line.task()),
                 line.task().empty() ? "job " : ": ", Printable(line.text()));
      request.set_after_sequence(line.sequence());
    }
    if (!page.lines().empty()) continue;
    if (!arguments.follow || IsFinished(job.state())) return kExitDone;
    std::fflush(stdout);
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

Outcome Jobs(Connection& daemon, const Arguments& arguments) {
  const std::optional<v1::JobState> state = StateNamed(arguments.state);
  absl::Status usage = RequireRange("--limit", arguments.limit, 1, INT32_MAX);
  if (!state) {
    usage = absl::InvalidArgumentError("--state must be queued, running, succeeded, failed or cancelled");
  }
  if (!usage.ok()) return ReportError(usage, kExitUsage);

  std::vector<std::vector<std::string>> rows = {
      {"ID", "STATE", "DONE", "PRIORITY", "SUBMITTED", "KIND", "TITLE"}};
  JsonValue list = JsonValue::Array();
  v1::ListJobsRequest request;
  request.set_state(*state);
  request.set_page_size(arguments.limit);
  do {
    KILN_ASSIGN_OR_RETURN(const v1::ListJobsResponse page, daemon.ListJobs(request));
    for (const v1::Job& job : page.jobs()) {
      rows.push_back({job.id(), NameOf(job.state()), fmt::format("{:.0f}%", 100 * job.progress()),
                      std::to_string(job.options().priority()), LocalTime(job.submitted_unix_ms(), "%F %T"),
                      job.kind(), job.title()});
      list.Append(JsonValue::Object({{"id", job.id()},
                                     {"state", NameOf(job.state())},
                                     {"progress", job.progress()},
                                     {"priority", job.options().priority()},
                                     {"submitted_unix_ms", job.submitted_unix_ms()},
                                     {"kind", job.kind()},
                                     {"title", job.title()}}));
    }
    request.set_page_token(page.next_page_token());
    request.set_page_size(request.page_size() - page.jobs_size());
  } while (!request.page_token().empty() && request.page_size() > 0);
  arguments.as_json ? fmt::print("{}", JsonValue::Object({{"jobs", std::move(list)}}).Text())
                    : PrintTable(rows);
  return kExitDone;
}

Outcome Workers(Connection& daemon, const Arguments& arguments) {
  KILN_ASSIGN_OR_RETURN(const v1::ListWorkersResponse listed, daemon.ListWorkers());
  std::vector<std::vector<std::string>> rows = {{"WORKER", "SLOTS", "RENDERER", "DOING"}};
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
    rows.push_back({worker.name(), std::to_string(worker.slots()), worker.renderer(),
                    doing.empty() ? "idle" : JoinNames(doing)});
    list.Append(JsonValue::Object({{"id", worker.id()},
                                   {"name", worker.name()},
                                   {"slots", worker.slots()},
                                   {"renderer", worker.renderer()},
                                   {"build", worker.build()},
                                   {"tasks", std::move(tasks)}}));
  }
  arguments.as_json ? fmt::print("{}", JsonValue::Object({{"workers", std::move(list)}}).Text())
                    : PrintTable(rows);
  return kExitDone;
}

int Perform(Action action, Arguments arguments) {
  if (const absl::Status usage = CheckServer(arguments.server); !usage.ok()) {
    return ReportError(usage, kExitUsage);
  }
  // No real id is changed by this, and no other can break the request.
  arguments.id = Printable(arguments.id);
  Connection daemon(arguments.server.empty() ? kDefaultAddress : arguments.server, kRestartPatience);
  const Outcome outcome = action(daemon, arguments);
  return outcome.ok() ? *outcome : ReportFailure(outcome.status(), arguments.as_json, arguments.id);
}

}  // namespace

std::vector<Command> ManageCommands() {
  // Only one command runs, so they can share.
  const auto arguments = std::make_shared<Arguments>();
  const Flag id{"ID", "", "The job", &arguments->id};
  const Flag json{"--json", "", "Print the result as JSON", &arguments->as_json};
  const Flag out{"-o,--out", "DIR", "Where to write the job's files", &arguments->out};
  const auto command = [&](const char* name, const char* summary, const char* example,
                           std::vector<Flag> flags, Action action) {
    flags.push_back({"--server", "HOST:PORT", "The daemon (default: $KILN_SERVER, or 127.0.0.1:7480)",
                     &arguments->server});
    return Command{name, summary, example, flags,
                   [arguments, action] { return Perform(action, *arguments); }};
  };
  return {
      command("jobs", "List a daemon's jobs, newest first", "kiln jobs --state failed",
              {{"--state", "STATE", "Only queued, running, succeeded, failed or cancelled ones",
                &arguments->state},
               {"--limit", "N", "At most this many (default 50)", &arguments->limit},
               json},
              Jobs),
      command("status", "Show how a job stands", "kiln status 3f9c2a71b0de --json", {id, json},
              CallAndShow<&Connection::GetJob>),
      command("wait", "Wait for a job, and exit as it would have", "kiln wait 3f9c2a71b0de", {id, out, json},
              Wait),
      command("fetch", "Wait for a job, and download its files", "kiln fetch 3f9c2a71b0de -o sprites",
              {id, out, json}, Fetch),
      command("logs", "Print a job's log", "kiln logs 3f9c2a71b0de --follow",
              {id, {"-f,--follow", "", "Keep printing until the job ends", &arguments->follow}}, Logs),
      command("cancel", "Stop a job", "kiln cancel 3f9c2a71b0de", {id, json},
              CallAndShow<&Connection::CancelJob>),
      command("retry", "Queue again what a failed or cancelled job left undone", "kiln retry 3f9c2a71b0de",
              {id, json}, Retry),
      command("workers", "List a daemon's workers", "kiln workers", {json}, Workers),
  };
}

}  // namespace kiln
