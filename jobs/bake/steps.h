// The steps of a bake job.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/kit/job.h"
#include "kiln/v1/bake.pb.h"
#include "render/bake/sprite_set.h"
#include "render/geometry/surface.h"

namespace kiln::bake {

// Plans a task for each sprite, which reads that sprite's files and no others.
absl::Status PlanBake(const v1::BakeJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

// Reports an error against the model if the name cannot be that of a sprite's folder.
void CheckSpriteName(const std::string& name, const std::string& model, Problems& problems);

// Warns if the surface seems to be in other units or, if it `stands_still`, far from its origin or below it.
void WarnOfPlacement(const Surface& surface, const glm::dmat4& placement, bool stands_still,
                     const std::string& file, Problems& problems);

// Returns the likeliest reason why a surface covered no texel.
std::string WhyInvisible(const Surface& surface);

// Writes a task's sprites, with their previews and their atlas. There is one sprite if there are no clips.
// `palette` is empty for the smooth style. Returns OutOfRange if the atlas would be too large.
absl::Status WriteSprites(const v1::BakeTask& task, std::span<const SetMember> sprites,
                          std::span<const ClipSteps> clips, const std::vector<Rgba>& palette,
                          const ProgressCallback& on_progress, OutputTree& outputs);

// Returns the path of the file that --aseprite writes for a sprite.
inline std::string AsepritePathOf(const std::string& name) { return name + '/' + name + ".aseprite"; }

// Writes the contact sheet, from the thumbnails that the sprites' tasks handed over.
absl::Status WriteContactSheet(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                               OutputTree& outputs);

// Returns the validators of sprites, clips.json and bake.json.
std::vector<Validator> Validators();

}  // namespace kiln::bake
