#pragma once

#include <memory>

#include "render/sheets/stand.h"
#include "render/stage/tableau.h"

namespace kiln {

// Plays a sheet over and over, in the setting that its mount suggests: round a circuit through its eight
// facings, on a creature that flinches, over a figure, or on the ground.
class Showcase : public Playlet {
 public:
  // The sheet must outlive it.
  Showcase(const Sheet& sheet, std::shared_ptr<const Character> fighter,
           std::shared_ptr<const Character> creature, std::optional<int> held_frame);

  Tableau At(double seconds) const override;

 private:
  Actor FigureAt(double seconds, double since_spawn) const;

  const Sheet& sheet_;
  Stand stand_;
  std::shared_ptr<const Character> figure_;
  std::optional<int> held_frame_;
  // From one spawn to the next. Infinite if nothing ends.
  double period_;
};

}  // namespace kiln
