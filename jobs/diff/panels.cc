#include "jobs/diff/panels.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/picture/picture.h"

namespace kiln::diff {
namespace {

// A reel is folded into rows about this wide, which any browser can show.
constexpr int kReelPixels = 4096;
constexpr size_t kMostSpots = 100;
// Each square with this side offers its worst pixel as a spot.
constexpr int kSpotSpacing = 16;

void FindSpots(const ErrorMap& errors, int step, int facing, std::vector<Finding::Spot>& spots) {
  for (int top = 0; top < errors.height; top += kSpotSpacing) {
    for (int left = 0; left < errors.width; left += kSpotSpacing) {
      glm::ivec2 worst(left, top);
      for (int y = top; y < std::min(top + kSpotSpacing, errors.height); ++y) {
        for (int x = left; x < std::min(left + kSpotSpacing, errors.width); ++x)
          worst = errors.at(x, y) > errors.at(worst) ? glm::ivec2(x, y) : worst;
      }
      if (errors.at(worst) == 0) continue;
      Finding::Spot& spot = spots.emplace_back();
      spot.set_x(worst.x);
      spot.set_y(worst.y);
      spot.set_step(step);
      spot.set_facing(facing);
      spot.set_error(errors.at(worst));
    }
  }
}

}  // namespace

PanelWriter::PanelWriter(const Pair& pair, OutputTree& outputs, Finding& finding, size_t index)
    : stem_(
          fmt::format("{}/{}{}", kPicturesFolder, pair.number(), index > 0 ? fmt::format(".{}", index) : "")),
      outputs_(outputs),
      finding_(finding) {}

absl::Status PanelWriter::Add(const std::string& role, const Reel& reel) {
  const glm::ivec2 cell = reel.cells.front().size();
  const int count = static_cast<int>(reel.cells.size());
  const int columns = std::clamp(kReelPixels / cell.x, 1, count);
  const Image grid = GridOf(cell * glm::ivec2(columns, (count + columns - 1) / columns), [&](int x, int y) {
    const int number = y / cell.y * columns + x / cell.x;
    return number < count ? reel.cells[number].at(x % cell.x, y % cell.y) : Rgba();
  });
  Finding::Panel& panel = *finding_.add_panels();
  panel.set_role(role);
  panel.set_file(fmt::format("{}-{}.png", stem_, role));
  panel.set_width(cell.x);
  panel.set_height(cell.y);
  panel.set_columns(columns);
  panel.set_facings(reel.facings);
  panel.mutable_seconds()->Assign(reel.seconds.begin(), reel.seconds.end());
  return outputs_.WriteEncoded(panel.file(), EncodePng(grid));
}

absl::Status PanelWriter::AddHeat(std::span<const ErrorMap> errors, const Reel& backdrop) {
  std::vector<Finding::Spot> spots;
  for (int i = 0; i < std::ssize(errors); ++i)
    FindSpots(errors[i], i / backdrop.facings, i % backdrop.facings, spots);
  if (spots.empty()) return absl::OkStatus();
  std::ranges::stable_sort(spots, std::greater(), &Finding::Spot::error);
  spots.resize(std::min(spots.size(), kMostSpots));
  finding_.mutable_spots()->Assign(spots.begin(), spots.end());
  Reel heat{{}, backdrop.facings, backdrop.seconds};
  heat.seconds.resize(errors.size() / backdrop.facings);
  for (size_t i = 0; i < errors.size(); ++i)
    heat.cells.push_back(HeatMap(errors[i], backdrop.cells[i], spots[0].error()));
  return Add("heat", heat);
}

}  // namespace kiln::diff
