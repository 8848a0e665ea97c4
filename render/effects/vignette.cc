#include "render/effects/vignette.h"

#include <algorithm>

#include "render/effects/live_layer.h"
#include "render/toon/character.h"

namespace kiln {
namespace {

// The caster faces right and a little down the screen, which gives a three-quarter view of its face.
const glm::vec2 kAhead = Polar(glm::radians(-28.0F));
constexpr double kPauseSeconds = 0.35;
constexpr double kRunSpeed = 6;

// Returns a target's position relative to the caster, as (ahead, to its right).
glm::vec2 SpotOf(const Staging& staging, int target) {
  const float side = target % 2 == 0 ? 1 : -1;
  const int pair = (target + 1) / 2;
  switch (staging.layout) {
    case Layout::kLine:
      return {staging.reach + 1.3F * target, 0};
    case Layout::kArc:
      // The arc is slanted, or targets would stand one above the other on the screen.
      return Polar(side * pair * std::min(1.15F / staging.reach, kTurn / staging.targets),
                   staging.reach + (side > 0 ? 0 : 0.9F) * Saturate(pair)) -
             glm::vec2(side > 0 ? 0.5F * Saturate(pair) : 0, 0);
    case Layout::kAround:
      // The ring is flattened, as a screen is wider than it is high.
      return Turned(Polar(0.15F + kTurn * target / staging.targets, staging.reach) * glm::vec2(1.15F, 0.65F),
                    Polar(-0.3F));
    case Layout::kSelf:
      return {0, 0};
    case Layout::kCluster:
      break;
  }
  return {staging.reach + 1.5F * target, target == 0 ? 0 : 0.8F * side - 0.5F * target};
}

double SecondsOf(Movement movement) {
  return movement == Movement::kDash    ? 0.25
         : movement == Movement::kLeap  ? 0.5
         : movement == Movement::kStill ? 0
                                        : 0.1;
}

}  // namespace

Vignette::Vignette(Performance performance, float texel)
    : setup_(std::move(performance)), texel_(texel), impact_(setup_.caster->ImpactOf(setup_.staging.clip)) {
  Place();
  PlanMovement();
  setup_.spawn.running = setup_.staging.clip == "idle" && setup_.spawn.delay == 0;
  setup_.spawn.mirrored = setup_.caster->IsBackhand(setup_.staging.clip);
  const auto position = [this](int mobile, double seconds) {
    return PositionOf(mobiles_[mobile], impact_ + seconds);
  };
  playback_.emplace(setup_.effect, setup_.spawn,
                    Mobiles{static_cast<int>(mobiles_.size()) - 1, position, mobiles_[0].facing});
  // The period is rounded up to half a second, which is a whole number of frames at any common rate.
  const double end = PlanReactions() + setup_.effect.hitstop.seconds + kPauseSeconds;
  period_ = setup_.effect.repeat > 0 ? INFINITY : std::ceil(2 * end) / 2;
}

void Vignette::Place() {
  const Staging& staging = setup_.staging;
  const auto add = [&](const Character* character, glm::vec2 spot) {
    const glm::vec2 place = Turned(spot, kAhead);
    const bool faces_caster = !staging.allies && glm::length(place) > 0;
    // Everyone is turned a little towards the viewer, as on a stage.
    mobiles_.push_back({character,
                        {place, 0},
                        faces_caster ? Turned(-glm::normalize(place), Polar(place.x > place.y ? -1.3F : 0))
                                     : Turned(kAhead, Polar(0.25F))});
  };
  add(setup_.caster.get(), {0, 0});
  const bool lands = staging.movement != Movement::kStill && staging.movement != Movement::kSwap;
  if (lands) add(nullptr, {staging.reach, 0});
  Staging beyond = staging;
  if (lands) beyond.reach = 1.3F;
  for (int i = 0; i < staging.targets; ++i) {
    add(staging.layout == Layout::kSelf ? nullptr : setup_.target.get(),
        SpotOf(beyond, i) + glm::vec2(lands ? staging.reach : 0, 0));
  }
  BoundingBox<glm::vec2> bounds{{0, 0}, {0, 0}};
  for (const Mobile& mobile : mobiles_) bounds.Include(ToScreen(mobile.home));
  const glm::vec2 squeeze = glm::min(setup_.room / (bounds.size() + 1e-6F), 1.0F);
  // Characters stand on whole texels, so that one looks the same wherever it stands.
  for (Mobile& mobile : mobiles_)
    mobile.home = FromScreen(glm::round(ToScreen(mobile.home) * squeeze / texel_) * texel_);
  focus_ = FromScreen((bounds.low + bounds.high) * squeeze / 2.0F) + (0.75F + staging.pan) * kUp;
}

void Vignette::PlanMovement() {
  const Staging& staging = setup_.staging;
  Mobile& caster = mobiles_[0];
  const double start = impact_ + setup_.spawn.delay;
  caster.acts = {{0, staging.clip}};
  if (staging.movement == Movement::kStill || mobiles_.size() < 2) return;
  const double seconds = SecondsOf(staging.movement);
  const bool is_instant = staging.movement == Movement::kBlink || staging.movement == Movement::kSwap;
  const auto trip_to = [&](const glm::vec3& to) {
    return is_instant ? Trip{start + seconds, 0, to}
                      : Trip{start, seconds, to, staging.movement == Movement::kLeap ? 0.9F : 0};
  };
  caster.trips = {trip_to(mobiles_[1].home)};
  if (staging.movement == Movement::kSwap) mobiles_[1].trips = {trip_to(caster.home)};
  if (staging.clip == "run") caster.acts.push_back({start + seconds, "idle"});
}

double Vignette::PlanReactions() {
  double end = std::max(impact_ + playback_->End(), setup_.caster->SecondsOf(setup_.staging.clip));
  for (int i = 1; i < std::ssize(mobiles_); ++i) {
    Mobile& target = mobiles_[i];
    if (target.character == nullptr || setup_.staging.allies ||
        (setup_.spawn.running && setup_.effect.repeat > 0))
      continue;
    target.acts = {{impact_ + playback_->StrikeOf(i), "flinch"}};
    end = std::max(end, target.acts[0].start + target.character->SecondsOf("flinch"));
  }
  double home_by = end;
  for (Mobile& mobile : mobiles_) {
    if (mobile.trips.empty() || setup_.effect.repeat > 0) continue;
    const double start = std::max(end, mobile.trips[0].start + mobile.trips[0].seconds);
    const double seconds = glm::distance(mobile.trips[0].to, mobile.home) / kRunSpeed;
    mobile.trips.push_back({start, seconds, mobile.home});
    mobile.acts.insert(mobile.acts.end(), {{start, "run"}, {start + seconds, "idle"}});
    home_by = std::max(home_by, start + seconds - kPauseSeconds / 2);
  }
  return home_by;
}

glm::vec3 Vignette::PositionOf(const Mobile& mobile, double game_seconds) const {
  // A caster that is its own target takes that target along.
  const bool is_self = setup_.staging.layout == Layout::kSelf && mobile.character == nullptr &&
                       mobile.home == mobiles_[0].home;
  glm::vec3 position = mobile.home;
  for (const Trip& trip : is_self ? mobiles_[0].trips : mobile.trips) {
    if (game_seconds <= trip.start) break;
    const float share =
        trip.seconds > 0 ? Saturate(static_cast<float>((game_seconds - trip.start) / trip.seconds)) : 1;
    position = glm::mix(position, trip.to, share) + kUp * (4 * trip.leap * share * (1 - share));
  }
  return position;
}

Actor Vignette::ActorOf(size_t index, double game_seconds, const Tint& tint) const {
  const Mobile& mobile = mobiles_[index];
  const Character& character = *mobile.character;
  Actor actor{&character, "idle", 0, PositionOf(mobile, game_seconds), mobile.facing, tint};
  // A looping effect holds a pose for ever, so every lap must use the same one.
  const double now = !tint.held_seconds         ? game_seconds
                     : setup_.effect.repeat > 0 ? 0
                                                : game_seconds - *tint.held_seconds;
  double into = now;
  for (const Act& act : mobile.acts) {
    if (now < act.start) break;
    const double length = act.action == "run"    ? INFINITY
                          : act.action == "idle" ? 0
                                                 : character.SecondsOf(act.action);
    const bool is_over = now >= act.start + length;
    actor.action = is_over ? "idle" : act.action;
    into = now - act.start - (is_over ? length : 0);
  }
  if (actor.action == "run" && mobile.trips.size() > 1 && now >= mobile.trips[1].start) {
    actor.facing = glm::normalize(glm::vec2(mobile.home - mobile.trips[0].to) + 1e-6F);
  }
  // Under a looping effect the idle clip keeps step with the laps, so a recording of whole laps is seamless.
  const double length = character.SecondsOf(actor.action);
  const double lap = setup_.effect.repeat / setup_.effect.speed;
  if (actor.action == "idle" && lap > 0 && length > 0) {
    into *= length / (lap >= length ? lap / std::round(lap / length) : lap * std::floor(length / lap));
  }
  const int steps = std::max(static_cast<int>(std::lround(length * Character::kStepsPerSecond)), 1);
  const int64_t step = std::llround(into * Character::kStepsPerSecond);
  actor.step = static_cast<int>(actor.action == "idle" || actor.action == "run" ? step % steps : step);
  return actor;
}

glm::ivec2 Vignette::ShakeAt(double seconds) const {
  constexpr double kJoltsPerSecond = 30;
  const Beat& shake = setup_.effect.shake;
  const double since = seconds - impact_ - playback_->SecondsOf(shake.at) -
                       (shake.at > setup_.effect.hitstop.at ? setup_.effect.hitstop.seconds : 0) + 1e-6;
  if (since < 0 || since >= shake.seconds) return {0, 0};
  const auto jolt = static_cast<float>(std::floor(since * kJoltsPerSecond));
  const auto texels = static_cast<float>(shake.texels * setup_.spawn.scale * (1 - since / shake.seconds));
  return glm::round(Polar(1.2F + 2.7F * jolt, texels));
}

StageFrame Vignette::At(double seconds) const {
  // The slack keeps a frame that falls on the end of a period from rounding into the one before.
  if (std::isfinite(period_))
    seconds = std::max(seconds - period_ * std::floor(seconds / period_ + 1e-9), 0.0);
  const Beat& hitstop = setup_.effect.hitstop;
  const double game_seconds =
      seconds - std::clamp(seconds - impact_ - playback_->SecondsOf(hitstop.at), 0.0, hitstop.seconds);
  StageFrame stage{
      .focus = focus_, .shake = ShakeAt(seconds), .effects = playback_->At(game_seconds - impact_)};
  std::vector<Tint>& tints = stage.effects.tints;
  if (setup_.staging.layout == Layout::kSelf && tints.size() > 1 && tints[0].amount == 0 &&
      tints[0].alpha == 1)
    tints[0] = tints.back();
  for (size_t i = 0; i < mobiles_.size() && setup_.shows_characters; ++i) {
    if (mobiles_[i].character != nullptr) stage.actors.push_back(ActorOf(i, game_seconds, tints[i]));
  }
  return stage;
}

}  // namespace kiln
