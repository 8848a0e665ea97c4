// Chooses a model's levels of detail, and the distances at which they take over from each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "base/status.h"
#include "jobs/lods/mesh.h"
#include "kiln/v1/lods.pb.h"
#include "render/bake/views.h"

namespace kiln::lods {

struct Level {
  size_t TriangleCount() const { return views ? 2 : surface.TriangleCount(); }

  // The end of its file's name: "lod0", "lod1" and so on, "shadow" or "views".
  std::string name;
  // It is empty for the far views.
  Surface surface;
  std::optional<ViewsLayout> views;
  bool shadows_only = false;
  // How far it may differ from the model, in metres.
  double error = 0;
  // The distances between which it is seen, in metres. The last level has no end, and the shadow's has
  // neither.
  double start = 0;
  std::optional<double> end;
};

// Returns how many pixels of the job's screen a metre covers, at a distance of one metre.
double FocalLength(const v1::LodsJob& job);

// Returns the levels in the manifest's order. `model` must have a triangle, and `job` its defaults.
absl::StatusOr<std::vector<Level>> BuildChain(const TriangleMesh& model, const v1::LodsJob& job,
                                              const ProgressCallback& on_progress);

}  // namespace kiln::lods
