// Bakes one sprite: loads its models, poses them, draws them and writes the files.
#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

#include "base/text.h"
#include "formats/limits.h"
#include "formats/sprite/atlas_writer.h"
#include "formats/sprite/rules.h"
#include "jobs/bake/paints.h"
#include "jobs/bake/settings.h"
#include "jobs/bake/steps.h"
#include "jobs/bake/subject.h"
#include "render/geometry/animation.h"
#include "render/pixel/steady.h"

namespace kiln::bake {
namespace {

using Settings = v1::BakeSettings;

constexpr int kMaxSteps = 5000;

// Returns whether the model is moved to stand on the origin.
bool IsCentred(const Settings& settings) { return settings.has_fit_units() || settings.has_canvas_w(); }

// Variants share one scale, which fits the largest, so that they stay in proportion.
glm::dmat4 PlacementOf(const Settings& settings, const std::vector<Figure>& figures) {
  if (!IsCentred(settings)) return glm::scale(glm::dmat4(1), glm::dvec3(settings.scale()));
  Box all = figures.front().bounds;
  for (const Figure& figure : figures) {
    const glm::dvec3 to_first = figures.front().bounds.Foot() - figure.bounds.Foot();
    all.Include(figure.bounds.low + to_first);
    all.Include(figure.bounds.high + to_first);
  }
  return FitPlacement(all, settings.has_canvas_w() ? 1 : settings.fit_units());
}

SetOptions OptionsFor(const Settings& settings, const Subject& subject, const pixel::Paints* paints) {
  return {.bake = {.projection = ProjectionOf(settings),
                   .placement = PlacementOf(settings, subject.figures),
                   .frames = settings.frames(),
                   .supersample = settings.supersample(),
                   .back_mode = settings.back_mode() == Settings::BACK_MODE_PEEL ? BackMode::kPeel
                                                                                 : BackMode::kOpposite,
                   .ground = settings.ground(),
                   .paints = paints,
                   .light = {settings.light_right(), settings.light_up()},
                   .shadow = settings.shadow()},
          .bare = settings.bare()};
}

// The poses that a task bakes, by number: the steps of its clips or, if it has none, its figures at rest.
class Poses {
 public:
  Poses(const Settings& settings, const Subject& subject) : settings_(settings), subject_(subject) {
    for (const Model& model : subject.models)
      bones_.push_back(IsPixelArt(settings) ? FindBones(model, subject.clips) : std::vector<int>());
    for (const Clip& clip : subject.clips) {
      const Player& player = players_.emplace_back(subject.models.front(), clip, settings.in_place());
      too_many_ = static_cast<double>(steps_.size()) + player.seconds() * settings.fps() + 2 > kMaxSteps;
      if (too_many_) return;
      const std::vector<double> times = player.Steps(settings.fps());
      clips_.push_back({clip.name, player.loops(), times.size() > 1 ? times[1] : 1 / settings.fps(),
                        steps_.size(), times.size()});
      for (const double time : times) steps_.emplace_back(players_.size() - 1, time);
    }
  }

  bool too_many() const { return too_many_; }
  const std::vector<ClipSteps>& clips() const { return clips_; }
  int count() const { return static_cast<int>(steps_.empty() ? subject_.figures.size() : steps_.size()); }

  Surface Get(int index) const {
    if (!steps_.empty()) {
      return Flatten(subject_.models.front(), players_[steps_[index].first].At(steps_[index].second), kNone,
                     bones_.front());
    }
    const Figure& figure = subject_.figures[index];
    const Model& model = subject_.models[figure.model];
    Pose pose = RestPose(model);
    if (IsCentred(settings_)) pose.shift = subject_.figures.front().bounds.Foot() - figure.bounds.Foot();
    return Flatten(model, pose, figure.scene, bones_[figure.model]);
  }

 private:
  const Settings& settings_;
  const Subject& subject_;
  // For each model. Only the pixel style needs them.
  std::vector<std::vector<int>> bones_;
  std::vector<Player> players_;
  std::vector<ClipSteps> clips_;
  // For each step, the index of its clip's player and its time in that clip.
  std::vector<std::pair<size_t, double>> steps_;
  bool too_many_ = false;
};

// Joins variants into one sprite, and adds the footprint and Wang set, which the baker need not know of.
void AddMetadata(const Settings& settings, std::vector<SetMember>& sprites) {
  if (settings.variants()) sprites = {JoinVariants(sprites)};
  for (SetMember& member : sprites) {
    for (Sprite* sprite : {&member.sprite, member.bare ? &*member.bare : &member.sprite}) {
      sprite->footprint = {settings.footprint_x(), settings.footprint_y()};
      if (settings.has_wang_p()) sprite->wang = {settings.wang_p(), sprite->variants / 16};
    }
  }
}

class Bake {
 public:
  Bake(const v1::BakeTask& task, const Subject& subject, const pixel::Paints* paints, Context& context)
      : task_(task),
        subject_(subject),
        context_(context),
        poses_(task.settings(), subject),
        options_(OptionsFor(task.settings(), subject, paints)) {
    options_.clips = poses_.clips();
    if (paints != nullptr && !subject.clips.empty()) options_.bake.drift = pixel::kMostDrift;
  }

  absl::Status Run(OutputTree& outputs) {
    const std::string& file = task_.models(0);
    if (poses_.too_many()) {
      return context_.Refuse(
          "too-large", {file, "/animations"},
          fmt::format("its clips have over {} steps; bake fewer, or lower --fps", kMaxSteps));
    }
    const int runs = options_.bake.frames * (options_.bare ? 2 : 1);
    if (task_.settings().aseprite() && (runs * poses_.count() > kMostAsepriteFrames ||
                                        runs * std::ssize(poses_.clips()) > limits::kAsepriteTags)) {
      return context_.Refuse(
          "too-large", {file},
          fmt::format("its Aseprite file would have over {} frames or {} tags; bake fewer clips or facings",
                      kMostAsepriteFrames, limits::kAsepriteTags));
    }
    absl::Status status = DrawAndWrite(outputs);
    if (absl::IsOutOfRange(status))
      return context_.Refuse("too-large", {file},
                             MessageOf(status) + "; make it smaller with " +
                                 (task_.settings().has_canvas_w() ? "--canvas" : "--fit or --scale"));
    if (absl::IsNotFound(status))
      return context_.Refuse("nothing-visible", {file},
                             MessageOf(status) + ": " + WhyInvisible(poses_.Get(0)));
    return status;
  }

 private:
  // Returns a posed surface, and reports the problems that only posing shows. It is empty after an error.
  Surface CheckedSurface(int index) {
    Surface surface = poses_.Get(index);
    const std::string& file = task_.models(subject_.clips.empty() ? subject_.figures[index].model : 0);
    if (!surface.IsFinite()) {
      context_.problems().Error("not-finite", {file, "/nodes"},
                                "its transforms send vertices to infinity; check their scales");
      return {};
    }
    // A clip may well dip below the ground, or leave the origin.
    if (!IsCentred(task_.settings()) && (index == 0 || subject_.clips.empty())) {
      WarnOfPlacement(surface, options_.bake.placement, subject_.clips.empty(), file, context_.problems());
    }
    if (index == 0) triangles_ = static_cast<int64_t>(surface.TriangleCount());
    return surface;
  }

  void FitCanvas() {
    const Settings& settings = task_.settings();
    // Pixel art's outline lies outside the model.
    const pixel::Paints* paints = options_.bake.paints;
    const int extra = options_.bake.drift + (paints != nullptr && paints->style.has_lines ? 1 : 0);
    options_.canvas = FitToCanvas(
        poses_.count(), [&](int index) { return CheckedSurface(index); },
        {settings.canvas_w(), settings.canvas_h()}, settings.margin() + extra, options_.bake);
  }

  absl::Status DrawAndWrite(OutputTree& outputs) {
    Problems& problems = context_.problems();
    if (task_.settings().has_canvas_w()) FitCanvas();
    KILN_ASSIGN_OR_RETURN(gl::Device * device, context_.OpenDevice());
    absl::StatusOr<std::vector<SetMember>> baked = BakeSet(
        *device, poses_.count(), [&](int index) { return CheckedSurface(index); }, options_,
        context_.Progress(0.1, 0.8));
    if (problems.has_errors()) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(std::vector<SetMember> sprites, std::move(baked));
    AddMetadata(task_.settings(), sprites);
    const Sprite& first = sprites.front().sprite;
    if ((first.variants > 1 || first.frames > 8) && first.texels.width > limits::kPictureSide) {
      return absl::OutOfRangeError(fmt::format("its {} would be {} px wide, and the limit is {}",
                                               first.variants > 1 ? "variants" : "facings",
                                               first.texels.width, limits::kPictureSide));
    }
    // A manifest's defaults may ask for twins of everything.
    if (task_.settings().bare() && !task_.thumbnail() && !first.HasDebris() && poses_.clips().empty()) {
      problems.Warning("nothing-vanishes", {task_.models(0), "/materials"},
                       "its twin is the same as the sprite; name what should go with --vanish");
    }
    CheckGround(first, {task_.models(0)}, Severity::kWarning, problems);

    const auto count = static_cast<int64_t>(sprites.size());
    context_.Log(fmt::format("{} in {} of {}x{}", CountOf(triangles_, "triangle"),
                             CountOf(count * first.frames, "frame"), first.frame_width(),
                             first.frame_height()));
    context_.Count("sprites", static_cast<double>(count));
    context_.Count("frames", static_cast<double>(count * first.frames));
    context_.Count("triangles", static_cast<double>(triangles_));
    const pixel::Paints* paints = options_.bake.paints;
    return WriteSprites(task_, sprites, poses_.clips(),
                        paints != nullptr ? paints->palette : std::vector<Rgba>(), context_.Progress(0.8, 1),
                        outputs);
  }

  const v1::BakeTask& task_;
  const Subject& subject_;
  Context& context_;
  Poses poses_;
  SetOptions options_;
  int64_t triangles_ = 0;
};

absl::Status RunTask(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (!task.contact_sheet().empty()) return WriteContactSheet(task, inputs, context, outputs);
  if (!task.palette_of().empty()) return WriteJobPalette(task, inputs, context, outputs);
  // Models often share textures, so decoded pictures are kept from one task to the next.
  static PictureCache pictures;
  // The sprite's own task gives its warnings, so a task of wishes reports only a model that does not load.
  Problems of_wishes;
  Problems& problems = task.wishes() ? of_wishes : context.problems();
  CheckSpriteName(task.name(), task.models(0), problems);
  const std::optional<Subject> subject = LoadSubject(task, inputs, pictures, problems);
  if (!subject) {
    context.problems().Append(of_wishes);
    return absl::OkStatus();
  }
  if (task.wishes()) return WriteWishes(task, *subject, outputs);
  const std::unique_ptr<pixel::Paints> paints = ChoosePaints(task, *subject, inputs, problems);
  if (problems.has_errors()) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(context.Advance(0.1));
  return Bake(task, *subject, paints.get(), context).Run(outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanBake, RunTask, {.draws = true, .validators = Validators()});
}

}  // namespace kiln::bake
