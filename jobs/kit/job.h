// The heavy half of a job kind, which only the job process links.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/non_copyable.h"
#include "base/progress.h"
#include "base/status.h"
#include "formats/problems.h"
#include "formats/trees.h"
#include "jobs/kit/validator.h"
#include "kiln/v1/task.pb.h"

namespace kiln {

namespace gl {
class Device;
}

// What a running task may ask of its process.
class Context : NonCopyable {
 public:
  virtual ~Context() = default;

  // Reports the share of the task that is done. Call it often: a task that stays silent is taken to have
  // hung. Once the task is cancelled it returns an error, which the task should return.
  virtual absl::Status Advance(double fraction) = 0;
  // Advance, for code that knows nothing of jobs.
  ProgressCallback AsCallback() {
    return [this](double fraction) { return Advance(fraction); };
  }
  // Offers a JPEG of what is being drawn. `encode` is called only when someone may want to see another.
  virtual void OfferPreview(const std::function<std::string()>& /*encode*/) {}
  virtual void Log(std::string_view line) = 0;
  // Adds a line to the job's report, which its command prints on standard output.
  virtual void Print(std::string_view line) = 0;
  // Adds to a figure of the job's `stats`.
  virtual void Count(const std::string& name, double amount) = 0;
  virtual Problems& problems() = 0;
  // The most threads to use, which ParallelFor keeps to. It must not change the output.
  virtual int threads() const = 0;
  // The device that the job asked for, current on the calling thread.
  virtual absl::StatusOr<gl::Device*> OpenDevice() = 0;
};

// Plan and Run report bad input by adding errors to the context's problems and returning OK. An error status
// means that the machine failed, and the task is tried again in a fresh process.
//
// One runner serves all of a process's tasks. It may keep caches, but none that could change an output.
class JobRunner : NonCopyable {
 public:
  virtual ~JobRunner() = default;

  // For the formats that the kind owns.
  virtual std::vector<Validator> Validators() const { return {}; }

  // Whether its tasks need a device, which is then opened in the lull after planning.
  virtual bool Draws() const { return false; }

  virtual bool Handles(const v1::Task& task) const = 0;
  virtual absl::Status Execute(const v1::Task& task, const InputTree& inputs, Context& context,
                               v1::Plan& plan, OutputTree& outputs) = 0;
};

// A runner whose jobs are `JobSpec` messages and whose tasks are `TaskSpec` messages.
template <typename JobSpec, typename TaskSpec>
class TypedRunner : public JobRunner {
 public:
  virtual absl::Status Plan(const JobSpec& job, const InputTree& inputs, Context& context,
                            v1::Plan& plan) = 0;
  virtual absl::Status Run(const TaskSpec& task, const InputTree& inputs, Context& context,
                           OutputTree& outputs) = 0;

  bool Handles(const v1::Task& task) const final {
    return task.planning() ? task.spec().Is<JobSpec>() : task.spec().Is<TaskSpec>();
  }

  absl::Status Execute(const v1::Task& task, const InputTree& inputs, Context& context, v1::Plan& plan,
                       OutputTree& outputs) final {
    if (JobSpec spec; task.planning() && task.spec().UnpackTo(&spec)) {
      return Plan(spec, inputs, context, plan);
    }
    if (TaskSpec spec; task.spec().UnpackTo(&spec)) return Run(spec, inputs, context, outputs);
    return absl::InternalError("the task's spec is damaged");
  }
};

// Gathers the files that one task reads, for planning.
class TaskInputs {
 public:
  explicit TaskInputs(const InputTree& tree) : tree_(&tree) {}

  // The first to be added is the task's subject.
  void Add(const std::string& path);
  // One that cannot be resolved is left for the task to report.
  void AddReference(const std::string& from, std::string_view reference);

  // Gives `task` the files, rooted as deep as they allow. Its spec must name them relative to `task.root()`.
  void AssignTo(v1::PlannedTask& task) const;

 private:
  const InputTree* tree_;
  std::set<std::string> paths_;
  std::string subject_;
  std::string root_;
};

// Puts the task's files below `folder` in a set. When the set is next delivered whole, the files that it no
// longer has are removed.
void AddToFileSet(v1::PlannedTask& task, const std::string& name, const std::string& folder = "");

// Each kind defines `std::unique_ptr<JobRunner> NewRunner()` in a namespace of its own name.
using JobRunners = std::vector<std::unique_ptr<JobRunner>>;
JobRunners AllRunners();

const std::vector<Validator>& AllValidators();

struct Claim {
  // Null if the file is of no known format.
  const Validator* validator = nullptr;
  // As Validator::claim gives them.
  std::vector<std::string> files;
};

Claim FindClaim(const std::string& path, const InputTree& inputs);

}  // namespace kiln
