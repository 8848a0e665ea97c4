// What both ends of a gRPC connection must agree on.
#pragma once

#include <grpcpp/support/status.h>

#include "base/status.h"

namespace kiln {

// This leaves room for a job's list of files. Replies to clients are paged to fit gRPC's default of 4 MiB.
inline constexpr int kMaxMessageBytes = 128 << 20;

// The two libraries number their codes alike.
inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status)};
}

}  // namespace kiln
