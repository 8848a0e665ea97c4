// Reads a town and its paintings.
#include <fmt/core.h>

#include "base/parallel.h"
#include "base/text.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "jobs/town/steps.h"
#include "render/painted/figure.h"
#include "render/painted/matte.h"

namespace kiln::town {
namespace {

// This many paintings are decoded at once, and then their total size is checked against the limit.
constexpr int kPicturesAtOnce = 4;

void CheckCutOut(const Image& picture, const PictureName& name, Problems& problems) {
  const auto is_kept = [](Rgba texel) { return texel.a >= painted::kLeastKeptAlpha; };
  if (std::ranges::none_of(picture.cells, is_kept))
    return problems.Warning("nothing-visible", name.place,
                            "all of the painting is clear, or too faint for the alpha test");
  if (!std::ranges::all_of(picture.cells, is_kept)) return;
  const std::optional<Rgba> backdrop = painted::MeasureBackdrop(picture);
  if (backdrop && std::min(backdrop->r, backdrop->b) - backdrop->g > 110)
    problems.Warning("not-cut-out", name.place,
                     "the painting is still on magenta; cut it out with `kiln key`");
}

std::shared_ptr<const Image> Load(const PictureName& name, const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes = inputs.ReadReference(name.place, name.reference, problems);
  if (!bytes) return nullptr;
  absl::StatusOr<Image> picture = DecodeUpright(*bytes, name.reference);
  if (!picture.ok()) {
    problems.Error("bad-picture", name.place,
                   fmt::format("\"{}\" {}", Printable(name.reference, 300), MessageOf(picture.status())));
    return nullptr;
  }
  if (name.is_cut_out) CheckCutOut(*picture, name, problems);
  return std::make_shared<const Image>(*std::move(picture));
}

// Strips the town down to its structures. Returns, for each picture, whether it is still to be loaded.
std::vector<bool> KeepProxies(TownFile& file, const InputTree& inputs) {
  painted::Town& town = file.town;
  std::erase_if(town.structures, [](const painted::Structure& structure) { return structure.is_prop; });
  town.scenery.clear();
  town.waters.clear();
  std::vector<bool> wanted(file.pictures.size());
  for (const painted::Structure& structure : town.structures) {
    if (structure.painting == painted::kNoPicture) continue;
    const PictureName& name = file.pictures[structure.painting];
    wanted[structure.painting] = inputs.Resolve(name.place.file, name.reference).has_value();
  }
  return wanted;
}

// Returns why the traveller's painting does not look like one row of its poses, or "" if it does.
std::string WhyPosesMisfit(const painted::Town& town) {
  // A pose is suspect if it is wider than a horse and cart, or thinner than a stick figure.
  constexpr double kWidest = 2.5;
  constexpr double kThinnest = 0.15;
  const painted::Figure figure(town);
  const int poses = town.traveller.poses;
  const glm::ivec2 count = figure.CountFigures();
  if (count.y > 1)
    return fmt::format("the painting has {} rows of figures, which would all walk at once", count.y);
  if (figure.CutsThroughPaint())
    return fmt::format("cutting the painting into {} poses goes through its paint", poses);
  // Poses that touch count as one, so too few matter only if a cell is left empty.
  if (count.x > poses || (count.x > 0 && figure.HasEmptyPose()))
    return fmt::format("the painting has {} side by side, not {}", CountOf(count.x, "figure"), poses);
  if (figure.Aspect() <= kWidest && figure.Aspect() >= kThinnest) return "";
  return fmt::format("cut into {}, the painting makes a traveller {:.2g} times as wide as tall",
                     CountOf(poses, "pose"), figure.Aspect());
}

}  // namespace

std::vector<std::string> FilesOfTown(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = {path};
  Problems left_for_the_task;
  const auto file = ReadTownFile(Peek(path, inputs), path, left_for_the_task);
  for (const PictureName& picture : file ? file->pictures : std::vector<PictureName>()) {
    if (const auto found = inputs.Resolve(path, picture.reference)) files.push_back(found->path);
  }
  return files;
}

absl::StatusOr<std::optional<TownFile>> LoadTown(const std::string& path, Needs needs,
                                                 const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const std::optional<std::string> text = inputs.Read(path, problems);
  std::optional<TownFile> file = text ? ReadTownFile(*text, path, problems) : std::nullopt;
  if (!file) return std::nullopt;
  const std::vector<bool> wanted =
      needs == Needs::kProxies ? KeepProxies(*file, inputs) : std::vector(file->pictures.size(), true);
  auto& pictures = file->town.pictures;
  pictures.resize(wanted.size());
  int64_t texels = 0;
  for (int first = 0; first < std::ssize(pictures); first += kPicturesAtOnce) {
    KILN_RETURN_IF_ERROR(context.Advance(0));
    std::vector<Problems> found(std::min<size_t>(kPicturesAtOnce, pictures.size() - first));
    ParallelFor(static_cast<int>(found.size()), [&](int i) {
      if (wanted[first + i]) pictures[first + i] = Load(file->pictures[first + i], inputs, found[i]);
    });
    for (size_t i = 0; i < found.size(); ++i) {
      for (const Problem& problem : found[i].list()) problems.Add(problem);
      texels += pictures[first + i] ? std::ssize(pictures[first + i]->cells) : 0;
    }
    if (texels <= limits::kTownTexels) continue;
    problems.Error(
        "too-large", {path},
        fmt::format("its paintings have over {} pixels in all; shrink them with `kiln key --max-size`",
                    limits::kTownTexels));
    break;
  }
  return problems.has_errors() ? std::nullopt : std::move(file);
}

void CheckTraveller(const TownFile& file, const painted::Journey& journey, Problems& problems) {
  const painted::Traveller& traveller = file.town.traveller;
  const std::string misfit = traveller.painting == painted::kNoPicture ? "" : WhyPosesMisfit(file.town);
  if (!misfit.empty())
    problems.Warning("wrong-poses", {file.pictures[traveller.painting].place.file, "/traveller/poses"},
                     misfit + R"(; give the right "poses", side by side in one row)");
  for (const painted::Journey::Fault& fault : journey.faults()) {
    const Place& place = file.waypoints[fault.waypoint];
    if (fault.kind == painted::Journey::Fault::kCutOff) {
      problems.Error("no-way", place,
                     R"(no walkable ground leads here; move it, or join it up in "walkable")");
    } else {
      problems.Warning(
          "not-walkable", place,
          fmt::format("this is not on walkable ground, so the traveller goes to [{:.1f}, {:.1f}] instead",
                      fault.place.x, fault.place.y));
    }
  }
}

}  // namespace kiln::town
