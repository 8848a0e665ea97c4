#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/files.h"

namespace google::protobuf {
class MessageLite;
}

namespace kiln {

// Length-prefixed messages over one end of a socket pair. One thread may send while another receives.
class Channel {
 public:
  // The descriptor on which a job process finds its end.
  static constexpr int kChildDescriptor = 3;

  static absl::StatusOr<std::pair<Descriptor, Descriptor>> NewSocketPair();
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // Blocks until the message is written. False if the other end is gone.
  bool Send(const google::protobuf::MessageLite& message);
  // Blocks until a message comes. False if the other end is gone.
  bool Receive(google::protobuf::MessageLite& message);

  // The rest never block, so that a stuck peer cannot hold up a caller that polls descriptor().
  void Enqueue(const google::protobuf::MessageLite& message);
  bool has_unsent() const { return !unsent_.empty(); }
  // Each moves what it can, and is false if the other end is gone.
  bool SendSome();
  bool ReceiveSome();
  // Takes the next message that has wholly arrived, if any.
  bool Take(google::protobuf::MessageLite& message);

  int descriptor() const { return socket_.get(); }

 private:
  void WaitFor(short event) const;  // NOLINT(google-runtime-int): poll's type.

  Descriptor socket_;
  std::string unsent_;
  std::string received_;
};

}  // namespace kiln
