// A job process cannot open its inputs. It asks its parent for each by digest, and is passed a descriptor. It
// can thus read only the inputs of the task in hand, although it serves many tasks in one sandbox.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "base/files.h"

namespace kiln {

// Where each input's content lies on this machine, by digest.
using InputLocations = std::map<std::string, Path>;

// The parent's end, which opens files for the job process.
class InputBroker {
 public:
  // The descriptor on which a job process finds its end.
  static constexpr int kChildDescriptor = 4;

  // `socket` is one end of a SOCK_SEQPACKET pair.
  explicit InputBroker(Descriptor socket) : socket_(std::move(socket)) {}

  // Answers a request, if one is waiting. It never blocks.
  void Serve(const InputLocations& locations) const;
  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

// Asks the parent to open an input. The job process may call it from any thread.
absl::StatusOr<Descriptor> RequestInput(const std::string& sha256);

}  // namespace kiln
