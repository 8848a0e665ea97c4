#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "base/files.h"
#include "base/non_copyable.h"
#include "service/process/address.h"

namespace kiln {

// Accepts a port's connections. gRPC's own listener stops for good once it runs out of descriptors. This one
// turns clients away before they take the descriptors that the stores need, and resumes when some are free.
class Listener : NonCopyable {
 public:
  // Receives each new connection as a non-blocking socket.
  using OnConnection = std::function<void(Descriptor)>;

  // Binds each of the host's addresses. Refuses clients once `descriptor_share` of descriptors are in use.
  static absl::StatusOr<std::unique_ptr<Listener>> Bind(const Address& address, double descriptor_share);

  // `on_connection` is called on the listener's own thread, for as long as the listener lives.
  void Start(OnConnection on_connection);

  // Returns the address, with the port that was really taken.
  const Address& address() const { return address_; }
  // Returns whether a client that connected now would be let in.
  bool is_accepting() const { return is_accepting_; }

 private:
  Listener(Address address, int descriptor_ceiling)
      : address_(std::move(address)), descriptor_ceiling_(descriptor_ceiling) {}

  void Serve(const OnConnection& on_connection, const std::stop_token& stop);
  // The system gives out the lowest free number, so a descriptor's number tells how many are in use.
  bool IsBelowCeiling(const Descriptor& fresh) const {
    return fresh.is_open() && fresh.get() < descriptor_ceiling_;
  }

  Address address_;
  const int descriptor_ceiling_;
  std::vector<Descriptor> sockets_;
  std::atomic<bool> is_accepting_ = false;
  std::jthread thread_;
};

}  // namespace kiln
