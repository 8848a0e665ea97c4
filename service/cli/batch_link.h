// Connects a job's process to the `kiln run` that started it.
#pragma once

#include "kiln/internal/batch.pb.h"
#include "service/process/child.h"

namespace kiln {

// Prepares a job's process, which will then write an internal::Delivered to the descriptor `report`.
void LinkToBatch(Child::Options& job, int report);

// If a batch started this process, has it interrupted when that batch ends. Call it as a job command starts.
void StopWithBatch();
// Tells the batch what this job delivered. It does nothing outside a batch.
void ReportToBatch(const internal::Delivered& delivered);

}  // namespace kiln
