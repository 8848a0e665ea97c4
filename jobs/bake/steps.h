// The steps of a bake job.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/tree_path.h"
#include "jobs/bake/settings.h"
#include "jobs/kit/job.h"
#include "kiln/v1/bake.pb.h"
#include "render/bake/sprite_set.h"
#include "render/geometry/surface.h"

namespace kiln::bake {

// Returns the sprites that the job's flags or manifest ask for.
std::vector<SpriteRequest> RequestsOf(const v1::BakeJob& job, const InputTree& inputs, Problems& problems);

// Reports the sprites that would share a folder.
void CheckNames(const std::vector<SpriteRequest>& requests, Problems& problems);

// Keeps only the sprites that --only picks, and reports each pattern that picks none.
void Select(const v1::BakeJob& job, std::vector<SpriteRequest>& requests, Problems& problems);

// Plans a task for each sprite, and each of its layers and skins, which reads only the files that it needs.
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

// Returns the folder that a task's sprite, layer or skin is written to.
inline std::string OutputFolderOf(const v1::BakeTask& task) {
  return JoinPath(task.name(), FolderOfPiece(task.skin().name(), task.layer().name()));
}

// Returns the path of the file that --aseprite writes for a task.
inline std::string AsepritePathOf(const v1::BakeTask& task) {
  const std::string folder = OutputFolderOf(task);
  return JoinPath(folder, FileNameOf(folder)) + ".aseprite";
}

// Returns an outfit's name on the contact sheet, which is also that of its thumbnail.
inline std::string CaptionOfOutfit(const std::string& sprite, const std::string& outfit) {
  return sprite + ": " + outfit;
}

// Marks the texels of a layer's steps that the body, whose files are among the inputs, is in front of.
absl::Status CutOutBody(const InputTree& inputs, std::span<SetMember> layer, Context& context);

// Hands SumUp what it needs of a layer or a skin.
absl::Status HandOverPiece(const v1::BakeTask& task, std::span<const SetMember> sprites, OutputTree& outputs);

// Checks that each of a sprite's tints covers something, and writes its layers.json and outfits.png.
absl::Status SumUp(const v1::BakeTask& task, const InputTree& inputs, Context& context, OutputTree& outputs);

// Writes the contact sheet, from the thumbnails that the sprites' tasks handed over.
absl::Status WriteContactSheet(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                               OutputTree& outputs);

// Returns the validators of sprites, clips.json, layers.json and bake.json.
std::vector<Validator> Validators();

}  // namespace kiln::bake
