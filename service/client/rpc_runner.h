// Makes a Connection's calls, with a deadline and its token, at the first daemon that answers.
#pragma once

#include <grpcpp/client_context.h>

#include <atomic>
#include <deque>
#include <stop_token>
#include <tuple>

#include "kiln/v1/admin.grpc.pb.h"
#include "kiln/v1/blobs.grpc.pb.h"
#include "kiln/v1/jobs.grpc.pb.h"
#include "kiln/v1/workers.grpc.pb.h"
#include "service/client/connection_options.h"
#include "service/grpc_status.h"

namespace kiln {

// The gRPC stubs for one daemon.
using Stubs = std::tuple<v1::Jobs::Stub, v1::Blobs::Stub, v1::Workers::Stub, v1::Admin::Stub>;

// Turns Cancelled into Unavailable. A daemon that is shutting down cancels its calls, and another may answer.
inline absl::Status StoppedIfCancelled(const absl::Status& status) {
  return absl::IsCancelled(status) ? absl::UnavailableError("it stopped") : status;
}

class RpcRunner {
 public:
  using Attempt = std::function<absl::Status(Stubs&, grpc::ClientContext&)>;

  RpcRunner(ConnectionOptions options, std::chrono::seconds patience);

  // Repeats `attempt` with a fresh context until a daemon answers. It tries every daemon once, and then goes
  // on until the outage has outlasted `patience`.
  // A transfer raises `progress` as it gains ground. An attempt that did so is repeated at once, and at the
  // same daemon, which has what was sent.
  absl::Status Retry(std::chrono::seconds deadline, const Attempt& attempt, const uint64_t& progress = 0);

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(
      grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*), const Request& request,
      std::chrono::seconds deadline = std::chrono::seconds(120), const std::stop_token& stop = {}) {
    Response response;
    KILN_RETURN_IF_ERROR(Retry(deadline, [&](Stubs& stubs, grpc::ClientContext& context) {
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      const absl::Status status = FromGrpc((std::get<Stub>(stubs).*method)(&context, request, &response));
      return stop.stop_requested() ? status : StoppedIfCancelled(status);
    }));
    return response;
  }

  // A stream calls this for each message that it gets, which shows that an outage is over.
  void NoteAnswer() { ++answers_; }
  // Returns the address of the daemon in use.
  const std::string& address() const { return options_.addresses[current_]; }

 private:
  absl::Status Try(size_t daemon, std::chrono::seconds deadline, const Attempt& attempt);
  absl::Status ExplainReset(const absl::Status& status, size_t daemon, int& refusals);
  absl::Status Unreachable(const std::string& cause) const;

  const ConnectionOptions options_;
  const std::chrono::seconds patience_;
  std::deque<Stubs> daemons_;
  std::atomic<size_t> current_ = 0;
  std::atomic<uint64_t> answers_ = 0;
};

}  // namespace kiln
