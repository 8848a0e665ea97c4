// What both ends of a gRPC connection must agree on.
#pragma once

#include <grpcpp/support/status.h>

#include "base/status.h"

namespace kiln {

// This leaves room for a job's list of files. Whatever goes to clients is paged to fit gRPC's default of 4
// MiB.
inline constexpr int kMaxMessageBytes = 128 << 20;

// The two libraries number their codes alike.
inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status)};
}

template <typename Response>
grpc::Status Reply(absl::StatusOr<Response> result, Response* response) {
  if (!result.ok()) return ToGrpc(result.status());
  *response = *std::move(result);
  return grpc::Status::OK;
}

}  // namespace kiln
