#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "formats/scene/scene_file.h"
#include "formats/trees.h"

namespace kiln::scene {

// The sprites that make up a figure.
struct FigureFiles {
  struct Step {
    std::string folder;
    double seconds = 1;
  };

  std::vector<Step> steps;
  bool loops = true;
};

// Looks in `folder` for a sprite or a clip. "*" is every clip in turn, and "" the first. Errors are reported
// at `place`.
std::optional<FigureFiles> FindFigure(const InputTree& inputs, const std::string& folder,
                                      const std::string& clip, const Place& place, Problems& problems);

// Reads the sprites of figures, and keeps count of their texels.
class FigureLoader {
 public:
  FigureLoader(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  // Bad input adds errors to the problems. An error status is `on_progress`'s.
  absl::StatusOr<Figure> Load(const FigureFiles& files, const Place& place,
                              const ProgressCallback& on_progress);

  // That of the first sprite, which all must share.
  Projection projection() const { return projection_.value_or(Projection()); }

 private:
  const InputTree& inputs_;
  Problems& problems_;
  std::optional<Projection> projection_;
  int64_t texels_ = 0;
};

// Reports what the scene asks of a figure that it does not have.
void CheckDemand(const Requirement& demand, const Figure& figure, Problems& problems);

// Flat tiles of one colour, with faint lines between them.
Figure PlainGround(const glm::vec3& color, const Projection& projection);

}  // namespace kiln::scene
