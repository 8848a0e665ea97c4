#include "formats/artpack/opened_pack.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/picture/picture.h"

namespace kiln::art {
namespace {

// Each picture may take a few hundred MiB while it is open.
constexpr int kMostPicturesAtOnce = 4;

bool Refuses(const Problem& problem) { return problem.code.starts_with("pack-"); }

// Returns whether a file is one that any folder may have.
bool IsPaperwork(std::string_view path) {
  const std::string name = AsciiLower(FileNameOf(path));
  return name.starts_with("readme") || name.starts_with("licen") || name.starts_with("copying");
}

class Opener {
 public:
  Opener(OpenedPack& pack, int threads, const ProgressCallback& progress)
      : pack_(pack), source_(*pack.source), threads_(threads), progress_(progress) {}

  absl::Status Run() {
    const NamedFile manifest{kManifestName, {source_.TreePathOf(kManifestName)}};
    Problems unread;
    const auto bytes =
        source_.Holds(manifest, unread) ? source_.tree().Read(manifest.named_at.file, unread) : std::nullopt;
    for (const Problem& problem : unread.list()) {
      Refuses(problem) ? pack_.problems.Add(problem)
                       : RefusePack("pack-toml", problem.place, problem.message, pack_.problems);
    }
    if (!bytes) return absl::OkStatus();
    pack_.manifest = ReadManifest(*bytes, manifest.named_at.file, pack_.problems);
    KILN_RETURN_IF_ERROR(ReadLevels());
    if (source_.packed() == nullptr) KILN_RETURN_IF_ERROR(OpenPictures());
    for (size_t i = 0; i < pack_.models.size(); ++i) CheckModel(pack_.manifest.models[i], pack_.models[i]);
    for (const SurfaceEntry& surface : pack_.manifest.surfaces)
      CheckSurface(surface, pack_.surfaces.emplace_back());
    if (source_.packed() == nullptr && !pack_.problems.has_errors()) ReportUnnamed();
    RefuseIfNoModelReads();
    return absl::OkStatus();
  }

 private:
  absl::Status ReadLevels() {
    for (const ModelEntry& entry : pack_.manifest.models) {
      OpenedModel& model = pack_.models.emplace_back();
      for (const Level& level : entry.levels) {
        KILN_RETURN_IF_ERROR(progress_(0.5 * static_cast<double>(pack_.models.size()) /
                                       static_cast<double>(pack_.manifest.models.size())));
        // Each level has its own list, so that one level's error does not hide another's.
        Problems found;
        model.levels.push_back(level.file.path.empty() ? LevelFacts() : ReadLevel(source_, level, found));
        for (const Problem& problem : found.list()) model.problems.Add(problem);
      }
    }
    return absl::OkStatus();
  }

  std::set<std::string> NamedPictures() const {
    std::set<std::string> paths;
    for (const OpenedModel& model : pack_.models) {
      for (const LevelFacts& level : model.levels) {
        for (const PictureUse& use : level.pictures) paths.insert(use.recipe.paths[kBaseColor]);
      }
    }
    for (const SurfaceEntry& surface : pack_.manifest.surfaces) {
      for (const NamedFile& file : surface.Files()) paths.insert(file.path);
    }
    paths.erase("");
    return paths;
  }

  absl::Status OpenPictures() {
    const std::set<std::string> paths = NamedPictures();
    std::vector<std::pair<PictureFacts*, std::string>> batch;
    for (const std::string& path : paths) {
      Problems unread;
      PictureFacts& facts = pack_.pictures[path];
      if (auto bytes = source_.tree().Read(source_.TreePathOf(path), unread))
        batch.emplace_back(&facts, *std::move(bytes));
      if (unread.has_errors()) facts.fault = "cannot be read: " + unread.list()[0].message;
      if (std::ssize(batch) < std::min(threads_, kMostPicturesAtOnce) && path != *paths.rbegin()) continue;
      ParallelFor(static_cast<int>(batch.size()), [&](int i) {
        const absl::StatusOr<Image> picture = DecodePngStrictly(batch[i].second);
        *batch[i].first =
            picture.ok() ? PictureFacts::Of(*picture) : PictureFacts{MessageOf(picture.status())};
      });
      batch.clear();
      KILN_RETURN_IF_ERROR(progress_(0.5 + 0.5 * static_cast<double>(pack_.pictures.size()) /
                                               static_cast<double>(paths.size())));
    }
    return absl::OkStatus();
  }

  bool HasRecord(const Recipe& recipe) const {
    return source_.packed()->Find(/*is_made=*/true, recipe.Key()) != nullptr;
  }

  // Returns the picture's measurements, or null if it does not open or the pack is a packed file.
  const PictureFacts* CheckPicture(const NamedFile& file, const Recipe& recipe, Problems& problems) const {
    if (source_.packed() != nullptr) {
      if (HasRecord(recipe)) return nullptr;
      problems.Error(
          "missing-file", file.named_at,
          fmt::format("the record \"{}\" is not in the packed file; mend the folder and pack it again",
                      Printable(recipe.Key(), 600)));
      return nullptr;
    }
    if (!source_.Holds(file, problems)) return nullptr;
    const PictureFacts& facts = pack_.pictures.at(file.path);
    if (facts.fault.empty()) return &facts;
    problems.Error("bad-picture", file.named_at,
                   fmt::format("\"{}\" {}", Printable(file.path, 300), facts.fault));
    return nullptr;
  }

  void CheckModel(const ModelEntry& entry, OpenedModel& model) const {
    const auto is_unnamed = [](const LevelFacts& level) { return level.files.empty(); };
    if (!model.problems.has_errors() && std::ranges::none_of(model.levels, is_unnamed)) {
      AdviseOnLevels(entry, model.levels, model.problems);
    }
    for (size_t i = 0; i < model.levels.size(); ++i) {
      for (const PictureUse& use : model.levels[i].pictures) {
        const PictureFacts* facts =
            CheckPicture({use.recipe.paths[kBaseColor], use.named_at}, use.recipe, model.problems);
        if (facts != nullptr)
          AdviseOnModelPicture(entry.levels[i], model.levels[i].bounds, use, *facts, model.problems);
      }
    }
  }

  void CheckSurface(const SurfaceEntry& surface, OpenedSurface& opened) {
    if (const std::vector<Recipe> recipes = RecipesOfMaps(surface); !recipes.empty()) {
      source_.packed() != nullptr ? CheckRecords(surface, recipes, opened.problems)
                                  : CheckMaps(surface, recipes.back(), opened.problems);
    }
    for (const LonePicture& picture : surface.lone_pictures) {
      CheckPicture(picture.file, Recipe::Of(picture),
                   picture.kind == RecordKind::kMoon ? opened.problems : opened.extras);
    }
  }

  // Dereth's own packers each write one form's record, so either will do.
  void CheckRecords(const SurfaceEntry& surface, const std::vector<Recipe>& recipes, Problems& problems) {
    const auto held = std::ranges::count_if(recipes, [&](const Recipe& recipe) { return HasRecord(recipe); });
    if (held == 0) CheckPicture(surface.maps[kBaseColor], recipes.front(), problems);
    if (held > 0 && held < std::ssize(recipes)) ++pack_.one_form_materials;
  }

  // `recipe` is the one for the second form of the client.
  void CheckMaps(const SurfaceEntry& surface, const Recipe& recipe, Problems& problems) const {
    for (const SurfaceMap map : MapsOf(recipe.kind)) {
      if (recipe.paths[map].empty()) continue;
      const PictureFacts* facts = CheckPicture(surface.maps[map], recipe, problems);
      if (facts != nullptr) AdviseOnSurfaceMap(surface, map, *facts, problems);
    }
    if (!surface.keeps_retail_picture) return;
    if (recipe.LeadingPath().empty() && !surface.has_finish) {
      problems.Error("empty-material", surface.place,
                     "it keeps the game's own picture and adds nothing to it; give it a normal, roughness, "
                     "occlusion or height, or a finish such as gloss");
    }
    if (!surface.maps[kBaseColor].path.empty()) CheckFallbackColor(surface, problems);
  }

  // Only the first form's client reads the base colour of a material that keeps the retail picture.
  void CheckFallbackColor(const SurfaceEntry& material, Problems& problems) const {
    Problems found;
    CheckPicture(material.maps[kBaseColor], Recipe::Of(material, RecordKind::kFirstMaterial), found);
    for (const Problem& problem : found.list()) {
      Refuses(problem) ? problems.Add(problem)
                       : problems.Warning("one-form", problem.place,
                                          fmt::format("the first form's client drops {}: {}",
                                                      material.Title(), problem.message));
    }
  }

  // The first form's client counts only [[model]], and the second's counts covers too. A packed file is
  // spared the second's rule, as it may have been packed for the first form alone.
  void RefuseIfNoModelReads() {
    const std::vector<ModelEntry>& entries = pack_.manifest.models;
    if (entries.empty() || entries[0].table == "skin") return;
    if (entries[0].IsOfSecondForm() && source_.packed() != nullptr) return;
    for (size_t i = 0; i < entries.size(); ++i) {
      const bool counts =
          entries[i].table != "skin" && entries[i].IsOfSecondForm() == entries[0].IsOfSecondForm();
      if (counts && !pack_.models[i].problems.has_errors()) return;
    }
    RefusePack("pack-no-models", entries[0].place,
               "it lists models, and none of them can be read; mend at least one", pack_.problems);
  }

  void ReportUnnamed() {
    // The names are folded, since one in the wrong case has its own error.
    std::set<std::string> named = {FoldPath(kManifestName)};
    for (const std::string& path : NamedPictures()) named.insert(FoldPath(path));
    for (const OpenedModel& model : pack_.models) {
      for (const LevelFacts& level : model.levels) {
        // A level that did not open might have named any file.
        if (!level.lists_all_files) return;
        for (const std::string& path : level.files) named.insert(FoldPath(path));
      }
    }
    for (const std::string& file : source_.tree().FilesBelow(source_.folder())) {
      if (named.contains(FoldPath(*PathBelow(source_.folder(), file))) || IsPaperwork(file)) continue;
      pack_.problems.Warning("unused-file", {file},
                             "nothing that the game reads names this file, so it is not packed; "
                             "name it, or move it out");
    }
  }

  OpenedPack& pack_;
  const PackSource& source_;
  int threads_;
  const ProgressCallback& progress_;
};

}  // namespace

std::vector<Problem> OpenedPack::AllProblems() const {
  std::vector<Problem> all = problems.list();
  const auto add = [&](const Entry& entry, const Problems& found, bool are_extras) {
    for (Problem problem : found.list()) {
      if (problem.severity == Severity::kError && !Refuses(problem)) {
        problem.message.insert(0, entry.Title() + (are_extras ? " lacks a picture: " : " is dropped: "));
        // A file that was packed for the first form alone is sound for that client.
        if (source->packed() != nullptr && problem.code == "missing-file" &&
            (are_extras || entry.IsOfSecondForm()))
          problem = {Severity::kWarning, "one-form", problem.place,
                     "in the second form's client, " + problem.message};
      }
      all.push_back(std::move(problem));
    }
  };
  for (size_t i = 0; i < models.size(); ++i)
    add(manifest.models[i], models[i].problems, /*are_extras=*/false);
  for (size_t i = 0; i < surfaces.size(); ++i) {
    add(manifest.surfaces[i], surfaces[i].problems, /*are_extras=*/false);
    add(manifest.surfaces[i], surfaces[i].extras, /*are_extras=*/true);
  }
  // The most severe come first, so that a long list cannot crowd them out.
  std::ranges::stable_sort(all, {}, [](const Problem& problem) {
    return Refuses(problem) ? 0 : problem.severity == Severity::kError ? 1 : 2;
  });
  return all;
}

absl::StatusOr<OpenedPack> OpenPack(const InputTree& inputs, const std::string& path, int threads,
                                    const ProgressCallback& progress) {
  OpenedPack pack;
  pack.source = PackSource::Open(inputs, path, pack.problems);
  if (pack.source && pack.source->packed() != nullptr) {
    KILN_RETURN_IF_ERROR(pack.source->packed()->Verify([&] { return progress(0); }, pack.problems));
  }
  if (!pack.problems.has_errors()) KILN_RETURN_IF_ERROR(Opener(pack, threads, progress).Run());
  pack.is_refused = pack.problems.has_errors() || std::ranges::any_of(pack.AllProblems(), Refuses);
  return pack;
}

}  // namespace kiln::art
