// Sorts files into sources.
#include <algorithm>

#include "base/tree_path.h"
#include "formats/aseprite/file_name.h"
#include "formats/atlas/reader.h"
#include "formats/document/json_formats.h"
#include "formats/extensions.h"
#include "formats/picture/animation.h"
#include "formats/references.h"
#include "formats/sheet/folder.h"
#include "jobs/sheets/overrides.h"
#include "jobs/sheets/source_names.h"
#include "jobs/sheets/steps.h"

namespace kiln::sheets {
namespace {

// Ranks the forms that one drawing may have. An export ranks before the file that it was exported from.
int RankOfForm(std::string_view file) {
  if (aseprite::HasExtension(file)) return 2;
  return HasEnding(file, {".webp", ".apng"}) ? 1 : 0;
}

bool IsBakedHeights(const std::string& file, const InputTree& inputs) {
  const std::string options = OptionsPathOfHeights(file);
  return inputs.Contains(options) && ParsedCandidate(options, Peek(options, inputs)).HasKey("projection");
}

std::vector<std::string> FilesIn(const std::string& folder, const v1::SheetsJob& job,
                                 const std::set<std::string>& packed, const InputTree& inputs) {
  std::vector<std::string> files = inputs.FilesBelow(folder);
  std::erase_if(files, [&](const std::string& file) {
    const bool is_output =
        packed.contains(file) ||
        (job.has_packed_folder() && job.packed_folder() != folder && FolderOf(file) == job.packed_folder());
    const bool is_helper = ('/' + *PathBelow(folder, file)).find("/_") != std::string::npos;
    return !HasSourceEnding(file) || is_output || is_helper || IsBakedHeights(file, inputs);
  });
  return files;
}

class Search {
 public:
  Search(const v1::SheetsJob& job, const std::set<std::string>& packed, const InputTree& inputs,
         Problems& problems)
      : job_(job), packed_(packed), inputs_(inputs), problems_(problems) {}

  std::vector<SourceSpec> Run() {
    for (const std::string& path : job_.sources()) inputs_.Contains(path) ? AddNamed(path) : AddFolder(path);
    std::ranges::sort(files_, NaturallyBefore);
    // Atlases come first, to claim their pictures.
    for (const std::string& file : files_) {
      if (HasEnding(file, ".json") && MayBeAtlas(file) && claimed_.insert(file).second) AddAtlas(file);
    }
    DropOtherForms();
    for (const std::string& file : files_) {
      if (claimed_.insert(file).second) AddOther(file);
    }
    for (auto& [place, files] : series_) {
      std::ranges::stable_sort(files, {}, [](const std::string& file) { return NumberOf(StemOf(file)); });
      const std::string_view stem = StemOf(files[0]);
      found_.push_back(files.size() == 1 ? SpecOf(SourceSpec::KIND_PICTURE, files, stem)
                                         : SpecOf(SourceSpec::KIND_SEQUENCE, files,
                                                  SequenceName(atlas::SeriesOf(stem).value_or(""),
                                                               FileNameOf(place.first))));
    }
    return std::move(found_);
  }

 private:
  // Returns the file that has the same stem and this ending, or "".
  std::string Beside(const std::string& file, std::string_view ending) const {
    return inputs_.FindFile(FolderOf(file), std::string(StemOf(file)).append(ending));
  }

  // A picture stands for its atlas, and an options file for its picture.
  void AddNamed(const std::string& file) {
    files_.push_back(file);
    if (HasPictureExtension(file) && MayBeAtlas(Beside(file, ".json")))
      files_.push_back(Beside(file, ".json"));
    for (const char* ending : kDescribedEndings) {
      if (HasEnding(file, ".json") && inputs_.Contains(Beside(file, ending)) && !MayBeAtlas(file))
        return files_.push_back(Beside(file, ending));
    }
    if (HasPictureExtension(file) || aseprite::HasExtension(file) ||
        HasEnding(file, {".gif", ".js", ".json"}))
      return;
    problems_.Error("unknown-format", {file},
                    HasEnding(file, ".tps")
                        ? "this is TexturePacker's own file; publish a sheet with JSON data, and name that"
                        : "a source is a .px.js script, a picture, a GIF, an Aseprite file, an atlas's JSON "
                          "or a folder of them");
  }

  void AddFolder(const std::string& folder) {
    const std::vector<std::string> found = FilesIn(folder, job_, packed_, inputs_);
    files_.insert(files_.end(), found.begin(), found.end());
    if (!found.empty()) return;
    problems_.Error("missing-file", {folder.empty() ? "." : folder},
                    "there is no such file, nor a folder with a source in it; check the path");
  }

  // JSON that does not parse is taken for an atlas, which reports why, unless it is a picture's options.
  bool MayBeAtlas(const std::string& file) const {
    if (!inputs_.Contains(file) || HasEnding(file, kOptionsEnding) || FileNameOf(file) == kSheetIndex)
      return false;
    if (inputs_.WhyUnavailable(file) == kNotSent) return false;
    if (const ParsedCandidate json(file, Peek(file, inputs_)); json.root) return IsAtlas(*json.root);
    return std::ranges::none_of(kDescribedEndings,
                                [&](const char* ending) { return inputs_.Contains(Beside(file, ending)); });
  }

  void AddAtlas(const std::string& file) {
    found_.push_back(SpecOf(SourceSpec::KIND_ATLAS, {file}, StemOf(file)));
    for (const std::string& each : atlas::FilesOfAtlas(file, inputs_)) claimed_.insert(each);
  }

  // A folder often holds one drawing in several forms, of which only the first in rank is a source.
  void DropOtherForms() {
    const auto key_of = [](const std::string& file, std::string_view name) {
      return JoinPath(FolderOf(file), FoldPath(name));
    };
    std::map<std::string, int> first_ranks;
    for (const std::string& file : files_) {
      // JSON that no atlas has claimed is only options.
      if (HasEnding(file, ".json") && !claimed_.contains(file)) continue;
      for (const std::string& name :
           {std::string(StemOf(file)), atlas::SeriesOf(StemOf(file)).value_or("")}) {
        int& first = first_ranks.try_emplace(key_of(file, name), RankOfForm(file)).first->second;
        first = std::min(first, RankOfForm(file));
      }
    }
    std::erase_if(files_, [&](const std::string& file) {
      const auto first = first_ranks.find(key_of(file, StemOf(file)));
      return !named_.contains(file) && first != first_ranks.end() && first->second < RankOfForm(file);
    });
  }

  void AddOther(const std::string& file) {
    const std::string_view stem = StemOf(file);
    if (HasEnding(file, ".js") && !IsHelper(stem))
      found_.push_back(SpecOf(SourceSpec::KIND_SCRIPT, {file}, ""));
    if (aseprite::HasExtension(file) && (named_.contains(file) || !IsOtherAseFile(file, inputs_)))
      found_.push_back(SpecOf(SourceSpec::KIND_ASEPRITE, {file}, stem));
    if (!HasPictureExtension(file) && !HasEnding(file, ".gif")) return;
    if (IsAnimatedSource(file, inputs_)) return found_.push_back(SpecOf(SourceSpec::KIND_GIF, {file}, stem));
    const bool is_strip =
        Cuts(job_.overrides()) || std::ranges::any_of(OptionsFilesFor(stem), [&](const std::string& name) {
          const std::string options = inputs_.FindFile(FolderOf(file), name);
          return !options.empty() && !packed_.contains(options);
        });
    const std::optional<std::string> series = is_strip ? std::nullopt : atlas::SeriesOf(stem);
    series ? series_[{std::string(FolderOf(file)), FoldPath(*series)}].push_back(file)
           : found_.push_back(SpecOf(SourceSpec::KIND_PICTURE, {file}, stem));
  }

  const v1::SheetsJob& job_;
  const std::set<std::string>& packed_;
  const InputTree& inputs_;
  Problems& problems_;
  std::vector<std::string> files_;
  std::set<std::string> named_{job_.sources().begin(), job_.sources().end()};
  std::set<std::string> claimed_;
  // The numbered pictures of each series, by folder and folded name.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> series_;
  std::vector<SourceSpec> found_;
};

}  // namespace

SourceSpec SpecOf(SourceSpec::Kind kind, const std::vector<std::string>& files, std::string_view name) {
  SourceSpec spec;
  spec.set_kind(kind);
  spec.mutable_files()->Assign(files.begin(), files.end());
  spec.set_name(std::string(name));
  return spec;
}

std::vector<SourceSpec> FindSources(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                    const InputTree& inputs, Problems& problems) {
  return Search(job, packed, inputs, problems).Run();
}

bool IsAnimatedSource(const std::string& file, const InputTree& inputs) {
  return HasEnding(file, ".gif") || IsAnimation(Peek(file, inputs));
}

bool IsOtherAseFile(const std::string& file, const InputTree& inputs) {
  return inputs.WhyUnavailable(file) == kNotSent || aseprite::IsOtherAseFormat(Peek(file, inputs));
}

std::vector<std::string> FindOptionsFiles(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                          const InputTree& inputs) {
  std::vector<std::string> files;
  for (const std::string& folder : job.sources()) {
    for (const std::string& file : FilesIn(folder, job, packed, inputs)) {
      if (!HasEnding(file, ".json")) continue;
      const ParsedCandidate json(file, Peek(file, inputs));
      const bool has_options = json.root && json.root->IsObject() &&
                               (LooksLikeSheet(*json.root) || (*json.root)["fps"].IsNumber());
      if (has_options || HasEnding(file, kOptionsEnding)) files.push_back(file);
    }
  }
  return files;
}

}  // namespace kiln::sheets
