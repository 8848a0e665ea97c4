// Loads what a bake task draws: its models, with the nodes, clips and materials that its settings ask for.
#pragma once

#include <optional>
#include <vector>

#include "formats/picture/picture_cache.h"
#include "formats/trees.h"
#include "kiln/v1/bake.pb.h"
#include "render/geometry/model.h"
#include "render/geometry/surface.h"

namespace kiln::bake {

// What one variant of a sprite shows. A sprite without variants has one figure.
struct Figure {
  // The index of its model, and that of the model's scene, or kNone for the default scene.
  int model = 0;
  int scene = kNone;
  // The bounds of its rest pose, without attachments.
  Box bounds;
};

struct Subject {
  // The models are in the order in which the task lists them.
  std::vector<Model> models;
  std::vector<Figure> figures;
  // The clips to bake, which animate the first model.
  std::vector<Clip> clips;
};

// Returns nothing if `problems` has an error afterwards.
std::optional<Subject> LoadSubject(const v1::BakeTask& task, const InputTree& inputs, PictureCache& pictures,
                                   Problems& problems);

}  // namespace kiln::bake
