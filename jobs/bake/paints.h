// Chooses the colours of the pixel style: for one sprite, and for a whole job.
#pragma once

#include <memory>

#include "jobs/bake/subject.h"
#include "jobs/kit/job.h"
#include "render/pixel/style.h"

namespace kiln::bake {

// Returns a colour as a task's spec has it.
inline uint32_t Packed(Rgba color) { return color.r << 16 | color.g << 8 | color.b; }

// Returns null for the smooth style, or after an error.
std::unique_ptr<pixel::Paints> ChoosePaints(const v1::BakeTask& task, const Subject& subject,
                                            const InputTree& inputs, Problems& problems);

// Hands over the colours that a sprite would like.
absl::Status WriteWishes(const v1::BakeTask& task, const Subject& subject, OutputTree& outputs);

// Makes the job's palette from the sprites' wishes. It is both delivered and handed over.
absl::Status WriteJobPalette(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                             OutputTree& outputs);

}  // namespace kiln::bake
