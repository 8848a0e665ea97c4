// `kiln check` for a town.json.
#include "jobs/town/validator.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "formats/document/json_formats.h"
#include "jobs/forecast.h"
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
// Of its paint in view: all that shows twice, and the part of that which is a ghost.
constexpr double kNoticeableDoubling = 0.055;
constexpr double kNoticeableGhosts = 0.032;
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
struct Glance {
  Camera view;
  // Such as `the shot "inn"`.
  std::string subject;
  // Of its magnet, or of the route.
  Place place;
};

// Each magnet's shot, and then moments of the walk.
std::vector<Glance> GlancesOf(const TownFile& file, const painted::Journey& journey) {
  const painted::Town& town = file.town;
  std::vector<Glance> glances;
  const auto add = [&](const painted::Shot& shot, const std::string& subject, const Place& place) {
    glances.push_back({painted::CameraOf(town.rig, shot, kWideScreen), subject, place});
  };
  for (size_t i = 0; i < town.magnets.size(); ++i)
    add(painted::ShotOf(town.magnets[i], town.rig, journey),
        fmt::format("the shot \"{}\"", town.magnets[i].name), file.magnets[i]);
  if (file.waypoints.empty()) return glances;
  // The camera comes to rest a while after the traveller.
  const double length = journey.seconds() + 3 / town.rig.follow_rate;
  const int looks = static_cast<int>(std::min<double>(std::ceil(length / kSecondsBetweenLooks), kMostLooks));
  for (int i = 0; i <= looks; ++i) {
    const double seconds = length * i / looks;
    add(painted::FollowedAt(seconds, town, journey), fmt::format("after {:.1f} s, the walk", seconds),
        {file.waypoints[0].file, "/traveller/route"});
  }
  return glances;
}

absl::Status CheckEdges(const painted::Set& set, std::span<const Glance> glances, Context& context) {
  // The walk is reported only once.
  std::set<std::string> reported;
  for (const auto& [view, subject, place] : glances) {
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

// How a structure's doubled paint compares with what is noticeable, which is 1.
struct Sighting {
  double severity = 0;
  Patch patch;
  double off_axis_m = 0;
  std::string subject;
};

Sighting SightingOf(const painted::Proxy& proxy, const Glance& glance, double pitch) {
  // Of the picture's width. Beyond this, where every solid slides most and the eye dwells least, more is
  // allowed.
  constexpr double kMiddle = 0.6;
  const Camera& view = glance.view;
  const glm::dvec3 offset = proxy.origin - view.eye;
  const double aside = std::abs(glm::dot(offset, view.right));
  const double leeway =
      std::max(aside / (kMiddle * view.half_size.x * std::abs(glm::dot(offset, view.back))), 1.0);
  const auto [all, ghosts] = painted::DoubledPaint(proxy, view, pitch);
  return {std::max(all.share / kNoticeableDoubling, ghosts.share / kNoticeableGhosts) / leeway, all, aside,
          glance.subject};
}

absl::Status CheckDoubling(const TownFile& file, const painted::Set& set, std::span<const Glance> glances,
                           Context& context) {
  for (size_t i = 0; i < set.proxies.size(); ++i) {
    if (file.town.structures[i].is_prop) continue;
    KILN_RETURN_IF_ERROR(context.Advance(0.7));
    Sighting worst;
    for (const Glance& glance : glances)
      worst = std::ranges::max(worst, SightingOf(set.proxies[i], glance, file.town.rig.pitch), {},
                               &Sighting::severity);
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

// Whether a batch has yet to make some of the paintings, as by keying them. If so, the town cannot be stood
// up, and only its keys and its other paintings' files are checked.
bool AwaitsPaintings(const std::string& path, const InputTree& inputs, Problems& problems) {
  Problems found;
  const std::optional<TownFile> file = ReadTownFile(inputs.Read(path, found).value_or(""), path, found);
  const Forecast forecast(path, inputs);
  bool awaits = false;
  for (const PictureName& picture : file ? file->pictures : std::vector<PictureName>()) {
    if (inputs.Resolve(path, picture.reference)) continue;
    if (forecast.Makes(picture.reference)) {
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
  const std::vector<Glance> glances = GlancesOf(*file, journey);
  KILN_RETURN_IF_ERROR(CheckEdges(set, glances, context));
  return CheckDoubling(*file, set, glances, context);
}

}  // namespace

Validator TownValidator() {
  return {.format = "town.json", .claim = Claim, .validate = Validate, .list_needs = Forecast::FilesFor};
}

}  // namespace kiln::town
