// `kiln check` for a town.json.
#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "formats/document/json_formats.h"
#include "jobs/planned_outputs.h"
#include "jobs/town/steps.h"
#include "render/painted/audit.h"
#include "render/painted/framing.h"
#include "render/painted/matte.h"
#include "render/painted/region.h"

namespace kiln::town {
namespace {

using painted::Patch;

// The share of a painting that may miss the solids without a warning. A stray leaf or finial is less.
constexpr double kNoticeablePaint = 0.01;
// The shares of the paint in view that may show twice, and that may show as a detached ghost.
constexpr double kNoticeableDoubling = 0.055;
constexpr double kNoticeableGhosts = 0.032;
constexpr double kWideScreen = 16.0 / 9;
constexpr double kSecondsBetweenViews = 0.25;
constexpr int kMostViews = 400;

// Returns where a patch lies in its picture, in words such as "top left".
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
  std::set<int> paintings = {file.town.traveller.painting};
  for (const painted::Structure& structure : file.town.structures) paintings.insert(structure.painting);
  paintings.erase(painted::kNoPicture);
  for (const int index : paintings) {
    const Image& painting = *file.town.pictures[index];
    const std::optional<Rect> paint = painted::BoundsOfPaint(painting, painted::kLeastKeptAlpha);
    if (!paint || (paint->bottom() > 0.9 * painting.height && paint->height > 0.7 * painting.height))
      continue;
    problems.Warning(
        "clear-margin", file.pictures[index].place,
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

// One view that the camera takes.
struct Viewpoint {
  Camera view;
  // What messages call it, such as `the shot "inn"`.
  std::string subject;
  // Where the file has its magnet, or the route.
  Place place;
};

// Returns the view of each magnet's shot, and then views at regular times along the walk.
std::vector<Viewpoint> ViewpointsOf(const TownFile& file, const painted::Journey& journey) {
  const painted::Town& town = file.town;
  std::vector<Viewpoint> viewpoints;
  const auto add = [&](const painted::Shot& shot, const std::string& subject, const Place& place) {
    viewpoints.push_back({painted::CameraOf(town.rig, shot, kWideScreen), subject, place});
  };
  for (size_t i = 0; i < town.magnets.size(); ++i)
    add(painted::ShotOf(town.magnets[i], town.rig, journey),
        fmt::format("the shot \"{}\"", town.magnets[i].name), file.magnets[i]);
  if (file.waypoints.empty()) return viewpoints;
  // The camera comes to rest a while after the traveller.
  const double length = journey.seconds() + 3 / town.rig.follow_rate;
  const int steps = static_cast<int>(std::min<double>(std::ceil(length / kSecondsBetweenViews), kMostViews));
  for (int i = 0; i <= steps; ++i) {
    const double seconds = length * i / steps;
    add(painted::FollowedAt(seconds, town, journey), fmt::format("after {:.1f} s, the walk", seconds),
        {file.waypoints[0].file, "/traveller/route"});
  }
  return viewpoints;
}

absl::Status CheckEdges(const painted::Set& set, std::span<const Viewpoint> viewpoints, Context& context) {
  // The walk is reported only once.
  std::set<std::string> reported;
  for (const auto& [view, subject, place] : viewpoints) {
    KILN_RETURN_IF_ERROR(context.Advance(0.3));
    const Patch bare = reported.contains(place.where) ? Patch() : painted::PastTheEdge(set, view);
    if (bare.share == 0) continue;
    reported.insert(place.where);
    context.problems().Warning(
        "past-the-edge", place,
        fmt::format("{} sees past the edge of the world, in {:.2g}% of a 16:9 picture, about its "
                    "{}; come closer, or extend the terrain",
                    subject, std::min(100 * bare.share, 99.0), WhereIs(bare)));
  }
  return absl::OkStatus();
}

// The paint of a structure that shows twice in one view. It is noticeable from a severity of 1.
struct Doubling {
  double severity = 0;
  Patch patch;
  double off_axis_m = 0;
  std::string subject;
};

Doubling MeasureDoubling(const painted::Proxy& proxy, const Viewpoint& viewpoint, double pitch) {
  // Outside this middle share of the picture's width, more doubling is allowed. Every solid slides most
  // there, and the eye dwells there least.
  constexpr double kMiddle = 0.6;
  const Camera& view = viewpoint.view;
  const glm::dvec3 offset = proxy.origin - view.eye;
  const double off_axis = std::abs(glm::dot(offset, view.right));
  const double leeway =
      std::max(off_axis / (kMiddle * view.half_size.x * std::abs(glm::dot(offset, view.back))), 1.0);
  const auto [all, ghosts] = painted::DoubledPaint(proxy, view, pitch);
  return {std::max(all.share / kNoticeableDoubling, ghosts.share / kNoticeableGhosts) / leeway, all, off_axis,
          viewpoint.subject};
}

absl::Status CheckDoubling(const TownFile& file, const painted::Set& set,
                           std::span<const Viewpoint> viewpoints, Context& context) {
  for (size_t i = 0; i < set.proxies.size(); ++i) {
    if (file.town.structures[i].is_prop) continue;
    KILN_RETURN_IF_ERROR(context.Advance(0.7));
    Doubling worst;
    for (const Viewpoint& viewpoint : viewpoints)
      worst = std::ranges::max(worst, MeasureDoubling(set.proxies[i], viewpoint, file.town.rig.pitch), {},
                               &Doubling::severity);
    if (worst.severity < 1) continue;
    context.problems().Warning(
        "doubled-paint", file.structures[i],
        fmt::format("{}: {} sees it {:.0f} m off the camera's axis, where {:.0f}% of its paint, about the "
                    "{}, shows twice; "
                    "make its solids shallower or fit them to the painting, or use a flat",
                    file.town.structures[i].name, worst.subject, worst.off_axis_m, 100 * worst.patch.share,
                    WhereIs(worst.patch)));
  }
  return absl::OkStatus();
}

std::vector<std::string> Claim(const Candidate& candidate, const InputTree& inputs) {
  return IsTown(candidate) ? FilesOfTown(candidate.path, inputs) : std::vector<std::string>();
}

// Returns whether a batch has yet to make some of the paintings, as by keying them. If so, the town cannot be
// built, so this checks only its keys and that its other paintings exist.
bool AwaitsPaintings(const std::string& path, const InputTree& inputs, Problems& problems) {
  Problems found;
  const std::optional<TownFile> file = ReadTownFile(inputs.Read(path, found).value_or(""), path, found);
  const PlannedOutputs planned(path, inputs);
  bool awaits = false;
  for (const PictureName& picture : file ? file->pictures : std::vector<PictureName>()) {
    if (inputs.Resolve(path, picture.reference)) continue;
    if (planned.WillWrite(picture.reference)) {
      awaits = true;
    } else {
      inputs.ReadReference(picture.place, picture.reference, found);
    }
  }
  if (awaits) problems.Append(found);
  return awaits;
}

absl::Status Validate(const std::string& path, const InputTree& inputs, Context& context) {
  if (AwaitsPaintings(path, inputs, context.problems())) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(const std::optional<TownFile> file, LoadTown(path, Needs::kAll, inputs, context));
  if (!file) return absl::OkStatus();
  const painted::Set set(file->town);
  const painted::Journey journey(set);
  CheckTraveller(*file, journey, context.problems());
  CheckPaint(*file, set, context.problems());
  CheckMargins(*file, context.problems());
  CheckPlaces(*file, set, context.problems());
  const std::vector<Viewpoint> viewpoints = ViewpointsOf(*file, journey);
  KILN_RETURN_IF_ERROR(CheckEdges(set, viewpoints, context));
  return CheckDoubling(*file, set, viewpoints, context);
}

}  // namespace

Validator TownValidator() {
  return {
      .format = "town.json", .claim = Claim, .validate = Validate, .list_needs = PlannedOutputs::FilesFor};
}

}  // namespace kiln::town
