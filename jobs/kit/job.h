// The heavy half of a job kind: how it plans and runs tasks. Only the job process links it.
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
#include "formats/document/json.h"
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
  // Returns a callback that reports its own 0 to 1 as this part of the task, for code that knows no Context.
  ProgressCallback Progress(double from = 0, double to = 1) {
    return [=, this](double done) { return Advance(from + (to - from) * done); };
  }
  // Offers a JPEG of what is being drawn. `encode` is called only when someone may want to see another.
  virtual void OfferPreview(const std::function<std::string()>& /*encode*/) {}
  virtual void Log(std::string_view line) = 0;
  // Adds a line to the job's report, which its command prints on standard output.
  virtual void Print(std::string_view line) = 0;
  // Adds to a figure of the job's `stats`.
  virtual void Count(const std::string& name, double amount) = 0;
  virtual Problems& problems() = 0;
  // Reports an error in the input. It returns OK, as a task does when the machine is not at fault.
  absl::Status Refuse(ProblemCode code, const Place& place, const std::string& message) {
    problems().Error(code, place, message);
    return absl::OkStatus();
  }
  // Returns how many threads the task may use, as ParallelFor does. The output must not depend on it.
  virtual int threads() const = 0;
  // Returns the device that the job asked for, and makes it current on the calling thread.
  virtual absl::StatusOr<gl::Device*> OpenDevice() = 0;
};

struct RunnerTraits {
  // Whether the kind's tasks need a device. If so, it is opened as soon as a job has been planned.
  bool draws = false;
  // The checks of the formats that the kind owns.
  std::vector<Validator> validators;
};

// Plans the jobs of one kind and runs their tasks. Both steps report bad input by adding errors to the
// context's problems and returning OK. An error status means that the machine failed, and the task is retried
// in a fresh process. A process runs many tasks, so it may keep caches, but none that could change an output.
class JobRunner : NonCopyable {
 public:
  explicit JobRunner(RunnerTraits traits) : traits_(std::move(traits)) {}
  virtual ~JobRunner() = default;

  bool Draws() const { return traits_.draws; }
  const std::vector<Validator>& validators() const { return traits_.validators; }

  virtual bool Handles(const v1::Task& task) const = 0;
  virtual absl::Status Execute(const v1::Task& task, const InputTree& inputs, Context& context,
                               v1::Plan& plan, OutputTree& outputs) = 0;

 private:
  RunnerTraits traits_;
};

// A runner whose jobs are `JobSpec` messages and whose tasks are `TaskSpec` messages.
template <typename JobSpec, typename TaskSpec>
class TypedRunner : public JobRunner {
 public:
  using PlanFunction = absl::Status (*)(const JobSpec&, const InputTree&, Context&, v1::Plan&);
  using RunFunction = absl::Status (*)(const TaskSpec&, const InputTree&, Context&, OutputTree&);

  TypedRunner(PlanFunction plan, RunFunction run, RunnerTraits traits)
      : JobRunner(std::move(traits)), plan_(plan), run_(run) {}

  bool Handles(const v1::Task& task) const final {
    return task.planning() ? task.spec().Is<JobSpec>() : task.spec().Is<TaskSpec>();
  }

  absl::Status Execute(const v1::Task& task, const InputTree& inputs, Context& context, v1::Plan& plan,
                       OutputTree& outputs) final {
    if (JobSpec spec; task.planning() && task.spec().UnpackTo(&spec))
      return plan_(spec, inputs, context, plan);
    if (TaskSpec spec; task.spec().UnpackTo(&spec)) return run_(spec, inputs, context, outputs);
    return absl::InternalError("the task's spec is damaged");
  }

 private:
  PlanFunction plan_;
  RunFunction run_;
};

template <typename JobSpec, typename TaskSpec>
std::unique_ptr<JobRunner> RunnerOf(
    absl::Status (*plan)(const JobSpec&, const InputTree&, Context&, v1::Plan&),
    absl::Status (*run)(const TaskSpec&, const InputTree&, Context&, OutputTree&), RunnerTraits traits = {}) {
  return std::make_unique<TypedRunner<JobSpec, TaskSpec>>(plan, run, std::move(traits));
}

// Gathers the files that one task reads, and roots the task at the deepest folder that holds them all.
class TaskInputs {
 public:
  explicit TaskInputs(const InputTree& tree) : tree_(&tree) {}

  // The first file to be added is the task's subject.
  void Add(const std::string& path);
  // Adds the file that a reference in `from` means. If there is none, the task will report that.
  void AddReference(const std::string& from, std::string_view reference);

  // Returns an added file's path from the root, as the task's spec must name it. Add every file first.
  std::string FromRoot(const std::string& path) const;
  // Gives the task its root, its inputs and its subject.
  void AssignTo(v1::PlannedTask& task) const;

 private:
  const InputTree* tree_;
  std::set<std::string> paths_;
  std::string subject_;
  std::string root_;
};

v1::PlannedTask& AddTask(const std::string& name, const google::protobuf::Message& spec, v1::Plan& plan);

// Gives the task those of the files that exist, by their paths in the job's tree.
void AssignInputs(const std::vector<std::string>& files, const InputTree& inputs, v1::PlannedTask& task);

// Makes `task` wait for the plan's task number `giver`, and see the files of its kHandoverFolder in `folder`.
void AddHandover(int giver, v1::PlannedTask& task, const std::string& folder = "");

// Puts the task's files below `folder` in a set. Delivering the whole set removes files it no longer has.
void AddToFileSet(v1::PlannedTask& task, const std::string& name, const std::string& folder = "");

// Returns `done` over `total`, for reporting progress.
inline double Fraction(size_t done, size_t total) {
  return static_cast<double>(done) / static_cast<double>(total);
}

// Returns a file's content, or "" if it cannot be read. That is left for whatever needs the file to report.
std::string Peek(const std::string& path, const InputTree& inputs);

// Each kind defines `std::unique_ptr<JobRunner> NewRunner()` in a namespace of its own name.
using JobRunners = std::vector<std::unique_ptr<JobRunner>>;
JobRunners AllRunners();

const std::vector<Validator>& AllValidators();

struct Claim {
  // This is null if the file is of no known format.
  const Validator* validator = nullptr;
  // The files that the validator claims along with it.
  std::vector<std::string> files;
};

// Finds the validator that recognises the file's format.
Claim FindClaim(const std::string& path, const InputTree& inputs);

}  // namespace kiln
