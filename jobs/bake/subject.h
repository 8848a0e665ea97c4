// What a bake task draws: its models, read and dressed as its settings say.
#pragma once

#include <optional>
#include <vector>

#include "formats/picture/picture_cache.h"
#include "formats/trees.h"
#include "kiln/v1/bake.pb.h"
#include "render/geometry/model.h"
#include "render/geometry/surface.h"

namespace kiln::bake {

// A variant, or the one thing that a plain sprite shows.
struct Figure {
  // Indices of a model, and of one of its scenes or kNone.
  int model = 0;
  int scene = kNone;
  // Around its rest pose, without attachments.
  Box bounds;
};

struct Subject {
  // As the task lists them.
  std::vector<Model> models;
  std::vector<Figure> figures;
  // Those to bake, for the first model.
  std::vector<Clip> clips;
};

// Nothing if `problems` has an error afterwards.
std::optional<Subject> LoadSubject(const v1::BakeTask& task, const InputTree& inputs, PictureCache& pictures,
                                   Problems& problems);

}  // namespace kiln::bake
