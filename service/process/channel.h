#pragma once

#include <string>
#include <utility>

#include "base/files.h"

namespace google::protobuf {
class MessageLite;
}

namespace kiln {

// Makes two connected Unix sockets of a `type` such as SOCK_STREAM.
absl::StatusOr<std::pair<Descriptor, Descriptor>> NewSocketPair(int type);

// Length-prefixed messages over one end of a stream pair. One thread may send while another receives.
class Channel {
 public:
  // The descriptor on which a job process finds its end.
  static constexpr int kChildDescriptor = 3;

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // Blocks until the message is written. Returns false if the other end is gone.
  bool Send(const google::protobuf::MessageLite& message);
  // Blocks until a message comes. Returns false if the other end is gone.
  bool Receive(google::protobuf::MessageLite& message);

  // The remaining methods never block, so that a stuck peer cannot hold up a caller that polls descriptor().
  void Enqueue(const google::protobuf::MessageLite& message);
  bool has_unsent() const { return !unsent_.empty(); }
  // These move what bytes they can, and return false if the other end is gone.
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
