#include "service/cli/ci_reports.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "formats/document/json.h"
#include "jobs/kit/html.h"
#include "service/cli/report.h"
#include "service/process/console.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// A larger file is not read just to find a line number.
constexpr uintmax_t kMostTextBytes = 64 << 20;

bool IsError(const Problem& problem) { return problem.severity == Severity::kError; }

class LineFinder {
 public:
  // Returns the line number of a place, or 0 if it is not known.
  int LineOf(const Place& place) {
    constexpr std::string_view kLine = "line ";
    int line = 0;
    if (place.where.starts_with(kLine))
      std::from_chars(&place.where[kLine.size()], place.where.data() + place.where.size(), line);
    if (!place.where.starts_with('/')) return line;
    if (std::error_code error; std::exchange(file_, place.file) != place.file)
      document_ = JsonDocument::Parse(
          fs::file_size(file_, error) > kMostTextBytes ? "" : ReadFile(file_).value_or(""), file_, ignored_);
    return document_ ? document_->LineOf(place.where) : 0;
  }

 private:
  std::string file_;
  Problems ignored_;
  std::unique_ptr<JsonDocument> document_;
};

// These two escape text for GitHub's workflow commands.
std::string EscapedMessage(std::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"%", "%25"}});
}
std::string EscapedProperty(std::string_view text) {
  return absl::StrReplaceAll(EscapedMessage(text), {{":", "%3A"}, {",", "%2C"}});
}

// GitHub wants a file's path from the repository's root, whichever folder the step runs in.
std::string PathInWorkspace(const std::string& file) {
  std::error_code error;
  const std::string workspace = EnvironmentValue("GITHUB_WORKSPACE");
  return fs::proximate(file, workspace.empty() ? "." : workspace, error);
}

std::string AnnotationOf(const Problem& problem, LineFinder& lines) {
  const Place& place = problem.place;
  std::string properties;
  if (!place.file.empty()) properties += "file=" + EscapedProperty(PathInWorkspace(place.file)) + ',';
  if (const int line = lines.LineOf(place); line > 0) properties += fmt::format("line={},", line);
  const bool says_where = !place.where.empty() && !place.where.starts_with("line ");
  return fmt::format("::{} {}title={}::{}\n", NameOf(problem.severity), properties,
                     EscapedProperty(problem.code),
                     EscapedMessage((says_where ? place.where + ": " : "") + problem.message));
}

struct Suite {
  // Adds a test case whose text has a line for each problem. It fails if any is an error.
  void AddCase(const std::string& group, const std::string& name, const std::string& file,
               const std::vector<Problem>& problems) {
    std::string text;
    for (const Problem& problem : problems) {
      const std::string where = problem.place.where.empty() ? "" : problem.place.where + ": ";
      text += EscapedForHtml(fmt::format("{}{}: {} [{}]", where, NameOf(problem.severity), problem.message,
                                         problem.code)) +
              '\n';
    }
    const auto error = std::ranges::find_if(problems, IsError);
    std::string body = text.empty() ? "" : "<system-out>" + text + "</system-out>";
    if (error != problems.end()) {
      body = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", EscapedForHtml(error->code),
                         EscapedForHtml(error->message), text);
      ++failures;
    }
    AddCase(group, name, file, body);
  }

  void AddCase(const std::string& group, const std::string& name, const std::string& file,
               const std::string& body) {
    ++tests;
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\"{}>{}</testcase>\n",
                         EscapedForHtml(group), EscapedForHtml(name),
                         file.empty() ? "" : fmt::format(" file=\"{}\"", EscapedForHtml(file)), body);
  }

  std::string cases;
  int tests = 0;
  int failures = 0;
  int skipped = 0;
};

// Adds a test case for each file that has problems, and one for the job unless those explain its failure.
void AddJobResult(const std::string& group, const JobResult& result, Suite& suite) {
  if (result.state == "skipped") {
    ++suite.skipped;
    return suite.AddCase(group, result.name, "", "<skipped/>");
  }
  std::map<std::string, std::vector<Problem>> by_file;
  for (const Problem& problem : result.problems) by_file[problem.place.file].push_back(problem);
  if (std::ranges::none_of(result.problems, IsError)) {
    std::vector<Problem>& own = by_file[""];
    if (result.state != "succeeded")
      own.push_back({Severity::kError, result.state, {}, "the job's state is " + result.state});
  }
  for (const auto& [file, problems] : by_file)
    suite.AddCase(file.empty() ? group : result.name, file.empty() ? result.name : file, file, problems);
}

std::string JunitOf(const std::string& command, const std::vector<JobResult>& results) {
  Suite suite;
  double seconds = 0;
  for (const JobResult& result : results) {
    AddJobResult(command, result, suite);
    seconds += result.seconds;
  }
  const std::string counts =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")",
                  EscapedForHtml(command), suite.tests, suite.failures, suite.skipped, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
      "</testsuite>\n</testsuites>\n",
      counts, suite.cases);
}

}  // namespace

void CiReports::AddTo(std::vector<Flag>& flags) {
  flags.push_back({"--junit", "FILE", "Also write the result as JUnit XML", &junit_});
  const auto own = std::ranges::find(flags, "--format", &Flag::names);
  if (own == flags.end()) {
    flags.push_back(
        {"--format", "text|github", "With github, also print each problem as an annotation", &formats_});
    return;
  }
  job_formats_ = std::get<std::vector<std::string>*>(std::exchange(own->target, &formats_));
  own->value_name += "|github";
  own->help += ". With github, also print each problem as an annotation. May be repeated";
}

bool CiReports::annotates() const { return std::ranges::count(formats_, "github") > 0; }

absl::Status CiReports::Prepare() {
  for (const std::string& format : formats_) {
    if (format == "text" || format == "github") continue;
    KILN_RETURN_IF_ERROR(Require(job_formats_ != nullptr, "--format must be text or github"));
    job_formats_->push_back(format);
  }
  if (junit_.empty()) return absl::OkStatus();
  std::error_code error;
  junit_ = fs::absolute(WithForwardSlashes(junit_), error);
  const bool is_report = fs::is_regular_file(junit_, error) &&
                         ReadFile(junit_).value_or("").find("<testsuite") != std::string::npos;
  if (is_report) fs::remove(junit_, error);
  return Require(
      !fs::exists(junit_, error) || (fs::is_regular_file(junit_, error) && fs::is_empty(junit_, error)),
      "--junit would write over " + junit_ + ", which is not a JUnit report");
}

int CiReports::Write(const std::string& command, const std::vector<JobResult>& results, bool as_json,
                     int exit_status) const {
  LineFinder lines;
  for (const JobResult& result : annotates() ? results : std::vector<JobResult>()) {
    for (const Problem& problem : result.problems)
      WriteTo(as_json ? stderr : stdout, AnnotationOf(problem, lines));
  }
  const absl::Status written =
      junit_.empty() ? absl::OkStatus() : WriteFile(junit_, JunitOf("kiln " + command, results));
  return written.ok() ? exit_status : ReportError(written, kExitFailed);
}

}  // namespace kiln
