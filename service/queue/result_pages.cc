#include "service/queue/result_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "base/tree_path.h"
#include "jobs/handover.h"
#include "service/queue/task_records.h"

namespace kiln {
namespace {

constexpr size_t kPageBytes = size_t{1} << 20;
constexpr int kTasksPerRead = 64;

// A task's items are its problems, its report, its files and its stale files. A page token is
// "<task>:<item>".
struct Position {
  int task = 0;
  int item = 0;
};

std::optional<Position> ParseToken(const std::string& token) {
  Position position;
  if (token.empty()) return position;
  const char* end = token.data() + token.size();
  const char* colon = std::from_chars(token.data(), end, position.task).ptr;
  if (*colon != ':' || std::from_chars(colon + 1, end, position.item).ptr != end || position.item < 0) {
    return std::nullopt;
  }
  return position;
}

int ItemCount(const TaskRecord& task) {
  const v1::TaskResult& result = task.result();
  return result.problems_size() + 1 +
         (task.planned().intermediate() ? 0 : result.files_size() + result.stale_files_size());
}

// The parts of a split task mostly find the same.
void DropRepeatedProblems(Transaction& store, TaskRecord& part) {
  const TaskRecord first =
      store.FindTask(part.job_id(), part.planned().first_part() + 1).value_or(TaskRecord());
  std::set<std::string> known;
  for (const v1::Problem& problem : first.result().problems()) known.insert(problem.SerializeAsString());
  auto& problems = *part.mutable_result()->mutable_problems();
  problems.erase(
      std::remove_if(problems.begin(), problems.end(),
                     [&](const v1::Problem& problem) { return known.contains(problem.SerializeAsString()); }),
      problems.end());
}

// Returns the item's size.
size_t AddItem(const JobRecord& job, const TaskRecord& task, int item, v1::ListResultsResponse& page) {
  const v1::TaskResult& result = task.result();
  if (item < result.problems_size()) {
    v1::Problem& problem = *page.add_problems() = result.problems(item);
    // The task knows its files only from its own root.
    if (!problem.file().empty()) {
      const Path file = JoinPath(JoinPath(job.input_folder(), task.planned().root()), problem.file());
      problem.set_file(file.lexically_normal());
    }
    return problem.ByteSizeLong();
  }
  item -= result.problems_size() + 1;
  if (item < 0) {
    if (!result.report().empty()) page.add_reports(result.report());
    return result.report().size();
  }
  if (item < result.files_size()) {
    return PathBelow(kHandoverFolder, result.files(item).path())
               ? 0
               : (*page.add_files() = result.files(item)).ByteSizeLong();
  }
  return (*page.add_stale_files() = result.stale_files(item - result.files_size())).ByteSizeLong();
}

}  // namespace

absl::StatusOr<v1::ListResultsResponse> ReadResultPage(Transaction& store, const JobRecord& job,
                                                       const std::string& page_token) {
  const std::optional<Position> start = ParseToken(page_token);
  if (!start) return absl::InvalidArgumentError("this page token is not one that ListResults gave");
  v1::ListResultsResponse page;
  size_t bytes = 0;
  for (int first = std::max(start->task, 0); first <= job.job().tasks().total(); first += kTasksPerRead) {
    for (TaskRecord& task : store.ListTasks(job.job().id(), first, kTasksPerRead)) {
      if (IsLaterPart(task) && !task.result().problems().empty()) DropRepeatedProblems(store, task);
      for (int item = task.index() == start->task ? start->item : 0; item < ItemCount(task); ++item) {
        if (bytes >= kPageBytes) {
          page.set_next_page_token(fmt::format("{}:{}", task.index(), item));
          return page;
        }
        bytes += AddItem(job, task, item, page);
      }
    }
  }
  return page;
}

}  // namespace kiln
