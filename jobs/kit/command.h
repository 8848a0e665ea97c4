// The light half of a job kind: what a client and the daemon know of it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/non_copyable.h"
#include "base/status.h"
#include "formats/references.h"
#include "jobs/kit/options.h"
#include "jobs/kit/outputs.h"

namespace kiln {

class InputList;
class InputTree;
class Problems;

// Turns one command line into a job. A kind derives from TypedCommand.
class JobCommand : NonCopyable {
 public:
  virtual ~JobCommand() = default;

  // Returns the message that the command line is parsed into. Its paths are as they were typed.
  virtual Message& arguments() = 0;
  virtual const Message& arguments() const = 0;
  // Returns the values of the positional arguments that are paths.
  std::vector<std::string> NamedInputs() const;
  // Returns the option -o DIR, or null if the command has none.
  const OptionField* FolderOption() const;
  // Returns the value or the default of that option, or "".
  std::string OutputFolder() const;
  // Each output goes to the first redirect whose folder contains it, and otherwise to the output folder. By
  // default there is a redirect for each other option that names an output.
  virtual std::vector<OutputRedirect> Redirects() const;

  // Adds every file that the job may read. Each is uploaded, so add no others. An error means wrong usage.
  virtual absl::Status ListInputs(InputList& inputs) = 0;
  // Returns the job's spec. Call it after ListInputs.
  virtual std::unique_ptr<Message> MakeSpec(const InputList& inputs) const = 0;
  virtual std::vector<ExpectedOutput> ExpectedOutputs(const InputList& inputs) const = 0;
  // Takes the place of ListInputs and MakeSpec when the command's paths are already those of a job's tree. It
  // reads no file, since a daemon calls it.
  virtual absl::StatusOr<std::unique_ptr<Message>> SpecOfTree(const NameFilter& is_folder) = 0;
  // Does the reverse: it sets the arguments from a spec.
  virtual void Recall(const Message& spec) = 0;
  // If the command line only asks a question, returns the text to print. No job is then run.
  virtual std::optional<std::string> Answer(const Message& /*spec*/, const InputTree& /*inputs*/,
                                            Problems& /*problems*/) const {
    return std::nullopt;
  }
  // Says what the job is about, for lists. By default it names the inputs.
  virtual std::string Title() const;
  // Returns how many job processes would repay their start-up in a local run.
  virtual int UsefulProcesses() const { return 1; }
};

// Gives each input its path in the job's tree, and leaves only the name of each output file.
void MakePathsPortable(const InputList& inputs, Message& spec);

// A command whose arguments are a message such as BakeCommand, which has the spec as its field `job`.
template <typename Arguments>
class TypedCommand : public JobCommand {
 public:
  using Job = std::remove_cvref_t<decltype(Arguments().job())>;

  Message& arguments() final { return arguments_; }
  const Message& arguments() const final { return arguments_; }
  std::unique_ptr<Message> MakeSpec(const InputList& inputs) const final {
    return std::make_unique<Job>(SpecFor(inputs));
  }
  absl::StatusOr<std::unique_ptr<Message>> SpecOfTree(const NameFilter& is_folder) final {
    KILN_RETURN_IF_ERROR(Interpret(is_folder));
    auto spec = std::make_unique<Job>(job());
    ForEachInput(*spec, [](std::string& path) { path = path == "." ? "" : path; });
    FillIn(*spec);
    return std::unique_ptr<Message>(std::move(spec));
  }
  void Recall(const Message& spec) final {
    job().CopyFrom(spec);
    Restate(arguments_);
  }
  std::vector<ExpectedOutput> ExpectedOutputs(const InputList& inputs) const final {
    return OutputsOf(SpecFor(inputs));
  }

 protected:
  const Arguments& typed() const { return arguments_; }
  // Returns the job as it was typed. ListInputs may add paths of this machine to it.
  Job& job() { return *arguments_.mutable_job(); }
  const Job& job() const { return arguments_.job(); }

  // These two fill in the fields of the spec that no option sets: first those that depend on the user's disk,
  // and then the others. Its paths are already those of the job's tree.
  virtual void Complete(const InputList& /*inputs*/, Job& /*spec*/) const {}
  virtual void FillIn(Job& /*spec*/) const {}
  // For SpecOfTree: moves the arguments that lie outside the job into it, as ListInputs would.
  virtual absl::Status Interpret(const NameFilter& /*is_folder*/) { return absl::OkStatus(); }
  // For Recall: moves them out of it again.
  virtual void Restate(Arguments& /*arguments*/) const {}
  // Lists what the job will write, so that one that would replace an input is refused before any work.
  // Delivery checks every file again, so a file that only the job can name may be left out.
  virtual std::vector<ExpectedOutput> OutputsOf(const Job& /*spec*/) const { return {}; }

 private:
  Job SpecFor(const InputList& inputs) const {
    Job spec = job();
    MakePathsPortable(inputs, spec);
    Complete(inputs, spec);
    FillIn(spec);
    return spec;
  }

  Arguments arguments_;
};

struct JobKind {
  // Checks a spec's options and then the rules between them, without reading a file.
  absl::Status Validate(const Message& job) const;
  v1::Kind Describe() const;

  // The kind's name, which is also its command, such as "bake".
  std::string name;
  std::string summary;
  std::string example;
  // The default instance of the message that its jobs are.
  const Message* spec;
  std::unique_ptr<JobCommand> (*new_command)();
  absl::Status (*check_rules)(const Message& spec);
  // For `kiln check`: if `file` is of one of the kind's formats, adds the other files that checking it takes.
  void (*add_companions)(const std::string& file, InputList& inputs);
  // Turns a valid spec into one that gives a quick look at its result. It is null if the kind has no drafts.
  void (*make_draft)(Message& spec) = nullptr;
};

// Describes the kind whose command is `Command`. If that has a static CheckRules(const Job&), it refuses
// options that do not go together, in specs from the API too. With a static MakeDraft(Job&), it has drafts.
template <typename Command>
JobKind KindOf(const char* name, const char* summary, const char* example,
               void (*add_companions)(const std::string&, InputList&) = nullptr) {
  using Job = typename Command::Job;
  const auto check_rules = []([[maybe_unused]] const Message& spec) {
    if constexpr (requires { Command::CheckRules; })
      return Command::CheckRules(static_cast<const Job&>(spec));
    return absl::OkStatus();
  };
  const auto new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<Command>(); };
  JobKind kind{name, summary, example, &Job::default_instance(), new_command, check_rules, add_companions};
  if constexpr (requires { Command::MakeDraft; })
    kind.make_draft = [](Message& spec) { Command::MakeDraft(static_cast<Job&>(spec)); };
  return kind;
}

// Returns the options of a command that have help, with their fields named from its `job`.
google::protobuf::RepeatedPtrField<v1::Option> DescribeOptions(const Message& command);

// Each kind defines `JobKind Kind()` in a namespace of its own name.
const std::vector<JobKind>& AllKinds();

// Adds the other files that an added file needs, whichever kind owns its format.
inline void AddCompanionsOf(const std::string& file, InputList& inputs) {
  for (const JobKind& kind : AllKinds()) {
    if (kind.add_companions != nullptr) kind.add_companions(file, inputs);
  }
}

}  // namespace kiln
