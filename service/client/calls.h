// How a Connection makes any call: with a deadline and its token, at the first daemon that answers.
#pragma once

#include <grpcpp/client_context.h>

#include <atomic>
#include <deque>
#include <stop_token>

#include "kiln/v1/admin.grpc.pb.h"
#include "kiln/v1/blobs.grpc.pb.h"
#include "kiln/v1/jobs.grpc.pb.h"
#include "kiln/v1/workers.grpc.pb.h"
#include "service/client/connection_options.h"
#include "service/grpc_status.h"

namespace kiln {

// One daemon's.
struct Stubs {
  explicit Stubs(const std::shared_ptr<grpc::ChannelInterface>& channel)
      : jobs(channel), blobs(channel), workers(channel), admin(channel) {}

  v1::Jobs::Stub jobs;
  v1::Blobs::Stub blobs;
  v1::Workers::Stub workers;
  v1::Admin::Stub admin;
};

// A daemon that is shutting down cancels its calls, which another may answer.
inline absl::Status StoppedIfCancelled(const absl::Status& status) {
  return absl::IsCancelled(status) ? absl::UnavailableError("it stopped") : status;
}

class Calls {
 public:
  using Attempt = std::function<absl::Status(Stubs&, grpc::ClientContext&)>;

  Calls(ConnectionOptions options, std::chrono::seconds patience);

  // Repeats `attempt`, with a fresh context each time: at every daemon, and then for as long as an outage is
  // within our patience.
  absl::Status Retry(std::chrono::seconds deadline, const Attempt& attempt);

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(
      Stub Stubs::*stub, grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
      const Request& request, std::chrono::seconds deadline = std::chrono::seconds(120),
      const std::stop_token& stop = {}) {
    Response response;
    KILN_RETURN_IF_ERROR(Retry(deadline, [&](Stubs& stubs, grpc::ClientContext& context) {
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      const absl::Status status = FromGrpc((stubs.*stub.*method)(&context, request, &response));
      return stop.stop_requested() ? status : StoppedIfCancelled(status);
    }));
    return response;
  }

  // For a stream, each of whose messages shows that the outage is over.
  void NoteAnswer() { ++answers_; }
  // That of the daemon in use.
  const std::string& address() const { return options_.addresses[current_]; }

 private:
  absl::Status Unreachable(const std::string& cause) const;

  const ConnectionOptions options_;
  const std::chrono::seconds patience_;
  std::deque<Stubs> daemons_;
  std::atomic<size_t> current_ = 0;
  std::atomic<uint64_t> answers_ = 0;
};

}  // namespace kiln
