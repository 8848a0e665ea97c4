#pragma once

#include <vector>

#include "formats/problems.h"
#include "jobs/bake/subject.h"
#include "render/bake/sprite_set.h"
#include "render/geometry/animation.h"

namespace kiln::bake {

// The poses that a task bakes, by number: the steps of its clips or, if it has none, its figures at rest.
class Poses {
 public:
  // Reports timing that a clip cannot have, and too many steps. The task and the subject must outlive it.
  Poses(const v1::BakeTask& task, const Subject& subject, Problems& problems);

  int count() const { return static_cast<int>(steps_.empty() ? subject_.figures.size() : steps_.size()); }
  // Returns the clips, with their root motion at the scale of `placement`.
  std::vector<ClipSteps> Clips(const glm::dmat4& placement) const;

  Surface Get(int index) const;
  // Returns the body that a layer is worn on.
  Surface BodyAt(int index) const;
  // Returns the body with all its own nodes, which is what a canvas must hold.
  Surface WholeAt(int index) const;
  // Gives a sprite its sockets and hit boxes.
  void Measure(int index, const BakeOptions& options, Sprite& sprite) const;

 private:
  struct Step {
    size_t take;
    double time;
    // The time of the step that follows, or of the end.
    double next_time;
  };

  // The numbers by which the pixel style tells the bones apart, for the body's nodes and for those drawn.
  struct Bones {
    std::vector<int> of_body;
    std::vector<int> drawn;
  };

  void AddTake(size_t index, const std::string& file, Problems& problems);
  Bones BonesOf(const Model& model, std::span<const Clip> clips) const;
  // `model` starts with the rig's nodes. Any others are at rest.
  Pose PoseOf(const Model& model, int index) const;
  size_t SourceOf(int index) const {
    return steps_.empty() ? subject_.figures[index].model : steps_[index].take;
  }

  const v1::BakeSettings& settings_;
  const Subject& subject_;
  std::vector<Player> players_;
  std::vector<ClipSteps> clips_;
  std::vector<Step> steps_;
  // For each take or, if there are none, each model.
  std::vector<Bones> bones_;
};

}  // namespace kiln::bake
