#include "jobs/diff/panels.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "formats/picture/picture.h"
#include "image/blit.h"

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
      float most = 0;
      for (int y = top; y < std::min(top + kSpotSpacing, errors.height); ++y) {
        for (int x = left; x < std::min(left + kSpotSpacing, errors.width); ++x) {
          if (errors.at(x, y) <= most) continue;
          worst = {x, y};
          most = errors.at(worst);
        }
      }
      if (most == 0) continue;
      Finding::Spot& spot = spots.emplace_back();
      spot.set_x(worst.x);
      spot.set_y(worst.y);
      spot.set_step(step);
      spot.set_facing(facing);
      spot.set_error(most);
    }
  }
}

}  // namespace

PanelWriter::PanelWriter(const Pair& pair, OutputTree& outputs, Finding& finding, size_t index)
    : stem_(
          fmt::format("{}/{}{}", kPicturesFolder, pair.number(), index > 0 ? fmt::format(".{}", index) : "")),
      outputs_(outputs),
      finding_(finding) {}

std::string PanelWriter::RecordPanel(const std::string& role, glm::ivec2 cell, int columns,
                                     const Reel& reel) {
  Finding::Panel& panel = *finding_.add_panels();
  panel.set_role(role);
  panel.set_file(fmt::format("{}-{}.png", stem_, role));
  panel.set_width(cell.x);
  panel.set_height(cell.y);
  panel.set_columns(columns);
  panel.set_facings(reel.facings);
  panel.mutable_seconds()->Assign(reel.seconds.begin(), reel.seconds.end());
  return panel.file();
}

absl::Status PanelWriter::Add(const std::string& role, const Reel& reel) {
  const glm::ivec2 cell = reel.cells.front().size();
  const int count = static_cast<int>(reel.cells.size());
  const int columns = std::clamp(kReelPixels / cell.x, 1, count);
  Image grid;
  if (count > 1) grid = Image(cell * glm::ivec2(columns, CeilDivide(count, columns)));
  for (int i = 0; i < count && count > 1; ++i)
    Paste(reel.cells[i], grid, i % columns * cell.x, i / columns * cell.y);
  return outputs_.WriteEncoded(RecordPanel(role, cell, columns, reel),
                               EncodePng(count > 1 ? grid : reel.cells[0], {.quick = true}));
}

absl::Status PanelWriter::Add(const std::string& role, const Image& picture, const std::string& png) {
  const std::string file = RecordPanel(role, picture.size(), 1, {});
  return png.empty() ? outputs_.WriteEncoded(file, EncodePng(picture, {.quick = true}))
                     : outputs_.Write(file, png);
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
