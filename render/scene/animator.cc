#include "render/scene/animator.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "render/bake/ground.h"

namespace kiln {
namespace {

constexpr int kCentre = 1 << 4;
constexpr int kAllNine = (1 << 9) - 1;
int Wrapped(double index, int count) {
  const int rest = static_cast<int>(std::fmod(std::floor(index), count));
  return rest < 0 ? rest + count : rest;
}

const Figure::Step& StepAt(const Figure& figure, double seconds) {
  // clips.json rounds its times, and a frame that falls on the start of a step must show that step.
  seconds += 1e-4;
  const double length = figure.steps.back().end_seconds;
  if (figure.loops) seconds -= length * std::floor(seconds / length);
  return *std::partition_point(figure.steps.begin(), figure.steps.end() - 1,
                               [&](const Figure::Step& step) { return step.end_seconds <= seconds; });
}

int FrameOf(const Placement& placement, const Sprite& sprite, std::optional<double> travel, double seconds) {
  const double turns = placement.spin_seconds > 0 ? seconds / placement.spin_seconds : 0;
  if (sprite.variants == 1) {
    const double bearing = placement.bearing.value_or(travel.value_or(kSouthBearing));
    return Wrapped(NearestFacing(bearing, sprite.frames) + turns * sprite.frames, sprite.frames);
  }
  // The variant is picked by sixteenths of a tile, so that neighbours within a cell differ.
  const glm::ivec2 place(glm::round(placement.route.points.front() * 16.0));
  const int variant = placement.variant.value_or(PickVariant(sprite, place.x, place.y));
  return Wrapped(variant + turns * sprite.frames, sprite.frames);
}

const PaintedCell* FindPainted(const GroundLayer& layer, glm::ivec2 cell) {
  const auto found =
      std::ranges::lower_bound(layer.painted, PaintedCell{cell}.Order(), {}, &PaintedCell::Order);
  return found != layer.painted.end() && found->cell == cell ? &*found : nullptr;
}

// Only a ragged layer needs to know of more than the cell itself.
int PaintedNeighbours(const GroundLayer& layer, glm::ivec2 cell) {
  if (layer.ragged == 0) return FindPainted(layer, cell) != nullptr ? kCentre : 0;
  int neighbours = 0;
  for (int bit = 0; bit < 9; ++bit) {
    if (FindPainted(layer, cell + glm::ivec2(bit % 3 - 1, bit / 3 - 1)) != nullptr) neighbours |= 1 << bit;
  }
  return neighbours;
}

int FrameOf(const GroundLayer& layer, const Sprite& sprite, glm::ivec2 cell) {
  if (sprite.variants == 1)
    return layer.bearing ? NearestFacing(*layer.bearing, sprite.frames) : sprite.frames / 2;
  const PaintedCell* painted = FindPainted(layer, cell);
  const bool is_chosen = painted != nullptr && painted->variant != PaintedCell::kAnyVariant;
  return is_chosen ? painted->variant : PickVariant(sprite, cell.x, cell.y);
}

// A mirror on the screen swaps east with south, and north with west.
std::optional<double> Mirrored(std::optional<double> bearing) {
  return bearing ? std::optional(270 - *bearing) : std::nullopt;
}

// Returns smooth noise from -1 to 1, which passes a new value `rate` times a second.
double FlickerNoise(double seconds, double rate, int seed) {
  const double beats = seconds * rate;
  const auto beat = static_cast<int>(std::floor(beats));
  const auto salt = static_cast<uint32_t>(rate);
  return 2 * glm::mix(ShareOfPlace(beat, seed, salt), ShareOfPlace(beat + 1, seed, salt),
                      glm::smoothstep(0.0, 1.0, beats - beat)) -
         1;
}

}  // namespace

SceneAnimator::SceneAnimator(const Scene& scene, const Cels& cels)
    : scene_(scene),
      cels_(cels),
      projection_(scene.figures.front().first().projection),
      camera_(scene.camera, /*eased=*/true) {
  const auto include = [&](std::pair<double, double> feet, int figure) {
    double tallest = 0;
    for (const Figure::Step& step : scene.figures[figure].steps)
      tallest = std::max(tallest, step.sprite.height_range);
    heights_ = {std::min(heights_.x, feet.first), std::max(heights_.y, feet.second + tallest)};
  };
  for (const GroundLayer& layer : scene.ground) {
    include({layer.z, layer.z}, layer.figure);
    ground_is_still_ = ground_is_still_ && scene.figures[layer.figure].steps.size() == 1;
  }
  for (const Placement& placement : scene.placements) {
    Actor& actor = actors_.emplace_back(Actor{&placement, Track(placement.route)});
    for (const Lamp& lamp : placement.lamps) actor.lamp_tracks.emplace_back(lamp.route);
    for (const SheetCue& cue : placement.cues) actor.cue_tracks.emplace_back(cue.route);
    include(actor.track.Heights(), placement.figure);
  }
  for (const Lamp& lamp : scene.lamps) lamp_tracks_.emplace_back(lamp.route);
  for (const SheetCue& cue : scene.cues) cue_tracks_.emplace_back(cue.route);
}

SceneState SceneAnimator::At(double seconds, glm::ivec2 view_size) const {
  const glm::ivec2 corner = AnchorOf(camera_.At(seconds).position) - view_size / 2;
  SceneState state{seconds, Rect::At(corner, view_size)};
  // Each clearing, in which crowns are hidden, has a centre and a radius.
  std::vector<glm::dvec4> clearings;
  for (const Actor& actor : actors_) {
    if (actor.placement->reveal > 0)
      clearings.emplace_back(actor.track.At(seconds).position, actor.placement->reveal);
  }
  for (const Actor& actor : actors_) AddActor(actor, seconds, clearings, state);
  for (size_t i = 0; i < scene_.lamps.size(); ++i) {
    AddLight(scene_.lamps[i], lamp_tracks_[i].At(seconds).position, seconds, state);
  }
  for (size_t i = 0; i < scene_.cues.size(); ++i)
    AddSheet(scene_.cues[i], cue_tracks_[i], std::nullopt, state);
  return state;
}

glm::ivec2 SceneAnimator::AnchorOf(const glm::dvec3& position) const {
  return glm::floor(projection_.ToScreen(position) + 0.5);
}

std::vector<SpriteInstance> SceneAnimator::Ground(double seconds, const Rect& view) const {
  std::vector<SpriteInstance> ground;
  // A layer with another offset overlaps several cells of those below, so it is laid after all of them.
  for (auto first = scene_.ground.begin(); first != scene_.ground.end();) {
    const auto end = std::find_if(first, scene_.ground.end(),
                                  [&](const GroundLayer& layer) { return layer.offset != first->offset; });
    LayLayers({first, end}, seconds, view, ground);
    first = end;
  }
  return ground;
}

void SceneAnimator::LayLayers(std::span<const GroundLayer> layers, double seconds, const Rect& view,
                              std::vector<SpriteInstance>& ground) const {
  std::optional<Rect> reach;
  for (const GroundLayer& layer : layers) {
    const Rect window =
        scene_.figures[layer.figure].first().Window().Moved(AnchorOf({layer.offset, layer.z}));
    reach = Union(reach.value_or(window), window);
  }
  if (!reach) return;
  // On the screen, x - y counts half tiles across and x + y half tiles down.
  const glm::dvec2 half(projection_.tile_width / 2, projection_.tile_height / 2);
  const glm::ivec2 first(glm::floor(glm::dvec2(view.x - reach->right(), view.y - reach->bottom()) / half));
  const glm::ivec2 last(glm::ceil(glm::dvec2(view.right() - reach->x, view.bottom() - reach->y) / half));
  for (int down = first.y; down <= last.y; ++down) {
    for (int across = first.x + ((first.x ^ down) & 1); across <= last.x; across += 2) {
      LayCell(layers, {(down + across) / 2, (down - across) / 2}, seconds, ground);
    }
  }
}

void SceneAnimator::LayCell(std::span<const GroundLayer> layers, glm::ivec2 cell, double seconds,
                            std::vector<SpriteInstance>& ground) const {
  const size_t first = ground.size();
  for (const GroundLayer& layer : layers) {
    const int neighbours = NeighboursIn(layer, cell);
    const bool is_whole = layer.ragged > 0 ? neighbours == kAllNine : (neighbours & kCentre) != 0;
    if (!is_whole && (layer.ragged == 0 || neighbours == 0)) continue;
    const Sprite& sprite = StepAt(scene_.figures[layer.figure], seconds).sprite;
    const int frame = FrameOf(layer, sprite, cell);
    // A tile that fills its cell replaces those that it lies on.
    while (is_whole && sprite.ground && ground.size() > first &&
           ground.back().z == static_cast<float>(layer.z))
      ground.pop_back();
    ground.push_back({.cel = &cels_.Of(sprite, frame),
                      .anchor = AnchorOf({glm::dvec2(cell) + layer.offset, layer.z}),
                      .z = static_cast<float>(layer.z),
                      .ragged = is_whole ? 0 : layer.ragged,
                      .neighbours = neighbours});
  }
}

int SceneAnimator::NeighboursIn(const GroundLayer& layer, glm::ivec2 cell) const {
  if (!layer.painted.empty()) return PaintedNeighbours(layer, cell);
  if (layer.marks.empty()) return kAllNine;
  int neighbours = 0;
  for (int bit = 0; bit < 9; ++bit) {
    const glm::ivec2 at = cell - scene_.map_origin + glm::ivec2(bit % 3 - 1, bit / 3 - 1);
    const bool on_map =
        at.x >= 0 && at.y >= 0 && at.y < std::ssize(scene_.map) && at.x < std::ssize(scene_.map[at.y]);
    if (on_map && layer.marks.find(scene_.map[at.y][at.x]) != std::string::npos) neighbours |= 1 << bit;
  }
  return neighbours;
}

void SceneAnimator::AddActor(const Actor& actor, double seconds, std::span<const glm::dvec4> clearings,
                             SceneState& state) const {
  const Placement& placement = *actor.placement;
  const Track::Spot spot = actor.track.At(seconds);
  const Figure::Step& step =
      StepAt(scene_.figures[placement.figure], seconds * placement.clip_speed + placement.clip_start_seconds);
  const auto is_in = [&](const glm::dvec4& clearing) {
    return placement.reveal == 0 &&
           glm::distance(glm::dvec2(clearing), glm::dvec2(spot.position)) < clearing.w;
  };
  const bool is_bare = step.bare && (placement.bare || std::ranges::any_of(clearings, is_in));
  const Sprite& sprite = is_bare ? *step.bare : step.sprite;
  const bool is_mirrored = scene_.figures[placement.figure].is_mirrored;
  const int frame = FrameOf(placement, sprite, is_mirrored ? Mirrored(spot.bearing) : spot.bearing, seconds);
  state.sprites.push_back({.cel = &cels_.Of(sprite, frame),
                           .anchor = AnchorOf(spot.position),
                           .z = static_cast<float>(spot.position.z),
                           .is_still = !actor.track.moves() && placement.spin_seconds == 0 &&
                                       scene_.figures[placement.figure].steps.size() == 1 &&
                                       (!step.bare || clearings.empty()),
                           .emits = placement.lit.Contains(scene_.hour),
                           .casts_shadow = placement.shadow});
  for (size_t i = 0; i < placement.cues.size(); ++i)
    AddSheet(placement.cues[i], actor.cue_tracks[i],
             Track::Spot{spot.position, placement.bearing ? placement.bearing : spot.bearing}, state);
  if (placement.lamps.empty() || !state.sprites.back().emits) return;
  const glm::dmat3 turn = sprite.variants > 1 ? FacingMatrix(0, 1) : FacingMatrix(frame, sprite.frames);
  for (size_t i = 0; i < placement.lamps.size(); ++i) {
    const glm::dvec3 offset = actor.lamp_tracks[i].At(seconds).position;
    // The matrix takes glTF's axes.
    glm::dvec3 turned = turn * glm::dvec3(offset.x, offset.z, offset.y);
    if (is_mirrored) std::swap(turned.x, turned.y);
    AddLight(placement.lamps[i], spot.position + turned, seconds, state);
  }
}

void SceneAnimator::AddSheet(const SheetCue& cue, const Track& track,
                             const std::optional<Track::Spot>& mobile, SceneState& state) const {
  double since = state.seconds - cue.delay_seconds + 1e-9;
  if (since > 0 && cue.every_seconds > 0) since = std::fmod(since, cue.every_seconds);
  if (since < 0 || (cue.lasts_seconds > 0 && since >= cue.lasts_seconds)) return;
  const Sheet& sheet = *scene_.sheets[cue.sheet];
  const Track::Spot spot = track.At(since);
  SheetSpawn spawn{.sheet = &sheet,
                   .base = mobile ? mobile->position
                                  : glm::dvec3(glm::dvec2(spot.position), std::min(spot.position.z, 0.0)),
                   .is_on_mobile = mobile.has_value(),
                   .scale = cue.scale,
                   .seconds = since,
                   .held_frame = scene_.held_frame};
  spawn.offset = mobile ? spot.position : spot.position - spawn.base;
  if (!cue.has_height) spawn.offset.z += HeightOf(sheet.options.mount.value_or(Mount::kGround)) * cue.scale;
  const std::optional<double> own = cue.bearing ? cue.bearing : spot.bearing;
  if (const std::optional<double> bearing = own || !mobile ? own : mobile->bearing)
    spawn.facing = {std::sin(glm::radians(*bearing)), -std::cos(glm::radians(*bearing)), 0};
  PlaySheet(spawn, projection_, state.sheets);
}

void SceneAnimator::AddLight(const Lamp& lamp, const glm::dvec3& position, double seconds,
                             SceneState& state) const {
  if (!lamp.lit.Contains(scene_.hour) || lamp.intensity == 0) return;
  const auto seed = static_cast<int>(state.lights.size());
  const double wander = 0.65 * FlickerNoise(seconds, 6, seed) + 0.35 * FlickerNoise(seconds, 13, seed);
  state.lights.push_back({&lamp, position, static_cast<float>(lamp.intensity * (1 + lamp.flicker * wander))});
}

}  // namespace kiln
