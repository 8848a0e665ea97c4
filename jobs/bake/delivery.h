// The files of a bake, and where they go.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/kit/job.h"
#include "kiln/v1/bake.pb.h"
#include "render/bake/sprite_set.h"

namespace kiln::bake {

inline constexpr int kMaxSteps = 5000;

struct ClipSteps {
  std::string name;
  bool loops = false;
  double step_seconds = 0;
  // The clip's run of the task's sprites.
  size_t first = 0;
  size_t count = 0;
};

// Adds an error, at the model, if the name cannot be that of a sprite's folder.
void CheckSpriteName(const std::string& name, const std::string& model, Problems& problems);

// With no clips, there is one sprite. OutOfRange if an atlas would be too large.
absl::Status Deliver(const v1::BakeTask& task, std::span<const SetMember> sprites,
                     std::span<const ClipSteps> clips, const ProgressCallback& on_progress,
                     OutputTree& outputs);

// From the thumbnails that the sprites' tasks handed over.
absl::Status DeliverContactSheet(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                                 OutputTree& outputs);

}  // namespace kiln::bake
