#include "service/process/input_broker.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>

namespace kiln {
namespace {

// An answer carries a descriptor, or else its text says why not.
class Packet {
 public:
  explicit Packet(std::string& text) : content_{text.data(), text.size()} {
    header_.msg_iov = &content_;
    header_.msg_iovlen = 1;
  }

  void MakeRoomForDescriptor() {
    header_.msg_control = control_.data();
    header_.msg_controllen = control_.size();
  }

  void Attach(int descriptor) {
    MakeRoomForDescriptor();
    cmsghdr* rights = CMSG_FIRSTHDR(&header_);
    *rights = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof(int));
  }

  Descriptor Detach() {
    int descriptor = -1;
    if (cmsghdr* rights = CMSG_FIRSTHDR(&header_)) std::memcpy(&descriptor, CMSG_DATA(rights), sizeof(int));
    return Descriptor(descriptor);
  }

  msghdr* header() { return &header_; }

 private:
  iovec content_;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
  msghdr header_{};
};

}  // namespace

void InputBroker::Serve(const InputLocations& locations) const {
  std::string digest(64, '\0');
  if (recv(socket_.get(), digest.data(), digest.size(), MSG_DONTWAIT) <= 0) return;
  const auto location = locations.find(digest);
  const absl::StatusOr<Descriptor> file = location != locations.end()
                                              ? OpenToRead(location->second)
                                              : absl::NotFoundError("the task has no such input");
  std::string text = file.ok() ? "ok" : MessageOf(file.status());
  Packet answer(text);
  if (file.ok()) answer.Attach(file->get());
  sendmsg(socket_.get(), answer.header(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

absl::StatusOr<Descriptor> RequestInput(const std::string& sha256) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::string text(4096, '\0');
  Packet answer(text);
  answer.MakeRoomForDescriptor();
  constexpr int kSocket = InputBroker::kChildDescriptor;
  const bool is_sent = TEMP_FAILURE_RETRY(send(kSocket, sha256.data(), sha256.size(), MSG_NOSIGNAL)) > 0;
  const ssize_t size = is_sent ? TEMP_FAILURE_RETRY(recvmsg(kSocket, answer.header(), MSG_CMSG_CLOEXEC)) : 0;
  if (size <= 0) return absl::InternalError("the job process has lost its parent");
  Descriptor file = answer.Detach();
  if (file.is_open()) return file;
  return absl::InternalError(text.substr(0, size));
}

}  // namespace kiln
