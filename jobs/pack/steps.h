// The steps of a pack job. Each record of pictures has its own task, so that an edit redoes only one. A last
// task binds them into the packed file.
#pragma once

#include "formats/artpack/opened_pack.h"
#include "jobs/kit/job.h"
#include "kiln/v1/pack.pb.h"

namespace kiln::pack {

// The file that each task of pictures writes.
inline constexpr const char* kRecordFile = "record";

absl::Status PlanPack(const v1::PackJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

// Reports an error if a pack's folder is too large for one packed file. The pack must have opened.
void CheckPackedSize(const art::OpenedPack& pack, Problems& problems);

// Writes the packed file, compares it with its folder, or lists it, as the job's mode says.
absl::Status Bind(const v1::PackTask::Binding& binding, const InputTree& inputs, Context& context,
                  OutputTree& outputs);

}  // namespace kiln::pack
