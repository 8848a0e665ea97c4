#include "service/cli/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "formats/document/json_writer.h"
#include "service/cli/command_line.h"
#include "service/cli/progress.h"
#include "service/messages.h"
#include "service/process/console.h"

namespace kiln {
namespace {

const char* NameOf(v1::Problem::Severity severity) {
  return severity == v1::Problem::SEVERITY_WARNING ? "warning" : "error";
}

JsonValue StatsAsJson(const v1::Job& job) {
  JsonValue stats = JsonValue::Object({{"tasks", job.tasks().total()},
                                       {"tasks_cached", job.tasks().cached()},
                                       {"tasks_failed", job.tasks().failed()}});
  for (const auto& [name, amount] : std::map<std::string, double>(job.stats().begin(), job.stats().end())) {
    stats.Set(name, amount);
  }
  return stats;
}

void PrintProblem(const Place& place, std::string_view severity, std::string_view message,
                  std::string_view code) {
  std::string line;
  for (const std::string& part : {place.file, place.where}) line += part.empty() ? "" : part + ": ";
  PrintNote("{}\n", Printable(fmt::format("{}{}: {} [{}]", line, severity, message, code), SIZE_MAX));
}

}  // namespace

std::string ReportOf(const v1::ListResultsResponse& results) {
  return std::accumulate(results.reports().begin(), results.reports().end(), std::string());
}

std::string JobAsJson(const v1::Job& job, const v1::ListResultsResponse& results) {
  JsonValue files = JsonValue::Array();
  for (const v1::File& file : results.files()) files.Append(file.path());
  JsonValue problems = JsonValue::Array();
  for (const v1::Problem& problem : results.problems()) {
    problems.Append(JsonValue::Object({{"severity", NameOf(problem.severity())},
                                       {"code", problem.code()},
                                       {"file", problem.file()},
                                       {"where", problem.where()},
                                       {"message", problem.message()}}));
  }
  JsonValue object = JsonValue::Object({{"id", job.id()},
                                        {"state", NameOf(job.state())},
                                        {"progress", job.progress()},
                                        {"cached", job.cached()},
                                        {"renderer", job.renderer()}});
  if (!job.url().empty()) object.Set("url", job.url());
  if (!job.waiting_for().empty()) object.Set("waiting_for", job.waiting_for());
  object.Set("files", files);
  object.Set("stats", StatsAsJson(job));
  object.Set("problems", problems);
  if (!results.reports().empty()) object.Set("report", ReportOf(results));
  return object.Text();
}

void PrintProblems(const v1::ListResultsResponse& results) {
  for (const v1::Problem& problem : results.problems()) {
    PrintProblem({problem.file(), problem.where()}, NameOf(problem.severity()), problem.message(),
                 problem.code());
  }
}

void PrintProblems(const Problems& problems, const std::string& folder) {
  for (const auto& [severity, code, place, message] : problems.list()) {
    PrintProblem({place.file.empty() ? "" : (Path(folder) / place.file).string(), place.where},
                 severity == Severity::kError ? "error" : "warning", message, code);
  }
}

std::string Summary(const v1::Job& job) {
  const v1::TaskCounts& tasks = job.tasks();
  std::string text = NameOf(job.state());
  if (tasks.total() > 0) {
    text += tasks.succeeded() == tasks.total()
                ? ": " + CountOf(tasks.total(), "task")
                : fmt::format(": {} of {} done", tasks.succeeded(), CountOf(tasks.total(), "task"));
  }
  if (tasks.cached() > 0) text += fmt::format(" ({} from the cache)", tasks.cached());
  if (tasks.failed() > 0) text += fmt::format(", {} failed", tasks.failed());
  if (tasks.skipped() > 0) text += fmt::format(", {} skipped", tasks.skipped());
  if (!job.waiting_for().empty()) text += ", waiting for " + job.waiting_for();
  if (!IsFinished(job.state())) return text;
  return text + ", in " +
         Duration(static_cast<double>(job.finished_unix_ms() - job.submitted_unix_ms()) / 1000);
}

int ReportFailure(const absl::Status& status, bool as_json, const std::string& job_id) {
  const bool refused = IsRefusal(status);
  if (as_json) {
    v1::Job job;
    job.set_id(job_id);
    job.set_state(v1::JOB_STATE_FAILED);
    v1::ListResultsResponse results;
    *results.add_problems() = ErrorProblem(
        refused ? ProblemCode("request-refused") : ProblemCode("service-failed"), MessageOf(status));
    Print("{}", JobAsJson(job, results));
  }
  return ReportError(status, refused ? kExitRefused : kExitFailed);
}

}  // namespace kiln
