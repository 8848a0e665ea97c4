// A pack is planned as a task for each record of pictures, so that an edit redoes one, and a last task that
// binds them.
#pragma once

#include "formats/artpack/opened_pack.h"
#include "jobs/kit/job.h"
#include "kiln/v1/pack.pb.h"

namespace kiln::pack {

// What a task of pictures writes.
inline constexpr const char* kRecordFile = "record";

absl::Status PlanPack(const v1::PackJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

// Refuses a folder, which has opened, if no packed file could hold it.
void CheckPackedSize(const art::OpenedPack& pack, Problems& problems);

absl::Status Bind(const v1::PackTask::Binding& binding, const InputTree& inputs, Context& context,
                  OutputTree& outputs);

}  // namespace kiln::pack
