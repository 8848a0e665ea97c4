// What ties a job of a batch to the `kiln run` that started it.
#pragma once

#include "kiln/internal/batch.pb.h"
#include "service/process/child.h"

namespace kiln {

// For the batch. The job will write an internal::Delivered to the descriptor `report`.
void LinkToBatch(Child::Options& job, int report);

// For any job command, at its start. If it is a batch's, it is interrupted once the batch has ended.
void FollowBatch();
// Does nothing outside a batch.
void TellBatch(const internal::Delivered& delivered);

}  // namespace kiln
