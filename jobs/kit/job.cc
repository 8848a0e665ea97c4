#include "jobs/kit/job.h"

#include "base/tree_path.h"

namespace kiln {

void TaskInputs::Add(const std::string& path) {
  root_ = paths_.empty() ? std::string(FolderOf(path)) : CommonFolder(root_, FolderOf(path));
  if (paths_.empty()) subject_ = path;
  paths_.insert(path);
}

void TaskInputs::AddReference(const std::string& from, std::string_view reference) {
  const std::optional<InputTree::Resolved> found = tree_->Resolve(from, reference);
  if (!found) return;
  Add(found->path);
  root_ = CommonFolder(root_, found->via);
}

void TaskInputs::AssignTo(v1::PlannedTask& task) const {
  task.set_root(root_);
  for (const std::string& path : paths_) task.add_inputs(*PathBelow(root_, path));
  task.set_subject(PathBelow(root_, subject_).value_or(""));
}

void AddToFileSet(v1::PlannedTask& task, const std::string& name, const std::string& folder) {
  task.mutable_file_set()->set_name(name);
  task.mutable_file_set()->set_folder(folder);
}

}  // namespace kiln
