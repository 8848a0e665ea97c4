#include "service/queue/result_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "base/tree_path.h"
#include "jobs/kit/handover.h"
#include "service/queue/task_records.h"

namespace kiln {
namespace {

constexpr size_t kPageBytes = size_t{1} << 20;
constexpr int kTasksPerRead = 64;

// A page token is "<task>:<item>".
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

// The parts of a split task mostly find the same problems, so those that the first part has are dropped.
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

// A run of a task's items of one kind. `add` puts one on the page, and returns its size.
struct Section {
  int count;
  std::function<size_t(int)> add;
};

template <typename Item>
Section CopiesOf(const google::protobuf::RepeatedPtrField<Item>& items,
                 google::protobuf::RepeatedPtrField<Item>* page) {
  return {items.size(), [&items, page](int i) {
            const Item& item = *page->Add() = items[i];
            if constexpr (std::is_same_v<Item, std::string>) {
              return item.size();
            } else {
              return item.ByteSizeLong();
            }
          }};
}

size_t AddProblem(const JobRecord& job, const TaskRecord& task, int index, v1::ListResultsResponse& page) {
  v1::Problem& problem = *page.add_problems() = task.result().problems(index);
  // The task knows its files only from its own root.
  if (!problem.file().empty()) {
    const Path file = JoinPath(JoinPath(job.input_folder(), task.planned().root()), problem.file());
    problem.set_file(file.lexically_normal());
  }
  return problem.ByteSizeLong();
}

// Adds the items that a task has only one of: its name, its report, its manifest and its file set.
size_t AddSummary(const TaskRecord& task, v1::ListResultsResponse& page) {
  const v1::TaskResult& result = task.result();
  if (task.rebuilt() && !task.planned().intermediate()) page.add_rebuilt(task.planned().name());
  if (!result.report().empty()) page.add_reports(result.report());
  if (result.plan().has_manifest()) *page.mutable_manifest() = result.plan().manifest();
  if (task.planned().has_file_set()) {
    (*page.add_file_sets() = task.planned().file_set())
        .set_incomplete(task.state() != internal::TASK_STATE_SUCCEEDED);
  }
  return task.planned().name().size() + result.report().size() + task.planned().file_set().ByteSizeLong();
}

size_t AddFile(const TaskRecord& task, int index, v1::ListResultsResponse& page) {
  const v1::File& file = task.result().files(index);
  if (PathBelow(kHandoverFolder, file.path())) return 0;
  const v1::FileSet& set = task.planned().file_set();
  v1::File& added = *page.add_files() = file;
  added.set_file_set(PathBelow(set.folder(), file.path()) ? set.name() : "");
  return added.ByteSizeLong();
}

std::vector<Section> SectionsOf(const JobRecord& job, const TaskRecord& task, bool with_inputs,
                                v1::ListResultsResponse& page) {
  const v1::TaskResult& result = task.result();
  std::vector<Section> sections = {
      {result.problems_size(), [&](int i) { return AddProblem(job, task, i, page); }},
      {1, [&](int) { return AddSummary(task, page); }},
      CopiesOf(result.plan().replaceable_inputs(), page.mutable_replaceable_inputs())};
  if (with_inputs && task.index() == kPlanningTask)
    sections.push_back(CopiesOf(task.task().inputs(), page.mutable_inputs()));
  if (task.planned().intermediate()) return sections;
  sections.push_back({result.files_size(), [&](int i) { return AddFile(task, i, page); }});
  sections.push_back(CopiesOf(result.stale_files(), page.mutable_stale_files()));
  return sections;
}

}  // namespace

absl::StatusOr<v1::ListResultsResponse> ReadResultPage(Transaction& store, const JobRecord& job,
                                                       const v1::ListResultsRequest& request) {
  const std::optional<Position> start = ParseToken(request.page_token());
  if (!start) return absl::InvalidArgumentError("this page token is not one that ListResults gave");
  v1::ListResultsResponse page;
  if (request.with_inputs()) page.set_input_folder(job.input_folder());
  size_t bytes = 0;
  for (int first = std::max(start->task, 0); first <= job.job().tasks().total(); first += kTasksPerRead) {
    for (TaskRecord& task : store.ListTasks(job.job().id(), first, kTasksPerRead)) {
      if (IsLaterPart(task) && !task.result().problems().empty()) DropRepeatedProblems(store, task);
      const int first_item = task.index() == start->task ? start->item : 0;
      int item = 0;
      for (const Section& section : SectionsOf(job, task, request.with_inputs(), page)) {
        for (int i = 0; i < section.count; ++i, ++item) {
          if (bytes >= kPageBytes) {
            page.set_next_page_token(fmt::format("{}:{}", task.index(), item));
            return page;
          }
          if (item >= first_item) bytes += section.add(i);
        }
      }
    }
  }
  return page;
}

}  // namespace kiln
