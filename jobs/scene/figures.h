// Finds and loads the sprites that a scene places, and makes up what is needed to show one alone.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/progress.h"
#include "formats/scene/scene_file.h"
#include "formats/trees.h"
#include "render/bake/sprite_set.h"
#include "render/scene/scene.h"

namespace kiln::scene {

// The sprites that make up a figure.
struct FigureFiles {
  struct Step {
    // The folder of its body's sprite, and then of each layer's.
    std::vector<std::string> folders;
    double seconds = 1;
  };

  std::vector<Step> steps;
  bool loops = true;
  // The indexes that led to them.
  std::vector<std::string> indexes;
};

// Finds the sprite in `folder`, or the steps of its clip, in what it wears. The clip "*" is every clip in
// turn, and "" is the first. Returns nothing after reporting an error.
std::optional<FigureFiles> FindFigure(const InputTree& inputs, const std::string& folder,
                                      const FigureName& name, Problems& problems);

// Reads the sprites of figures, and keeps count of their texels.
class FigureLoader {
 public:
  FigureLoader(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  // Reports bad input to the problems. The only error status is one that `on_progress` returned.
  absl::StatusOr<Figure> Load(const FigureFiles& files, const FigureName& name,
                              const ProgressCallback& on_progress);

  // Returns the projection of the first sprite that was loaded, which all the others must share.
  Projection projection() const { return projection_.value_or(Projection()); }

 private:
  // Reads a step's body and layers, tints them, and puts them together. It adds their tints' names to
  // `tints`.
  std::optional<SetMember> ReadStep(const FigureFiles::Step& step, const FigureName& name,
                                    std::set<std::string>& tints);

  const InputTree& inputs_;
  Problems& problems_;
  std::optional<Projection> projection_;
  int64_t texels_ = 0;
};

// Reports a variant, a facing or a bare twin that the scene needs and the figure lacks.
void CheckRequirement(const Requirement& need, const Figure& figure, Problems& problems);

// Returns the colours of those figures that are pixel art, or reports that there are none.
std::vector<Rgba> PaletteOfFigures(std::span<const Figure> figures, Problems& problems);

// Returns a flat ground tile of one colour, with a faint line along its edge.
Figure PlainGround(const glm::vec3& color, const Projection& projection);

// Returns a scene of one figure turning on the spot under a circling light. A tile is laid as ground instead.
Scene Turntable(Figure figure, bool with_floor);

}  // namespace kiln::scene
