// Chooses a sprite's tints, and the colours of the pixel style: for one sprite, and for a whole job.
#pragma once

#include <memory>

#include "jobs/bake/subject.h"
#include "jobs/kit/job.h"
#include "render/bake/framing.h"
#include "render/pixel/style.h"

namespace kiln::bake {

// Returns a colour as a task's spec has it.
inline uint32_t Packed(Rgba color) { return color.r << 16 | color.g << 8 | color.b; }

// What one task paints with. It is empty for the smooth style.
struct SpritePaints {
  // Returns every colour that the sprite may have.
  std::vector<Rgba> Palette(const SpriteFacts& sprite) const;

  std::unique_ptr<pixel::Paints> usual;
  // For each take that shows further colours, the usual paints and those. The others' are null.
  std::vector<std::unique_ptr<pixel::Paints>> by_take;
};

SpritePaints ChoosePaints(const v1::BakeTask& task, const Subject& subject, const InputTree& inputs,
                          Problems& problems);

// Gives the options the settings' tints and their rules. The options must have their paints.
void AddTints(const v1::BakeSettings& settings, const Subject& subject, BakeOptions& options);

// Returns the colours that a task's skin gives to tints.
std::vector<SpriteTint> TintsOfSkin(const v1::Skin& skin, const pixel::Paints* paints);

// Hands over the colours that a sprite would like.
absl::Status WriteWishes(const v1::BakeTask& task, const Subject& subject, OutputTree& outputs);

// Makes the job's palette from the sprites' wishes. It is both delivered and handed over.
absl::Status WriteJobPalette(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                             OutputTree& outputs);

}  // namespace kiln::bake
