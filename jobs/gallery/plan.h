#pragma once

#include "jobs/kit/effect_tasks.h"
#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {

// Plans a task for each page, or for each effect that is baked, which holds only what that shows.
absl::Status PlanJob(const v1::GalleryJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

}  // namespace kiln::gallery
