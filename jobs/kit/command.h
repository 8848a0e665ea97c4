// The light half of a job kind: what a client and the daemon know of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/non_copyable.h"
#include "base/status.h"

namespace google::protobuf {
class Message;
}

namespace kiln {

class InputList;
class InputTree;
class Problems;

// A command-line argument, described without the parser's heavy header.
struct Flag {
  // "--frames", "-o,--out", or a bare word such as "MODEL" for a required positional argument, or "[MODEL]"
  // for one that may be left out.
  std::string names;
  // What stands for the value in the help, such as "N".
  std::string value_name;
  std::string help;
  // Filled in by parsing. A bool is a switch, a pair takes two values, and a vector may be given many times.
  std::variant<bool*, int*, std::string*, std::optional<std::string>*, std::optional<int>*,
               std::optional<int64_t>*, std::optional<double>*, std::optional<std::pair<double, double>>*,
               std::vector<std::string>*>
      target;
};

// Sends part of a job's output somewhere other than the folder that -o names.
struct Detour {
  // A folder of the output tree, or "" for all of it.
  std::string from;
  // A folder on this machine.
  std::string to;
};

// To the folder of `file`.
inline Detour DetourToFile(std::string from, const std::string& file) {
  const size_t slash = file.rfind('/');
  return {std::move(from), slash == std::string::npos ? "." : file.substr(0, slash == 0 ? 1 : slash)};
}

// Something that a job will write, as its client can tell before the job runs.
struct ExpectedOutput {
  enum Kind {
    kFile,
    // Its name holds a %d.
    kSequence,
    // A folder for the job alone, which may hold none of its inputs.
    kFolder,
  };

  // Within the output tree.
  std::string path;
  Kind kind = kFile;
  // If not empty, a file there may be replaced only if this text is in its header. Editors drop such marks.
  std::string mark;
};

// Turns one command line into a job. The methods are first called in this order.
class JobCommand : NonCopyable {
 public:
  virtual ~JobCommand() = default;

  // If "-o,--out" is among them, it replaces the usual flag, and Detours says where the files go.
  virtual std::vector<Flag> Flags() = 0;
  // The first that holds a file takes it. With any, -o may be left out.
  virtual std::vector<Detour> Detours() const { return {}; }
  // Adds every file that the job may read. Each is uploaded, so add no others. An error means wrong usage.
  virtual absl::Status ListInputs(InputList& inputs) = 0;
  virtual std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const = 0;
  // Lets a job that would replace one of its inputs be refused before any work. Delivery checks every file
  // again, so one may be left out if only the job can name it.
  virtual std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& /*spec*/) const {
    return {};
  }
  // If the command line only asks a question, the text to print. No job is then run.
  virtual std::optional<std::string> Answer(const google::protobuf::Message& /*spec*/,
                                            const InputTree& /*inputs*/, Problems& /*problems*/) const {
    return std::nullopt;
  }
  // What the job is about, for lists.
  virtual std::string Title() const = 0;
  // How many job processes would repay their start-up in a local run.
  virtual int UsefulProcesses() const { return 1; }
};

struct JobKind {
  // Also its command.
  std::string name;
  std::string summary;
  std::string example;
  // An instance of its job's message.
  const google::protobuf::Message* spec;
  // Checks what can be checked without reading a file.
  absl::Status (*validate)(const google::protobuf::Message& spec);
  std::unique_ptr<JobCommand> (*new_command)();
  // If not, its command needs no output folder.
  bool writes_files = true;
  // If not, its arguments are keys, which a batch does not match against files.
  bool takes_paths = true;
  // If set, a local run starts its job process while it lists the inputs, which takes about as long.
  bool lists_many_files = false;
  // If not empty, what stands in for -o.
  std::string default_folder;
  // For `kiln check`: adds the other files that checking this one takes, if it is of one of the kind's
  // formats.
  void (*add_companions)(const std::string& file, InputList& inputs) = nullptr;
};

// Each kind defines `JobKind Kind()` in a namespace of its own name.
const std::vector<JobKind>& AllKinds();

}  // namespace kiln
