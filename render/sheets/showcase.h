#pragma once

#include <memory>

#include "render/sheets/showcase_layout.h"
#include "render/toon/stage.h"

namespace kiln {

// Plays a sheet over and over, in the setting that its mount suggests: round a circuit through its eight
// facings, on a creature that flinches, over a figure, or on the ground. Any other sheet that has facings
// takes each in turn.
class Showcase : public StageAnimation {
 public:
  // The sheet must outlive the showcase.
  Showcase(const Sheet& sheet, std::shared_ptr<const Character> fighter,
           std::shared_ptr<const Character> creature, std::optional<int> held_frame,
           const Projection& projection);

  StageFrame At(double seconds) const override;

 private:
  void Fly(double seconds, SheetSpawn& spawn) const;
  Actor FigureAt(double seconds, double since_spawn) const;

  const Sheet& sheet_;
  Projection projection_;
  ShowcaseLayout layout_;
  std::shared_ptr<const Character> figure_;
  std::optional<int> held_frame_;
  // The time from one spawn to the next, which is infinite for a sheet that loops.
  double period_;
};

}  // namespace kiln
