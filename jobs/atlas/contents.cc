#include "jobs/atlas/contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/bytes.h"
#include "formats/limits.h"
#include "formats/references.h"
#include "formats/sheet/loader.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/reader.h"
#include "formats/sprite/views.h"
#include "jobs/atlas/sources.h"

namespace kiln::atlas {
namespace {

std::string DigestOfMaps(const AtlasMaps& maps) {
  Hasher hasher;
  for (const Image& picture : maps.pictures) {
    hasher.Add(fmt::format("{}x{};", picture.width, picture.height));
    hasher.Add(AsBytes(picture.cells));
  }
  return hasher.Finish();
}

// One sprite's folder, which any thread may read and cut into frames.
struct Step {
  struct Cuts {
    Cuts(const Sprite& sprite, bool with_screen_normals)
        : facts(sprite.facts()), size(sprite.Window().size()) {
      for (int view = 0; view < sprite.frames; ++view)
        cutouts.push_back(CutoutOf(sprite, view, with_screen_normals));
      for (int view = 0; view < sprite.frames && sprite.shadow_color; ++view)
        cutouts.push_back(ShadowCutoutOf(sprite, view));
      for (const Cutout& cutout : cutouts) digests.push_back(DigestOfMaps(cutout.maps));
    }

    SpriteFacts facts;
    glm::ivec2 size;
    // Each view, and then each view's shadow.
    std::vector<Cutout> cutouts;
    std::vector<std::string> digests;
  };

  void Read(const InputTree& inputs, bool with_screen_normals) {
    const std::optional<SetMember> read = ReadSprite(inputs, folder, problems);
    if (!read || problems.has_errors()) return;
    cuts.emplace_back(read->sprite, with_screen_normals);
    if (read->bare) cuts.emplace_back(*read->bare, with_screen_normals);
  }

  const Source* source;
  std::shared_ptr<const ClipTiming> timing;
  std::string folder;
  Problems problems;
  // The sprite's, and then its twin's.
  std::vector<Cuts> cuts;
};

class ContentsReader {
 public:
  ContentsReader(const v1::AtlasJob& job, const InputTree& inputs, Context& context)
      : job_(job),
        inputs_(inputs),
        context_(context),
        problems_(context.problems()),
        atlas_(contents_.atlas) {}

  absl::StatusOr<Contents> Read() && {
    sources_ = ListSources(job_, inputs_, problems_);
    std::vector<Step> steps;
    for (const Source& source : sources_) source.is_sheet ? AddSheet(source) : ListSteps(source, steps);
    // Steps are read a few at a time, so that repeated frames are never all in memory.
    constexpr size_t kAtOnce = 64;
    const auto needs_normals = [](const std::string& engine) { return engine != "tiled"; };
    const bool with_screen_normals = std::ranges::any_of(job_.engines(), needs_normals);
    for (size_t first = 0; first < steps.size() && atlas_.texels() <= limits::kAtlasTexels;
         first += kAtOnce) {
      KILN_RETURN_IF_ERROR(context_.Advance(0.6 * Fraction(first, steps.size())));
      const std::span some = std::span(steps).subspan(first, std::min(kAtOnce, steps.size() - first));
      ParallelFor(static_cast<int>(some.size()), [&](int i) { some[i].Read(inputs_, with_screen_normals); });
      for (Step& step : some) AddStep(step);
    }
    if (atlas_.texels() > limits::kAtlasTexels)
      problems_.Error("too-large", {},
                      fmt::format("the trimmed frames have over {} texels; make several atlases of them",
                                  limits::kAtlasTexels));
    if (atlas_.texels() > limits::kAtlasPagesOfTexels * job_.max_size() * job_.max_size())
      problems_.Error(
          "too-large", {},
          fmt::format("the frames would fill over {} pages; raise --max-size", limits::kAtlasPagesOfTexels));
    WarnOfOddSheets();
    return std::move(contents_);
  }

 private:
  void WarnOfOddSheets() {
    for (const PackedSheet& sheet : atlas_.sheets) {
      const std::optional<Projection>& view = sheet.options.projection;
      const auto suits = [&](const PackedSprite& sprite) { return sprite.facts().projection == view; };
      if (!view || atlas_.sprites.empty() || problems_.has_errors() ||
          std::ranges::any_of(atlas_.sprites, suits))
        continue;
      problems_.Warning(
          "mixed-projections", {},
          fmt::format("the sheet {} is for {}, and no sprite is; bake it with their --projection and --tile",
                      Printable(sheet.name, 200), DescribeProjection(*view)));
    }
  }

  void ListSteps(const Source& source, std::vector<Step>& steps) {
    for (const IndexedClip& clip : ClipsIn(inputs_, source.path, problems_)) {
      const auto timing = std::make_shared<const ClipTiming>(clip);
      for (const std::string& folder : clip.folders) steps.push_back({&source, timing, folder});
    }
    const std::string index = JoinPath(source.path, kLayerIndex);
    if (!inputs_.Contains(index)) return;
    if (const auto document = ReadJson(index, inputs_, problems_))
      contents_.wardrobes[source.name] = ReadLayerIndex(document->root());
  }

  int AddFrame(std::string name, Cutout cutout, const std::string& digest, glm::ivec2 size, glm::ivec2 anchor,
               const std::string& file) {
    const glm::ivec2 needed = cutout.maps.size() + 2 * job_.padding();
    if (std::max(needed.x, needed.y) > job_.max_size()) {
      problems_.Error(
          "too-large", {file},
          fmt::format(
              R"(the frame "{}" is {}x{} px with its padding, which a page of {} cannot hold; raise --max-size, or make it smaller)",
              name, needed.x, needed.y, job_.max_size()));
    }
    if (!names_.insert(name).second)
      problems_.Error(
          "duplicate-output", {file},
          fmt::format(R"(another frame is also named "{}"; rename this sprite, sheet or clip)", name));
    return atlas_.AddFrame(std::move(name), std::move(cutout), digest, size, anchor);
  }

  std::string NameOfCompanion(const Source& sheet, const std::string& companion) {
    const auto found = std::ranges::find(
        sources_, OptionsPathOf(std::string(FolderOf(sheet.path)), companion), &Source::path);
    if (found != sources_.end()) return found->name;
    problems_.Error(
        "missing-file", {sheet.path, "/with"},
        fmt::format(
            R"(it is spawned with "{}", which is not among what is packed; name that too, or their folder)",
            companion));
    return companion;
  }

  void AddSheet(const Source& source) {
    const std::string folder(FolderOf(source.path));
    const std::string name(StemOf(source.path));
    SheetFolder reader(inputs_, folder, problems_);
    const SheetOptions* options = reader.Find(name);
    if (options == nullptr || atlas_.texels() > limits::kAtlasTexels) return;
    const Sheet sheet = ReadSheet(inputs_, folder, name, *options, Severity::kWarning, problems_);
    if (sheet.picture.cells.empty()) return;
    PackedSheet& packed =
        atlas_.sheets.emplace_back(PackedSheet{source.name, *options, FrameTable(options->rows)});
    for (std::string& companion : packed.options.with) companion = NameOfCompanion(source, companion);
    for (int row = 0; row < options->rows; ++row) {
      for (int frame = 0; frame < options->frames; ++frame) {
        Cutout cutout = CutoutOf(sheet, row, frame);
        const std::string digest = DigestOfMaps(cutout.maps);
        packed.frames[row].push_back(AddFrame(fmt::format("{}/{:04}", packed.AnimationName(row), frame),
                                              std::move(cutout), digest, options->size, options->anchor,
                                              source.path));
      }
    }
  }

  void AddStep(Step& step) {
    problems_.Append(step.problems);
    for (size_t twin = 0; twin < step.cuts.size(); ++twin) {
      const std::string name = step.source->name + (twin == 0 ? "" : "/bare");
      const auto [entry, is_new] = sprites_.try_emplace(name, atlas_.sprites.size(), nullptr);
      auto& [index, timing] = entry->second;
      if (is_new)
        atlas_.sprites.push_back({.name = name, .folder = step.source->folder, .is_twin = twin != 0});
      PackedSprite& sprite = atlas_.sprites[index];
      if (std::exchange(timing, step.timing.get()) != step.timing.get())
        sprite.clips.push_back({*step.timing});
      AddViews(step.cuts[twin], JoinPath(step.folder, "sprite.json"), sprite);
    }
    step.cuts.clear();
  }

  // Adds a step to the sprite's last clip.
  void AddViews(Step::Cuts& cuts, const std::string& file, PackedSprite& sprite) {
    PackedClip& clip = sprite.clips.back();
    const size_t number = clip.steps.size();
    clip.steps.push_back(cuts.facts);
    const SpriteFacts& first = sprite.facts();
    if (first.frames != cuts.facts.frames || first.anchor != cuts.facts.anchor ||
        first.height_range != cuts.facts.height_range ||
        first.shadow_color.has_value() != cuts.facts.shadow_color.has_value())
      return problems_.Error("bad-clips", {file},
                             "it differs from the sprite's first step; bake the clips together");
    clip.frames.resize(first.frames);
    clip.shadows.resize(cuts.cutouts.size() - first.frames);
    for (int i = 0; i < std::ssize(cuts.cutouts); ++i) {
      const int view = i % first.frames;
      const std::string name = sprite.AnimationName(clip, view) + (i == view ? "" : "/shadow") +
                               (clip.name.empty() ? "" : fmt::format("/{:04}", number));
      (i == view ? clip.frames : clip.shadows)[view].push_back(
          AddFrame(name, std::move(cuts.cutouts[i]), cuts.digests[i], cuts.size, first.anchor, file));
    }
  }

  const v1::AtlasJob& job_;
  const InputTree& inputs_;
  Context& context_;
  Problems& problems_;
  Contents contents_;
  PackedAtlas& atlas_;
  std::vector<Source> sources_;
  std::set<std::string> names_;
  // By a sprite's name: its index, and the clip that its last step was of.
  std::map<std::string, std::pair<size_t, const ClipTiming*>> sprites_;
};

}  // namespace

absl::StatusOr<Contents> ReadContents(const v1::AtlasJob& job, const InputTree& inputs, Context& context) {
  return ContentsReader(job, inputs, context).Read();
}

}  // namespace kiln::atlas
