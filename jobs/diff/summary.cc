// Sums up the findings in words: in one sentence, and in Markdown for a pull request.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/diff/steps.h"

namespace kiln::diff {
namespace {

// A summary for GitHub may have only 1 MiB, and nobody reads that far.
constexpr int kMostRows = 100;

std::string EscapedForMarkdown(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text, 500)) {
    if (std::string_view(R"(\`*_[]<>|&~$#@!)").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

const char* NameOf(Finding::Kind kind) { return std::array{"alike", "different", "missing", "extra"}[kind]; }

std::string TitleOf(const Finding& finding) {
  return finding.name() + (finding.where().empty() ? "" : ", " + finding.where());
}

std::string Tally(const v1::DiffTask& task, const std::vector<Finding>& findings) {
  const auto count = [&](Finding::Kind kind) { return std::ranges::count(findings, kind, &Finding::kind); };
  return fmt::format("{} alike, {} different, {} missing, {} extra",
                     task.identical() + count(Finding::KIND_ALIKE), count(Finding::KIND_DIFFERENT),
                     count(Finding::KIND_MISSING), count(Finding::KIND_EXTRA));
}

std::vector<std::string> SourcesOf(const Finding& finding, const v1::DiffTask& task) {
  if (!finding.has_sprite()) return {};
  std::set<std::string> files;
  const std::string_view sprite =
      FileNameOf(finding.sprite().empty() ? task.job().captured() : finding.sprite());
  for (const v1::DiffTask::Source& source : task.sources()) {
    if (source.sprite() == sprite) files.insert(source.file());
  }
  return {files.begin(), files.end()};
}

std::string SummaryOf(const v1::DiffTask& task, const std::vector<Finding>& findings) {
  std::string text =
      fmt::format("### {} against {}\n\n{}.\n", EscapedForMarkdown(task.job().accepted_label()),
                  EscapedForMarkdown(task.job().captured_label()), Tally(task, findings));
  int rows = 0;
  for (const Finding& finding : findings) {
    if (finding.kind() == Finding::KIND_ALIKE || ++rows > kMostRows) continue;
    if (rows == 1) text += "\n| What | Is | Sources | How |\n|---|---|---|---|\n";
    text += fmt::format("| {} | {} | {} | {} |\n", EscapedForMarkdown(TitleOf(finding)),
                        NameOf(finding.kind()), EscapedForMarkdown(JoinNames(SourcesOf(finding, task), 8)),
                        EscapedForMarkdown(finding.message()));
  }
  return rows > kMostRows ? text + fmt::format("\nThe report has {} more.\n", rows - kMostRows) : text;
}

}  // namespace kiln::diff
