// The daemon's background loops. Each runs until it is stopped.
#pragma once

#include <stop_token>

#include "service/daemon/local_workers.h"
#include "service/daemon/metrics.h"
#include "service/daemon/services.h"
#include "service/daemon/storage.h"
#include "service/store/blob_ledger.h"

namespace kiln {

// Keeps the queue, the cached tokens and the local workers in order, five times a second.
void RunMaintenance(const DaemonParts& parts, LocalWorkers& workers, const std::stop_token& stop);

// Deletes old jobs and files.
void RunCollector(BlobLedger& ledger, const StoreClaim& claim, const Retention& retention, Metrics& metrics,
                  const std::stop_token& stop);

}  // namespace kiln
