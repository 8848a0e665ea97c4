// The gRPC services of protos/kiln/v1, as thin layers over the queue and the stores.
#pragma once

#include <memory>
#include <span>

#include "jobs/kit/command.h"
#include "service/daemon/gate.h"
#include "service/daemon/health.h"
#include "service/daemon/long_poll_queue.h"
#include "service/daemon/partial_uploads.h"
#include "service/queue/queue.h"

namespace grpc {
class Service;
}

namespace kiln {

// What the services share. All of it outlives them.
struct DaemonParts {
  Queue& queue;
  Store& store;
  BlobStore& blobs;
  PartialUploads& partials;
  Gate& gate;
  LongPollQueue<Poll>& watches;
  // The health of the database and the file store.
  const Health& health;
  std::span<const JobKind> kinds;
};

std::unique_ptr<grpc::Service> NewJobsService(const DaemonParts& parts);
std::unique_ptr<grpc::Service> NewBlobsService(const DaemonParts& parts);
std::unique_ptr<grpc::Service> NewWorkersService(const DaemonParts& parts);
std::unique_ptr<grpc::Service> NewAdminService(const DaemonParts& parts);

}  // namespace kiln
