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
  // The bounds of its rest pose, with the nodes that it leaves to layers but without attachments.
  Box bounds;
};

// A clip to bake.
struct Take {
  Clip clip;
  // All that the settings say of it. The rate is always set.
  v1::ClipSettings settings;
  // The index of the model to draw, which is a copy of the first if the clip has materials of its own.
  int model = 0;
  // A seam that is slight on the rig that it was made for may be wider on another.
  bool loops_on_donor = false;
};

struct Subject {
  // A body and its layers play their clips on this one model, so that they move alike. Its nodes are the
  // first of the model that is drawn.
  const Model& Rig() const { return rig ? *rig : models.front(); }

  // What is drawn. The task's own models come first, in the order in which it lists them.
  std::vector<Model> models;
  std::vector<Figure> figures;
  std::vector<Take> takes;
  // The body with all its own nodes, if that is not what is drawn.
  std::optional<Model> rig;
  // For a layer's task, what the body's task draws.
  std::optional<Model> body;

  // These are nodes of the model that is drawn.
  std::vector<int> sockets;
  std::vector<int> hit_boxes;
  // If there are hit boxes, that model with their meshes shown.
  std::optional<Model> measured;
  // The hit boxes whose nodes only that model shows.
  std::vector<int> undrawn_boxes;
};

// Returns nothing if `problems` has an error afterwards.
std::optional<Subject> LoadSubject(const v1::BakeTask& task, const InputTree& inputs, PictureCache& pictures,
                                   Problems& problems);

}  // namespace kiln::bake
