// The gRPC services of protos/kiln/v1, as thin layers over the queue and the blob store.
#pragma once

#include <memory>
#include <span>

#include "jobs/command.h"
#include "service/daemon/roster.h"
#include "service/daemon/waiting_room.h"
#include "service/queue/queue.h"

namespace grpc {
class Service;
}

namespace kiln {

// What the services share. All of it outlives them.
struct DaemonParts {
  // FailedPrecondition if a file's content has not been uploaded.
  absl::Status CheckUploaded(const google::protobuf::RepeatedPtrField<v1::File>& files) const;

  Queue& queue;
  BlobStore& blobs;
  Roster& roster;
  WaitingRoom& waiting_room;
  std::span<const JobKind> kinds;
};

std::unique_ptr<grpc::Service> NewJobsService(const DaemonParts& parts);
std::unique_ptr<grpc::Service> NewBlobsService(const DaemonParts& parts);
std::unique_ptr<grpc::Service> NewWorkersService(const DaemonParts& parts);

}  // namespace kiln
