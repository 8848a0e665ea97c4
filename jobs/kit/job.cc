#include "jobs/kit/job.h"

#include "base/tree_path.h"
#include "jobs/kit/handover.h"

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

std::string TaskInputs::FromRoot(const std::string& path) const {
  return PathBelow(root_, path).value_or(path);
}

void TaskInputs::AssignTo(v1::PlannedTask& task) const {
  task.set_root(root_);
  for (const std::string& path : paths_) task.add_inputs(FromRoot(path));
  task.set_subject(PathBelow(root_, subject_).value_or(""));
}

v1::PlannedTask& AddTask(const std::string& name, const google::protobuf::Message& spec, v1::Plan& plan) {
  v1::PlannedTask& task = *plan.add_tasks();
  task.set_name(name);
  task.mutable_spec()->PackFrom(spec);
  return task;
}

void AssignInputs(const std::vector<std::string>& files, const InputTree& inputs, v1::PlannedTask& task) {
  for (const std::string& file : std::set(files.begin(), files.end())) {
    if (inputs.Contains(file)) task.add_inputs(file);
  }
}

void AddHandover(int giver, v1::PlannedTask& task, const std::string& folder) {
  v1::Dependency& dependency = *task.add_dependencies();
  dependency.set_task(giver);
  dependency.set_folder(folder);
  dependency.set_from_folder(std::string(kHandoverFolder));
}

void AddToFileSet(v1::PlannedTask& task, const std::string& name, const std::string& folder) {
  task.mutable_file_set()->set_name(name);
  task.mutable_file_set()->set_folder(folder);
}

std::string Peek(const std::string& path, const InputTree& inputs) {
  Problems ignored;
  return inputs.Read(path, ignored).value_or("");
}

}  // namespace kiln
