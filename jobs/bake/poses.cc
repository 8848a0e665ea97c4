#include "jobs/bake/poses.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "formats/limits.h"
#include "jobs/bake/settings.h"
#include "render/bake/markers.h"

namespace kiln::bake {
namespace {

// A time may lie this far past a clip's end, since people round the length that their program shows.
constexpr double kRoundingSeconds = 0.02;
// A range or a pause that is shorter than this is taken for none.
constexpr double kShortestSeconds = 1e-3;

// When each step of a clip is taken from it.
struct Timeline {
  Timeline(const Take& take, const Player& player) : end(player.seconds()) {
    const v1::ClipSettings& settings = take.settings;
    const auto within = [&](double time) { return std::min(time, player.seconds()); };
    const bool has_range = settings.range_size() == 2;
    if (has_range) start = within(settings.range(0));
    if (has_range) end = within(settings.range(1));
    if (has_range && end - start < kShortestSeconds) end = start;
    loops = settings.has_loop()
                ? settings.loop()
                : (player.loops() || take.loops_on_donor) && start == 0 && end == player.seconds();
    for (const v1::ClipSettings::Pose& pose : settings.poses()) times.push_back(within(pose.at()));
    if (times.empty()) times = EvenSteps(start, end, settings.fps(), loops);
  }

  double After(size_t step) const {
    return step + 1 < times.size() ? times[step + 1] : loops ? end : times[step];
  }

  double start = 0;
  double end;
  bool loops = false;
  std::vector<double> times;
};

// Returns what is wrong with the times of the settings, or "".
std::string FaultOfTimes(const v1::ClipSettings& settings, const Timeline& timeline, double seconds) {
  std::vector<double> times(settings.range().begin(), settings.range().end());
  for (const v1::ClipSettings::Pose& pose : settings.poses()) times.push_back(pose.at());
  for (const double time : times) {
    if (time > seconds + kRoundingSeconds)
      return fmt::format("lasts {:.4g} s, so it has no pose at {:g}; times are in seconds", seconds, time);
  }
  for (const v1::ClipSettings::Event& event : settings.events()) {
    for (const double time : event.times()) {
      if (time < timeline.start || time > timeline.end + kRoundingSeconds)
        return fmt::format(
            R"(is baked from {:.4g} to {:.4g} s, so it cannot have the event "{}" at {:g}; times are in seconds from its first keyframe)",
            timeline.start, timeline.end, event.name(), time);
    }
  }
  return "";
}

// A pose that has no hold shows until the next one's time, or if that is no later, for one step of the rate.
std::vector<double> DurationsOf(const v1::ClipSettings& settings, const Timeline& timeline) {
  std::vector<double> durations;
  for (const v1::ClipSettings::Pose& pose : settings.poses()) {
    const size_t step = durations.size();
    const double gap =
        (step + 1 < timeline.times.size() ? timeline.times[step + 1] : timeline.end) - timeline.times[step];
    durations.push_back(pose.has_hold() ? pose.hold() : gap > kShortestSeconds ? gap : 1 / settings.fps());
  }
  return durations;
}

// Each event falls on the step that is nearest to its time. Of two with one name, the later is kept.
std::vector<ClipTiming::Event> EventsOf(const v1::ClipSettings& settings, const std::vector<double>& times) {
  std::map<std::string, const v1::ClipSettings::Event*> by_name;
  for (const v1::ClipSettings::Event& event : settings.events()) by_name[event.name()] = &event;
  std::vector<ClipTiming::Event> events;
  for (const auto& [name, event] : by_name) {
    for (const double time : event->times()) {
      const auto nearest =
          std::ranges::min_element(times, {}, [&](double each) { return std::abs(each - time); });
      events.push_back({name, static_cast<int>(nearest - times.begin())});
    }
  }
  std::ranges::stable_sort(events, {}, &ClipTiming::Event::step);
  return events;
}

ClipTiming TimingOf(const Take& take, const Timeline& timeline) {
  const std::vector<double>& times = timeline.times;
  ClipTiming timing{take.clip.name, timeline.loops,
                    times.size() > 1 ? times[1] - times[0] : 1 / take.settings.fps(),
                    DurationsOf(take.settings, timeline), EventsOf(take.settings, times)};
  if (!timing.durations.empty())
    timing.step_seconds = timing.StartOf(times.size()) / static_cast<double>(times.size());
  return timing;
}

}  // namespace

Poses::Poses(const v1::BakeTask& task, const Subject& subject, Problems& problems)
    : settings_(task.settings()), subject_(subject) {
  for (size_t i = 0; i < subject.takes.size() && steps_.size() <= limits::kClipSteps; ++i)
    AddTake(i, task.models(0), problems);
  if (!subject.takes.empty()) return;
  for (const Model& model : subject.models) bones_.push_back(BonesOf(model, {}));
}

void Poses::AddTake(size_t index, const std::string& file, Problems& problems) {
  const Take& take = subject_.takes[index];
  const Player& player = players_.emplace_back(subject_.Rig(), take.clip, settings_.in_place());
  const auto& range = take.settings.range();
  const double seconds =
      range.size() == 2 ? std::min(range[1] - range[0], player.seconds()) : player.seconds();
  const double count =
      take.settings.poses().empty() ? seconds * take.settings.fps() + 2 : take.settings.poses_size();
  if (static_cast<double>(steps_.size()) + count > limits::kClipSteps) {
    steps_.resize(limits::kClipSteps + 1);
    return problems.Error(
        "too-large", {file, "/animations"},
        fmt::format("its clips have over {} steps; bake fewer, or lower --fps", limits::kClipSteps));
  }
  const Timeline timeline(take, player);
  if (const std::string fault = FaultOfTimes(take.settings, timeline, player.seconds()); !fault.empty())
    problems.Error("out-of-range", {file, "/animations"},
                   fmt::format("the clip \"{}\" {}", take.clip.name, fault));
  clips_.push_back({TimingOf(take, timeline), steps_.size(), timeline.times.size()});
  for (size_t step = 0; step < timeline.times.size(); ++step)
    steps_.push_back({index, timeline.times[step], timeline.After(step)});
  // Each clip has its own bones, so that baking another does not change it.
  bones_.push_back(BonesOf(subject_.models.front(), {&take.clip, 1}));
}

// A layer's parts take the nearest bones that the body has vertices on, since only those are kept steady.
Poses::Bones Poses::BonesOf(const Model& model, std::span<const Clip> clips) const {
  if (!IsPixelArt(settings_)) return {};
  if (!subject_.body || clips.empty()) return {.drawn = FindBones(model, clips)};
  const Model& body = *subject_.body;
  Bones bones{FindBones(body, clips), std::vector<int>(model.nodes.size())};
  std::set<size_t> has_vertices;
  for (const Part& part : Flatten(body, RestPose(body), kNone, bones.of_body).parts) {
    for (const Owner& owner : part.owners) has_vertices.insert(owner.bone());
  }
  for (const int node : model.order) {
    const int parent = model.nodes[node].parent;
    if (parent != kNone) bones.drawn[node] = bones.drawn[parent];
    if (node < std::ssize(body.nodes) && has_vertices.contains(bones.of_body[node]))
      bones.drawn[node] = bones.of_body[node];
  }
  return bones;
}

std::vector<ClipSteps> Poses::Clips(const glm::dmat4& placement) const {
  std::vector<ClipSteps> clips = clips_;
  const glm::dmat3 to_game = FacingMatrix(0, 1) * glm::dmat3(placement);
  for (size_t take = 0; take < clips.size() && settings_.in_place(); ++take) {
    std::vector<glm::dvec2>& moves = clips[take].root_motion;
    for (const Step& step : std::span(steps_).subspan(clips[take].first, clips[take].count))
      moves.emplace_back(to_game *
                         (players_[take].At(step.time).shift - players_[take].At(step.next_time).shift));
    if (std::ranges::all_of(moves, [](const glm::dvec2& move) { return glm::length(move) < 1e-5; }))
      moves.clear();
  }
  return clips;
}

Pose Poses::PoseOf(const Model& model, int index) const {
  if (steps_.empty()) {
    Pose pose = RestPose(model);
    if (IsCentred(settings_))
      pose.shift = subject_.figures.front().bounds.Foot() - subject_.figures[index].bounds.Foot();
    return pose;
  }
  Pose pose = players_[steps_[index].take].At(steps_[index].time);
  const Model& rig = subject_.Rig();
  if (&model == &rig) return pose;
  const Pose rest = RestPose(model);
  for (size_t node = 0; node < model.nodes.size(); ++node) {
    if (node < rig.nodes.size()) {
      // A layer or a hit box may show a node that the rig hides.
      if (model.nodes[node].visible && !rig.nodes[node].visible) pose.visible[node] = true;
      continue;
    }
    pose.locals.push_back(rest.locals[node]);
    pose.morph_weights.push_back(rest.morph_weights[node]);
    pose.visible.push_back(rest.visible[node]);
  }
  return pose;
}

Surface Poses::Get(int index) const {
  const size_t source = SourceOf(index);
  const Model& model = subject_.models[steps_.empty() ? source : subject_.takes[source].model];
  return Flatten(model, PoseOf(model, index), steps_.empty() ? subject_.figures[index].scene : kNone,
                 bones_[source].drawn);
}

Surface Poses::BodyAt(int index) const {
  return Flatten(*subject_.body, PoseOf(*subject_.body, index), kNone, bones_[SourceOf(index)].of_body);
}

Surface Poses::WholeAt(int index) const {
  return subject_.rig ? Flatten(*subject_.rig, PoseOf(*subject_.rig, index)) : Get(index);
}

void Poses::Measure(int index, const BakeOptions& options, Sprite& sprite) const {
  if (subject_.sockets.empty() && subject_.hit_boxes.empty()) return;
  const Model& model = subject_.measured ? *subject_.measured : subject_.models.front();
  const Pose pose = PoseOf(model, index);
  sprite.sockets = MeasureSockets(model, pose, subject_.sockets, options);
  sprite.hit_boxes = MeasureHitBoxes(model, pose, subject_.hit_boxes, subject_.undrawn_boxes, options);
}

}  // namespace kiln::bake
