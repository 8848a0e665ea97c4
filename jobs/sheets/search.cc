// Sorts files into sources.
#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/media/sheet/folder.h"
#include "jobs/references.h"
#include "jobs/sheets/atlas_file.h"
#include "jobs/sheets/overrides.h"
#include "jobs/sheets/source_names.h"
#include "jobs/sheets/steps.h"

namespace kiln::sheets {
namespace {

bool IsStill(std::string_view file) {
  return std::ranges::any_of(kStillEndings, [&](const char* ending) { return HasEnding(file, ending); });
}

SourceSpec SpecOf(SourceSpec::Kind kind, const std::vector<std::string>& files, std::string_view name) {
  SourceSpec spec;
  spec.set_kind(kind);
  spec.mutable_files()->Assign(files.begin(), files.end());
  spec.set_name(std::string(name));
  return spec;
}

std::vector<std::string> FilesIn(const std::string& folder, const v1::SheetsJob& job,
                                 const std::set<std::string>& packed, const InputTree& inputs) {
  std::vector<std::string> files = inputs.FilesBelow(folder);
  std::erase_if(files, [&](const std::string& file) {
    const bool is_output =
        packed.contains(file) ||
        (job.has_packed_folder() && job.packed_folder() != folder && FolderOf(file) == job.packed_folder());
    const bool is_source =
        std::ranges::any_of(kSearchedEndings, [&](const char* ending) { return HasEnding(file, ending); });
    const bool is_helper = ('/' + *PathBelow(folder, file)).find("/_") != std::string::npos;
    return !is_source || is_output || is_helper;
  });
  return files;
}

class Search {
 public:
  Search(const v1::SheetsJob& job, const std::set<std::string>& packed, const InputTree& inputs,
         Problems& problems)
      : job_(job), packed_(packed), inputs_(inputs), problems_(problems), spellings_(inputs.FilesBelow("")) {}

  std::vector<SourceSpec> Run() {
    for (const std::string& path : job_.sources()) inputs_.Contains(path) ? AddNamed(path) : AddFolder(path);
    std::ranges::sort(files_, NaturallyBefore);
    // Atlases come first, to claim their pictures.
    for (const std::string& file : files_) {
      if (HasEnding(file, ".json") && MayBeAtlas(file) && claimed_.insert(file).second) AddAtlas(file);
    }
    for (const std::string& file : files_) {
      if (claimed_.insert(file).second) AddOther(file);
    }
    for (auto& [place, files] : series_) {
      std::ranges::stable_sort(files, {}, [](const std::string& file) { return NumberOf(StemOf(file)); });
      const std::string_view stem = StemOf(files[0]);
      found_.push_back(files.size() == 1
                           ? SpecOf(SourceSpec::KIND_PICTURE, files, stem)
                           : SpecOf(SourceSpec::KIND_SEQUENCE, files,
                                    SequenceName(SeriesOf(stem).value_or(""), FileNameOf(place.first))));
    }
    return std::move(found_);
  }

 private:
  std::string Beside(const std::string& file, std::string_view ending) const {
    return spellings_.Of(JoinPath(FolderOf(file), std::string(StemOf(file)).append(ending)));
  }

  // A picture stands for its atlas, and an options file for its picture.
  void AddNamed(const std::string& file) {
    files_.push_back(file);
    if (IsStill(file) && MayBeAtlas(Beside(file, ".json"))) files_.push_back(Beside(file, ".json"));
    for (const char* ending : {".png", ".gif"}) {
      if (HasEnding(file, ".json") && inputs_.Contains(Beside(file, ending)) && !MayBeAtlas(file))
        return files_.push_back(Beside(file, ending));
    }
    if (IsStill(file) || HasEnding(file, ".gif") || HasEnding(file, ".js") || HasEnding(file, ".json"))
      return;
    const bool is_project =
        HasEnding(file, ".ase") || HasEnding(file, ".aseprite") || HasEnding(file, ".tps");
    problems_.Error(
        "unknown-format", {file},
        is_project ? "this is the tool's own file; export a sheet with its JSON data, and name that"
                   : "a source is a .px.js script, a picture, a GIF, an atlas's JSON or a folder of them");
  }

  void AddFolder(const std::string& folder) {
    const std::vector<std::string> found = FilesIn(folder, job_, packed_, inputs_);
    files_.insert(files_.end(), found.begin(), found.end());
    if (!found.empty()) return;
    problems_.Error("missing-file", {folder.empty() ? "." : folder},
                    "there is no such file, nor a folder with a source in it; check the path");
  }

  // One that does not parse is taken for an atlas, which reports why, unless it is a picture's options.
  bool MayBeAtlas(const std::string& file) const {
    if (!inputs_.Contains(file) || HasEnding(file, kOptionsEnding) || FileNameOf(file) == kSheetIndex)
      return false;
    if (inputs_.WhyUnavailable(file) == kNotSent) return false;
    Problems ignored;
    const auto json = JsonDocument::Parse(inputs_.Read(file, ignored).value_or(""), file, ignored);
    return json ? IsAtlas(json->root())
                : !inputs_.Contains(Beside(file, ".png")) && !inputs_.Contains(Beside(file, ".gif"));
  }

  void AddAtlas(const std::string& file) {
    found_.push_back(SpecOf(SourceSpec::KIND_ATLAS, {file}, StemOf(file)));
    Problems left_for_the_task;
    for (const auto& [from, text] : OpenAtlas(found_.back(), inputs_, left_for_the_task)->References()) {
      if (const auto reached = inputs_.Resolve(from, text)) claimed_.insert(reached->path);
    }
  }

  void AddOther(const std::string& file) {
    const std::string_view stem = StemOf(file);
    if (HasEnding(file, ".js") && !IsHelper(stem))
      found_.push_back(SpecOf(SourceSpec::KIND_SCRIPT, {file}, ""));
    if (HasEnding(file, ".gif")) found_.push_back(SpecOf(SourceSpec::KIND_GIF, {file}, stem));
    if (!IsStill(file)) return;
    const bool is_strip =
        Cuts(job_.overrides()) || std::ranges::any_of(OptionsFilesFor(stem), [&](const std::string& name) {
          const std::string options = spellings_.Of(JoinPath(FolderOf(file), name));
          return inputs_.Contains(options) && !packed_.contains(options);
        });
    const std::optional<std::string> series = is_strip ? std::nullopt : SeriesOf(stem);
    series ? series_[{std::string(FolderOf(file)), FoldPath(*series)}].push_back(file)
           : found_.push_back(SpecOf(SourceSpec::KIND_PICTURE, {file}, stem));
  }

  const v1::SheetsJob& job_;
  const std::set<std::string>& packed_;
  const InputTree& inputs_;
  Problems& problems_;
  Spellings spellings_;
  std::vector<std::string> files_;
  std::set<std::string> claimed_;
  // By folder and folded name.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> series_;
  std::vector<SourceSpec> found_;
};

}  // namespace

std::vector<SourceSpec> FindSources(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                    const InputTree& inputs, Problems& problems) {
  return Search(job, packed, inputs, problems).Run();
}

std::vector<std::string> FindOptionsFiles(const v1::SheetsJob& job, const std::set<std::string>& packed,
                                          const InputTree& inputs) {
  std::vector<std::string> files;
  for (const std::string& folder : job.sources()) {
    for (const std::string& file : FilesIn(folder, job, packed, inputs)) {
      if (!HasEnding(file, ".json")) continue;
      Problems ignored;
      const auto json = JsonDocument::Parse(inputs.Read(file, ignored).value_or(""), file, ignored);
      const bool has_options =
          json && json->root().IsObject() && (LooksLikeSheet(json->root()) || json->root()["fps"].IsNumber());
      if (has_options || HasEnding(file, kOptionsEnding)) files.push_back(file);
    }
  }
  return files;
}

}  // namespace kiln::sheets
