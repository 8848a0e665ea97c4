#include "service/process/channel.h"

#include <google/protobuf/message_lite.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace kiln {
namespace {

using Length = uint32_t;

bool WouldBlock(ssize_t count) { return count < 0 && (errno == EAGAIN || errno == EINTR); }

}  // namespace

absl::StatusOr<std::pair<Descriptor, Descriptor>> NewSocketPair(int type) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return FileError(errno, "create", "a socket pair");
  }
  return std::pair(Descriptor(ends[0]), Descriptor(ends[1]));
}

void Channel::WaitFor(short event) const {  // NOLINT(google-runtime-int)
  pollfd watched{socket_.get(), event};
  poll(&watched, 1, -1);
}

bool Channel::Send(const google::protobuf::MessageLite& message) {
  Enqueue(message);
  while (SendSome()) {
    if (!has_unsent()) return true;
    WaitFor(POLLOUT);
  }
  return false;
}

bool Channel::Receive(google::protobuf::MessageLite& message) {
  while (!Take(message)) {
    WaitFor(POLLIN);
    if (!ReceiveSome()) return false;
  }
  return true;
}

void Channel::Enqueue(const google::protobuf::MessageLite& message) {
  const auto length = static_cast<Length>(message.ByteSizeLong());
  unsent_.append(reinterpret_cast<const char*>(&length), sizeof(length));
  message.AppendToString(&unsent_);
}

bool Channel::SendSome() {
  if (unsent_.empty()) return true;
  const ssize_t count = send(socket_.get(), unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count > 0) unsent_.erase(0, count);
  return count > 0 || WouldBlock(count);
}

bool Channel::ReceiveSome() {
  std::array<char, 65536> buffer;  // NOLINT(*-member-init): recv fills it.
  const ssize_t count = recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (count > 0) received_.append(buffer.data(), count);
  return count > 0 || WouldBlock(count);
}

bool Channel::Take(google::protobuf::MessageLite& message) {
  Length length = 0;
  if (received_.size() < sizeof(length)) return false;
  std::memcpy(&length, received_.data(), sizeof(length));
  if (received_.size() - sizeof(length) < length) return false;
  if (!message.ParseFromArray(received_.data() + sizeof(length), static_cast<int>(length))) message.Clear();
  received_.erase(0, sizeof(length) + length);
  return true;
}

}  // namespace kiln
