// `kiln check` for a town.json.
#include "jobs/town/validator.h"

#include <fmt/core.h>

#include "base/tree_path.h"
#include "jobs/town/loader.h"
#include "render/painted/audit.h"
#include "render/painted/framing.h"
#include "render/painted/matte.h"
#include "render/painted/region.h"

namespace kiln::town {
namespace {

using painted::Patch;

// Of a painting's opaque part. A stray leaf or finial is less.
constexpr double kNoticeablePaint = 0.01;
constexpr double kWideScreen = 16.0 / 9;
constexpr double kSecondsBetweenLooks = 0.25;
constexpr int kMostLooks = 400;

// Such as "top left".
std::string WhereIs(const Patch& patch) {
  constexpr std::array kPlaces = {"top left", "top",         "top right", "left",        "middle",
                                  "right",    "bottom left", "bottom",    "bottom right"};
  const glm::ivec2 third = patch.middle * 2.999;
  return kPlaces[3 * third.y + third.x];
}

void CheckPaint(const TownFile& file, const painted::Set& set, Problems& problems) {
  for (size_t i = 0; i < set.proxies.size(); ++i) {
    if (file.town.structures[i].is_prop) continue;
    const Patch bare = painted::UncoveredPaint(set.proxies[i]);
    if (bare.share < kNoticeablePaint) continue;
    problems.Warning("uncovered-paint", file.structures[i],
                     fmt::format("{}: {:.0f}% of its paint, about the {}, lands on no solid and is never "
                                 "drawn; enlarge a solid, or add one",
                                 file.town.structures[i].name, 100 * bare.share, WhereIs(bare)));
  }
}

void CheckMargins(const TownFile& file, Problems& problems) {
  std::set<int> seen;
  for (const painted::Structure& structure : file.town.structures) {
    if (!seen.insert(structure.painting).second) continue;
    const Image& painting = *file.town.pictures[structure.painting];
    const std::optional<Rect> paint = painted::BoundsOfPaint(painting, painted::kLeastKeptAlpha);
    if (!paint || (paint->bottom() > 0.9 * painting.height && paint->height > 0.7 * painting.height))
      continue;
    problems.Warning(
        "clear-margin", file.pictures[structure.painting].place,
        "the painting has a wide clear margin, so it will look too small or float; trim it with `kiln key`");
  }
}

void CheckPlaces(const TownFile& file, const painted::Set& set, Problems& problems) {
  const painted::Terrain& terrain = file.town.terrain;
  const painted::Region ground{painted::Region::kRect, {terrain.corner, terrain.corner + terrain.size}};
  for (size_t i = 0; i < set.proxies.size(); ++i) {
    const painted::Stand& stand = file.town.structures[i].stand;
    const bool is_outside = painted::DistanceTo(ground, stand.plan) > 0;
    if (is_outside && !stand.y)
      problems.Warning("misplaced", file.structures[i],
                       "it stands off the terrain; move it, or give it a height as [x, y, z]");
    if (const double depth = set.heights.At(stand.plan) - set.proxies[i].origin.y;
        !is_outside && depth > set.proxies[i].frame.y / 3)
      problems.Warning(
          "misplaced", file.structures[i],
          fmt::format("it is {:.1f} m under the ground; y is up, and [x, z] would stand it there", depth));
  }
}

// False, with a warning, if the shot sees past the edge.
bool CheckShot(const painted::Set& set, const painted::Shot& shot, const Place& place,
               const std::string& subject, Problems& problems) {
  const Patch bare = painted::PastTheEdge(set, painted::View(set.town.rig, shot, kWideScreen));
  if (bare.share == 0) return true;
  problems.Warning("past-the-edge", place,
                   fmt::format("{} sees past the edge of the world, in {:.2g}% of a 16:9 picture, about its "
                               "{}; come closer, or extend the terrain",
                               subject, std::min(100 * bare.share, 99.0), WhereIs(bare)));
  return false;
}

absl::Status CheckShots(const TownFile& file, const painted::Set& set, const painted::Journey& journey,
                        Context& context) {
  const painted::Town& town = file.town;
  for (size_t i = 0; i < town.magnets.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(0.3));
    CheckShot(set, painted::ShotOf(town.magnets[i], town.rig, journey), file.magnets[i],
              fmt::format("the shot \"{}\"", town.magnets[i].name), context.problems());
  }
  if (file.waypoints.empty()) return absl::OkStatus();
  // The camera comes to rest a while after the traveller.
  const double length = journey.seconds() + 3 / town.rig.follow_rate;
  const int looks = static_cast<int>(std::min<double>(std::ceil(length / kSecondsBetweenLooks), kMostLooks));
  for (int i = 0; i <= looks; ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(0.3 + 0.7 * i / looks));
    const double seconds = length * i / looks;
    if (!CheckShot(set, painted::FollowedAt(seconds, town, journey),
                   {file.waypoints[0].file, "/traveller/route"},
                   fmt::format("after {:.1f} s, the walk", seconds), context.problems()))
      break;
  }
  return absl::OkStatus();
}

std::vector<std::string> Claim(const Candidate& candidate, const InputTree& inputs) {
  const bool is_town =
      FileNameOf(candidate.path) == "town.json" || (candidate.root && LooksLikeTown(*candidate.root));
  return is_town ? FilesOfTown(candidate.path, inputs) : std::vector<std::string>();
}

absl::Status Validate(const std::string& path, const InputTree& inputs, Context& context) {
  KILN_ASSIGN_OR_RETURN(const std::optional<TownFile> file, LoadTown(path, Needs::kAll, inputs, context));
  if (!file) return absl::OkStatus();
  const painted::Set set(file->town);
  const painted::Journey journey(set);
  CheckTraveller(*file, journey, context.problems());
  CheckPaint(*file, set, context.problems());
  CheckMargins(*file, context.problems());
  CheckPlaces(*file, set, context.problems());
  return CheckShots(*file, set, journey, context);
}

}  // namespace

Validator TownValidator() { return {"town.json", Claim, Validate}; }

}  // namespace kiln::town
