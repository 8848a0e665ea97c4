// Bakes one sprite: loads its models, poses them, draws them and writes the files.
#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

#include "base/text.h"
#include "formats/limits.h"
#include "formats/sprite/atlas_writer.h"
#include "formats/sprite/rules.h"
#include "jobs/bake/paints.h"
#include "jobs/bake/poses.h"
#include "jobs/bake/settings.h"
#include "jobs/bake/steps.h"
#include "jobs/bake/subject.h"
#include "render/pixel/steady.h"

namespace kiln::bake {
namespace {

using Settings = v1::BakeSettings;

// Returns whether a task bakes a sprite itself, and not one of its layers or skins.
bool IsBody(const v1::BakeTask& task) { return !task.has_layer() && !task.has_skin(); }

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

// Joins variants into one sprite, and adds the footprint and Wang set, which the baker need not know of.
void AddMetadata(const Settings& settings, std::vector<SetMember>& sprites) {
  if (settings.variants()) sprites = {JoinVariants(sprites)};
  for (Sprite* sprite : SpritesOf(sprites)) {
    sprite->footprint = {settings.footprint_x(), settings.footprint_y()};
    if (settings.has_wang_p()) sprite->wang = {settings.wang_p(), sprite->variants / 16};
  }
}

class Bake {
 public:
  Bake(const v1::BakeTask& task, const Subject& subject, const SpritePaints& paints, const InputTree& inputs,
       Context& context)
      : task_(task),
        subject_(subject),
        paints_(paints),
        inputs_(inputs),
        context_(context),
        poses_(task, subject, context.problems()),
        options_(OptionsFor(task.settings(), subject, paints.usual.get())) {
    AddTints(task.settings(), subject, options_.bake);
    options_.may_be_empty = task.may_be_empty() && !task.has_layer();
    if (!paints.usual || subject.takes.empty()) return;
    options_.bake.drift = pixel::kMostDrift;
    if (task.has_layer()) options_.body_of = [this](int index) { return poses_.BodyAt(index); };
  }

  absl::Status Run(OutputTree& outputs) {
    if (context_.problems().has_errors()) return absl::OkStatus();
    const std::string& file = task_.layer().model().empty() ? task_.models(0) : task_.layer().model();
    const int runs = options_.bake.frames * (options_.bare ? 2 : 1);
    if (task_.settings().aseprite() && (runs * poses_.count() > kMostAsepriteFrames ||
                                        runs * std::ssize(subject_.takes) > limits::kAsepriteTags)) {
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
    const std::string& file = task_.models(subject_.takes.empty() ? subject_.figures[index].model : 0);
    if (!surface.IsFinite()) {
      context_.problems().Error("not-finite", {file, "/nodes"},
                                "its transforms send vertices to infinity; check their scales");
      return {};
    }
    // A clip may well dip below the ground, or leave the origin.
    if (IsBody(task_) && !IsCentred(task_.settings()) && (index == 0 || subject_.takes.empty())) {
      WarnOfPlacement(surface, options_.bake.placement, subject_.takes.empty(), file, context_.problems());
    }
    if (index == 0) triangles_ = static_cast<int64_t>(surface.TriangleCount());
    return surface;
  }

  void FitCanvas() {
    const Settings& settings = task_.settings();
    // Pixel art's outline lies outside the model.
    const pixel::Paints* paints = options_.bake.paints;
    const int extra = options_.bake.drift + (paints != nullptr && paints->style.has_lines ? 1 : 0);
    const auto whole_at = [&](int index) {
      return subject_.rig ? poses_.WholeAt(index) : CheckedSurface(index);
    };
    const Rect canvas = FitToCanvas(poses_.count(), whole_at, {settings.canvas_w(), settings.canvas_h()},
                                    settings.margin() + extra, options_.bake);
    // A layer takes its body's scale, but may reach past the canvas.
    if (!task_.has_layer()) options_.canvas = canvas;
  }

  // Adds all that is not drawn: the markers, the skin's colours, and what the body hides of a layer.
  absl::Status Finish(std::vector<SetMember>& sprites) {
    for (int i = 0; i < std::ssize(sprites); ++i) {
      KILN_RETURN_IF_ERROR(context_.Advance(0.8));
      poses_.Measure(i, options_.bake, sprites[i].sprite);
    }
    for (const SpriteTint& tint : TintsOfSkin(task_.skin(), options_.bake.paints)) {
      for (Sprite* sprite : SpritesOf(sprites)) Recolor(tint, *sprite);
    }
    if (task_.has_layer()) KILN_RETURN_IF_ERROR(CutOutBody(inputs_, sprites, context_));
    AddMetadata(task_.settings(), sprites);
    return absl::OkStatus();
  }

  absl::Status DrawAndWrite(OutputTree& outputs) {
    Problems& problems = context_.problems();
    if (task_.settings().has_canvas_w()) FitCanvas();
    options_.clips = poses_.Clips(options_.bake.placement);
    for (size_t i = 0; i < paints_.by_take.size(); ++i) options_.clips[i].paints = paints_.by_take[i].get();
    KILN_ASSIGN_OR_RETURN(gl::Device * device, context_.OpenDevice());
    absl::StatusOr<std::vector<SetMember>> baked = BakeSet(
        *device, poses_.count(), [&](int index) { return CheckedSurface(index); }, options_,
        context_.Progress(0.1, 0.8));
    if (problems.has_errors()) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(std::vector<SetMember> sprites, std::move(baked));
    KILN_RETURN_IF_ERROR(Finish(sprites));
    const Sprite& first = sprites.front().sprite;
    if ((first.variants > 1 || first.frames > 8) && first.texels.width > limits::kPictureSide) {
      return absl::OutOfRangeError(fmt::format("its {} would be {} px wide, and the limit is {}",
                                               first.variants > 1 ? "variants" : "facings",
                                               first.texels.width, limits::kPictureSide));
    }
    // A manifest's defaults may ask for twins of everything.
    if (task_.settings().bare() && IsBody(task_) && !task_.thumbnail() && !first.HasDebris() &&
        subject_.takes.empty()) {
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
    return WriteSprites(task_, sprites, options_.clips, paints_.Palette(first), context_.Progress(0.8, 1),
                        outputs);
  }

  const v1::BakeTask& task_;
  const Subject& subject_;
  const SpritePaints& paints_;
  const InputTree& inputs_;
  Context& context_;
  Poses poses_;
  SetOptions options_;
  int64_t triangles_ = 0;
};

// Many tasks may load one model. Only the one that bakes it in its own colours gives its warnings.
std::optional<Subject> LoadAndReport(const v1::BakeTask& task, const InputTree& inputs, Problems& problems) {
  // Models often share textures, so decoded pictures are kept from one task to the next.
  static PictureCache pictures;
  Problems found;
  CheckSpriteName(task.name(), task.models(0), found);
  std::optional<Subject> subject = LoadSubject(task, inputs, pictures, found);
  for (const Problem& problem : found.list()) {
    const bool is_own = !task.wishes() && !task.has_skin() &&
                        (!task.has_layer() || problem.place.file == task.layer().model());
    if (is_own || !subject) problems.Add(problem);
  }
  return subject;
}

absl::Status RunTask(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (!task.contact_sheet().empty()) return WriteContactSheet(task, inputs, context, outputs);
  if (!task.palette_of().empty()) return WriteJobPalette(task, inputs, context, outputs);
  if (task.sums_up()) return SumUp(task, inputs, context, outputs);
  const std::optional<Subject> subject = LoadAndReport(task, inputs, context.problems());
  if (!subject) return absl::OkStatus();
  if (task.wishes()) return WriteWishes(task, *subject, outputs);
  const SpritePaints paints = ChoosePaints(task, *subject, inputs, context.problems());
  if (context.problems().has_errors()) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(context.Advance(0.1));
  return Bake(task, *subject, paints, inputs, context).Run(outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanBake, RunTask, {.draws = true, .validators = Validators()});
}

}  // namespace kiln::bake
