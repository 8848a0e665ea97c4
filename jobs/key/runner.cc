// Gives each picture a task, which cuts it out of its backdrop, trims it and shrinks it.
#include <fmt/core.h>

#include <map>

#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/picture/picture.h"
#include "image/bleed.h"
#include "image/mipmaps.h"
#include "jobs/key/formats.h"
#include "jobs/kit/job.h"
#include "kiln/v1/key.pb.h"
#include "render/painted/matte.h"

namespace kiln::key {
namespace {

using Job = v1::KeyJob;
using Task = v1::KeyTask;

// Kiln warns if more than this fraction of the subject has the key's hue. Less is only stray spill.
constexpr double kNoticeableHue = 0.02;

std::set<std::string> FindPictures(const Job& job, const InputTree& inputs, Problems& problems) {
  std::set<std::string> found;
  for (const std::string& path : job.pictures()) {
    std::vector<std::string> files = inputs.FilesBelow(path);
    std::erase_if(files, [](const std::string& file) { return !IsPictureName(file); });
    if (inputs.Contains(path)) files = {path};
    if (files.empty())
      problems.Error("missing-file", {path.empty() ? "." : path},
                     "there is no such file, nor a folder with a picture in it; check the path");
    found.insert(files.begin(), files.end());
  }
  return found;
}

bool HasClearBorder(const Image& picture) {
  int clear = 0;
  for (int x = 0; x < picture.width; ++x) clear += picture.at(x, 0).a == 0 ? 1 : 0;
  for (int y = 0; y < picture.height; ++y)
    clear += (picture.at(0, y).a == 0 ? 1 : 0) + (picture.at(picture.width - 1, y).a == 0 ? 1 : 0);
  return clear * 8 > picture.width + 2 * picture.height;
}

Image Halved(Image picture, const v1::KeySettings& settings) {
  const auto fits = [&](const Image& level) {
    return std::max(level.width, level.height) <= settings.max_size();
  };
  if (!settings.has_max_size() || fits(picture)) return picture;
  std::vector<Image> levels = BuildMipmaps(std::move(picture), TextureUse::kCutOut);
  return std::move(*std::ranges::find_if(levels, fits));
}

painted::KeptHue KeptHueOf(const v1::KeySettings& settings) {
  if (settings.keep_hue()) return painted::KeptHue::kAll;
  return settings.despill_all() ? painted::KeptHue::kNone : painted::KeptHue::kSolidPaint;
}

class Keyer {
 public:
  Keyer(const Task& task, Problems& problems)
      : settings_(task.settings()), place_{task.picture()}, problems_(problems) {}

  // Returns the finished picture, or an empty one after reporting an error.
  Image Cut(Image picture, bool is_lossy) {
    if (settings_.ground()) {
      painted::CalmGround(picture);
      return Halved(std::move(picture), settings_);
    }
    if (settings_.key().empty() && HasClearBorder(picture)) {
      problems_.Warning("already-cut", place_,
                        "its backdrop is clear already, so it was only trimmed and sized");
    } else if (!Matte(picture, is_lossy)) {
      return {};
    }
    if (std::ranges::none_of(picture.cells, [](Rgba texel) { return texel.a > 0; })) {
      problems_.Error("nothing-visible", place_, "all of it is backdrop, so nothing would be left");
      return {};
    }
    picture = Halved(settings_.no_trim() ? std::move(picture) : painted::Trimmed(picture), settings_);
    // This comes last, since shrinking may mix red and blue paint into the key's hue.
    if (key_ && settings_.despill_all()) painted::Despill(picture, *key_);
    BleedColor(picture, 1);
    return picture;
  }

 private:
  bool Matte(Image& picture, bool is_lossy) {
    key_ = settings_.key().empty() ? painted::MeasureBackdrop(picture) : ParseHexLevels(settings_.key());
    const double hued = key_ ? painted::Matte(picture, {*key_, is_lossy, KeptHueOf(settings_)}) : 0;
    if (!key_ || std::ranges::none_of(picture.cells, [](Rgba texel) { return texel.a < 128; })) {
      problems_.Error("no-backdrop", place_,
                      key_
                          ? fmt::format("it has no flat backdrop of {}; leave out --key to have one measured",
                                        settings_.key())
                          : "it has no flat backdrop along its border; paint it on magenta, name the colour "
                            "with --key, or for a tile give --ground");
      return false;
    }
    if (hued > kNoticeableHue && !settings_.keep_hue())
      problems_.Warning("key-in-subject", place_,
                        fmt::format("{:.0f}% of the subject has the backdrop's hue or is a shade of it, and "
                                    "lost that or became see-through; give "
                                    "--keep-hue, or use another backdrop",
                                    100 * hued));
    return true;
  }

  const v1::KeySettings& settings_;
  Place place_;
  Problems& problems_;
  std::optional<Rgba> key_;
};

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  // The keys are folded names, since some file systems ignore case.
  std::map<std::string, std::string> named;
  for (const std::string& file : FindPictures(job, inputs, context.problems())) {
    const std::string name(StemOf(file));
    if (const auto [first, is_new] = named.try_emplace(FoldPath(name), file); !is_new)
      context.problems().Error(
          "duplicate-output", {file},
          fmt::format("it and {} would both become {}.png; rename one, or key them apart", first->second,
                      name));
    Task spec;
    spec.set_picture(std::string(FileNameOf(file)));
    *spec.mutable_settings() = job.settings();
    TaskInputs files(inputs);
    files.Add(file);
    files.AssignTo(AddTask(name, spec, plan));
  }
  return absl::OkStatus();
}

absl::Status RunTask(const Task& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<std::string> bytes = inputs.Read(task.picture(), problems);
  if (!bytes) return absl::OkStatus();
  absl::StatusOr<Image> picture = DecodeUpright(*bytes);
  if (!picture.ok())
    return context.Refuse("bad-picture", {task.picture()}, "the picture " + MessageOf(picture.status()));
  KILN_RETURN_IF_ERROR(context.Advance(0.2));
  picture = Keyer(task, problems).Cut(*std::move(picture), !IsPng(*bytes));
  if (problems.has_errors()) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(context.Advance(0.6));
  context.Count("pictures", 1);
  return outputs.WriteEncoded(std::string(StemOf(task.picture())) + ".png", EncodePng(*picture));
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanJob, RunTask); }

}  // namespace kiln::key
