#include "render/effects/vignette.h"

#include <algorithm>

#include "render/effects/live_layer.h"
#include "render/toon/character.h"

namespace kiln {
namespace {

// The caster faces right and a little down the screen, which gives a three-quarter view of its face.
constexpr float kStageTurn = glm::radians(17.0F);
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

Vignette::Vignette(Performance performance, const Projection& projection)
    : setup_(std::move(performance)),
      view_(projection),
      impact_(setup_.caster->ImpactOf(setup_.staging.clip)) {
  Place(static_cast<float>(1 / projection.Scale()));
  PlanMovement();
  setup_.spawn.running = setup_.staging.clip == "idle" && setup_.spawn.delay == 0;
  setup_.spawn.mirrored = setup_.caster->IsBackhand(setup_.staging.clip);
  const auto position = [this](int mobile, double seconds) {
    return PositionOf(mobiles_[mobile], impact_ + seconds);
  };
  const auto bone = [this](int mobile, const std::string& name, double seconds) {
    return BoneOf(mobile, name, impact_ + seconds);
  };
  playback_.emplace(setup_.effect, setup_.spawn,
                    Mobiles{static_cast<int>(mobiles_.size()) - 1, position, mobiles_[0].facing, bone},
                    view_);
  // The period is rounded up to half a second, which is a whole number of frames at any common rate.
  const double end = PlanReactions() + setup_.effect.hitstop.seconds + kPauseSeconds;
  period_ = setup_.effect.repeat > 0 ? INFINITY : std::ceil(2 * end) / 2;
}

void Vignette::Place(float texel) {
  const Staging& staging = setup_.staging;
  const glm::vec2 right = view_.FromGround({1, 0});
  const glm::vec2 ahead = setup_.heading.value_or(Turned(right, Polar(kStageTurn)));
  // Everyone is turned a little towards the viewer, as on a stage.
  const float cheat = setup_.heading ? 0 : 1;
  const bool lands = staging.movement != Movement::kStill && staging.movement != Movement::kSwap;
  // A heading is the way to the first target, wherever the layout would put that.
  const glm::vec2 first =
      setup_.heading && !lands && staging.targets > 0 ? UnitOr(SpotOf(staging, 0), {1, 0}) : glm::vec2(1, 0);
  const auto add = [&](const Character* character, glm::vec2 spot) {
    const glm::vec2 place = Turned(Turned(spot, {first.x, -first.y}), ahead);
    const bool faces_caster = !staging.allies && glm::length(place) > 0;
    mobiles_.push_back(
        {character,
         {place, 0},
         faces_caster ? Turned(-glm::normalize(place), Polar(glm::dot(place, right) > 0 ? -1.3F * cheat : 0))
                      : Turned(ahead, Polar(0.25F * cheat))});
  };
  add(setup_.caster.get(), {0, 0});
  if (lands) add(nullptr, {staging.reach, 0});
  Staging beyond = staging;
  if (lands) beyond.reach = 1.3F;
  for (int i = 0; i < staging.targets; ++i) {
    add(staging.layout == Layout::kSelf ? nullptr : setup_.target.get(),
        SpotOf(beyond, i) + glm::vec2(lands ? staging.reach : 0, 0));
  }
  if (setup_.heading) return;
  BoundingBox<glm::vec2> bounds{{0, 0}, {0, 0}};
  for (const Mobile& mobile : mobiles_) bounds.Include(view_.ToGround(mobile.home));
  const glm::vec2 on_screen(1, std::abs(view_.ground_scale()));
  const glm::vec2 squeeze = glm::min(setup_.room / (bounds.size() * on_screen + 1e-6F), 1.0F);
  // Characters stand on whole texels, so that one looks the same wherever it stands.
  const glm::vec2 step = texel / (view_.is_level() ? glm::vec2(1) : on_screen);
  for (Mobile& mobile : mobiles_)
    mobile.home = view_.FromGround(glm::round(view_.ToGround(mobile.home) * squeeze / step) * step);
  focus_ = view_.FromGround((bounds.low + bounds.high) * squeeze / 2.0F) + (0.75F + staging.pan) * kUp;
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
    if (target.character == nullptr || setup_.staging.allies || setup_.holds_still ||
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

bool Vignette::IsCastersDouble(const Mobile& mobile) const {
  return setup_.staging.layout == Layout::kSelf && mobile.character == nullptr &&
         mobile.home == mobiles_[0].home;
}

glm::vec3 Vignette::PositionOf(const Mobile& mobile, double game_seconds) const {
  glm::vec3 position = mobile.home;
  for (const Trip& trip : IsCastersDouble(mobile) ? mobiles_[0].trips : mobile.trips) {
    if (game_seconds <= trip.start) break;
    const float share =
        trip.seconds > 0 ? Saturate(static_cast<float>((game_seconds - trip.start) / trip.seconds)) : 1;
    position = glm::mix(position, trip.to, share) + kUp * (4 * trip.leap * share * (1 - share));
  }
  return position;
}

Actor Vignette::ActorOf(size_t index, double game_seconds) const {
  const Mobile& mobile = mobiles_[index];
  const Character& character = *mobile.character;
  Actor actor{&character, "idle", 0, PositionOf(mobile, game_seconds), mobile.facing};
  std::optional<double> held = playback_->HeldFor(static_cast<int>(index), game_seconds - impact_);
  if (!held && index == 0 && IsCastersDouble(mobiles_.back()))
    held = playback_->HeldFor(static_cast<int>(mobiles_.size()) - 1, game_seconds - impact_);
  // A looping effect holds a pose for ever, so every lap must use the same one.
  const double now = !held ? game_seconds : setup_.effect.repeat > 0 ? 0 : game_seconds - *held;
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
  if (actor.action == "idle" && setup_.holds_still) return actor;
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
  // A trail asks for times before the first frame, too.
  const bool loops = actor.action == "idle" || actor.action == "run";
  actor.step = static_cast<int>(loops ? (step % steps + steps) % steps : step);
  return actor;
}

glm::vec3 Vignette::BoneOf(size_t index, const std::string& bone, double game_seconds) const {
  const Mobile& mobile = mobiles_[index];
  if (IsCastersDouble(mobile)) return BoneOf(0, bone, game_seconds);
  // A spot on the ground has no pose, so only the height of a bone counts.
  if (mobile.character == nullptr) return mobile.home + kUp * setup_.caster->BoneAt(bone, "idle", 0).z;
  const Actor actor = ActorOf(index, game_seconds);
  const glm::vec3 place = mobile.character->BoneAt(bone, actor.action, actor.step);
  return actor.position + glm::vec3(Turned(place, actor.facing), place.z);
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
    if (mobiles_[i].character != nullptr) stage.actors.emplace_back(ActorOf(i, game_seconds)).tint = tints[i];
  }
  return stage;
}

}  // namespace kiln
