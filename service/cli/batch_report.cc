#include "service/cli/batch_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/document/json_writer.h"
#include "service/cli/command_line.h"
#include "service/cli/report.h"
#include "service/process/console.h"

namespace kiln {
namespace {

// Reads what a run printed with --json.
class RunOutput {
 public:
  explicit RunOutput(const BatchRun& run)
      : document_(JsonDocument::Parse(run.json.starts_with('{') ? run.json : "{}", "", ignored_)) {
    if (!document_) document_ = JsonDocument::Parse("{}", "", ignored_);
  }

  JsonNode operator[](std::string_view key) const { return document_->root()[key]; }
  std::string Text(std::string_view key) const { return std::string((*this)[key].Text()); }

 private:
  Problems ignored_;
  std::unique_ptr<JsonDocument> document_;
};

int64_t CountIn(const std::vector<BatchRun>& runs, const std::string& state) {
  return std::ranges::count(runs, state, &BatchRun::state);
}

std::string StateOf(const std::vector<BatchRun>& runs) {
  for (const char* state : {"cancelled", "failed", "queued"}) {
    if (CountIn(runs, state) > 0) return state;
  }
  return CountIn(runs, "skipped") > 0 ? "cancelled" : "succeeded";
}

std::vector<Problem> ProblemsOfRun(const BatchRun& run, const BatchJob& job) {
  const RunOutput output(run);
  std::vector<Problem> problems = run.problems;
  for (const JsonNode& each : output["problems"].Elements()) {
    problems.push_back({each["severity"].Text() == "warning" ? Severity::kWarning : Severity::kError,
                        std::string(each["code"].Text()),
                        {std::string(each["file"].Text()), std::string(each["where"].Text())},
                        std::string(each["message"].Text())});
  }
  if (run.state == "failed" && problems.empty()) {
    std::string said = run.errors.substr(0, run.errors.size() - 1);
    if (constexpr std::string_view kPrefix = "kiln: "; said.starts_with(kPrefix))
      said.erase(0, kPrefix.size());
    problems.push_back(
        {Severity::kError,
         run.exit_status == kExitUsage ? ProblemCode("bad-value") : ProblemCode("service-failed"), job.place,
         said.empty() ? "it ended with no word of why" : Printable(said)});
  }
  return problems;
}

}  // namespace

void PrintRun(const BatchRun& run, const std::string& folder, bool as_json) {
  const RunOutput output(run);
  if (!as_json) Print("{}", run.state == "queued" ? output.Text("id") + '\n' : output.Text("report"));
  FlushOutput().IgnoreError();
  Problems problems;
  for (const Problem& problem : run.problems) problems.Add(problem);
  PrintProblems(problems.list(), folder);
  // A run that ended in this state has already printed its own summary.
  if (output.Text("state") != run.state || run.state == "queued")
    PrintNote("[{}] {}\n", Printable(run.name), run.state);
}

std::string BatchSummary(const std::vector<BatchRun>& runs) {
  std::string text = fmt::format("{}: {}", StateOf(runs), CountOf(std::ssize(runs), "job"));
  for (const char* state : {"failed", "cancelled", "skipped"}) {
    if (const int64_t count = CountIn(runs, state); count > 0) text += fmt::format(", {} {}", count, state);
  }
  return text;
}

std::vector<JobResult> JobResultsOf(const std::vector<BatchJob>& jobs, const std::vector<BatchRun>& runs,
                                    const Problems& problems, const std::string& folder) {
  std::vector<JobResult> results;
  if (!problems.list().empty())
    results.push_back({"batch", problems.has_errors() ? "failed" : "succeeded", 0, problems.list()});
  for (const BatchRun& run : runs)
    results.push_back({run.name, run.state, run.seconds, ProblemsOfRun(run, jobs[run.job])});
  for (JobResult& result : results) {
    for (Problem& problem : result.problems) {
      if (!problem.place.file.empty())
        problem.place.file = (Path(folder) / problem.place.file).lexically_normal();
    }
  }
  return results;
}

std::string BatchAsJson(const std::vector<BatchJob>& jobs, const std::vector<BatchRun>& runs,
                        const Problems& problems, const std::string& folder) {
  JsonValue each = JsonValue::Array();
  JsonValue files = JsonValue::Array();
  JsonValue rebuilt = JsonValue::Array();
  JsonValue found = JsonValue::Array();
  for (JobResult& result : JobResultsOf(jobs, runs, problems, folder)) {
    for (Problem& problem : result.problems) {
      problem.place.file = Printable(problem.place.file);
      found.Append(ProblemAsJson(problem));
    }
  }
  std::map<std::string, double> sums;
  std::string renderer;
  int64_t cached = 0;
  for (const BatchRun& run : runs) {
    const RunOutput output(run);
    const Path out = Path(folder) / run.output_folder;
    for (const JsonNode& file : output["files"].Elements())
      files.Append(Printable((out / file.Text()).lexically_normal().native()));
    for (const JsonNode& task : output["rebuilt"].Elements())
      rebuilt.Append(Printable(run.name) + ": " + std::string(task.Text()));
    for (const std::string_view name : output["stats"].Keys())
      sums[std::string(name)] += output["stats"][name].Number(0);
    if (renderer.empty()) renderer = output.Text("renderer");
    cached += output["cached"].Bool(false) ? 1 : 0;
    each.Append(JsonValue::Object({{"name", Printable(run.name)},
                                   {"kind", jobs[run.job].kind},
                                   {"id", output.Text("id")},
                                   {"state", run.state},
                                   {"cached", output["cached"].Bool(false)}}));
  }
  JsonValue stats = JsonValue::Object({{"jobs", runs.size()},
                                       {"jobs_cached", cached},
                                       {"jobs_failed", CountIn(runs, "failed")},
                                       {"jobs_skipped", CountIn(runs, "skipped")}});
  for (const auto& [name, sum] : sums) stats.Set(name, sum);
  return JsonValue::Object({{"id", ""},
                            {"state", problems.has_errors() ? "failed" : StateOf(runs)},
                            {"cached", !runs.empty() && cached == std::ssize(runs)},
                            {"renderer", renderer},
                            {"files", std::move(files)},
                            {"rebuilt", std::move(rebuilt)},
                            {"stats", std::move(stats)},
                            {"problems", std::move(found)},
                            {"jobs", std::move(each)}})
      .Text();
}

}  // namespace kiln
