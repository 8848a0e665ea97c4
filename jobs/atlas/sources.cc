#include "jobs/atlas/sources.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/references.h"
#include "formats/sheet/folder.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/reader.h"
#include "jobs/kit/job.h"

namespace kiln::atlas {
namespace {

// Returns the sprites and sheets at or below a path. The steps of a clip and a bare twin belong to their
// sprite.
std::vector<Source> FindSources(const std::string& path, const InputTree& inputs) {
  if (inputs.Contains(path)) return {{path, true}};
  std::vector<Source> sources;
  std::set<std::string> folders;
  for (const std::string& file : inputs.FilesBelow(path)) folders.emplace(FolderOf(file));
  std::set<std::string> owned;
  for (const std::string& folder : folders) {
    for (const std::string& sheet : SheetsIn(inputs, folder))
      sources.push_back({OptionsPathOf(folder, sheet), true});
    if (!inputs.Contains(JoinPath(folder, "clips.json")) && !inputs.Contains(JoinPath(folder, "sprite.json")))
      continue;
    Problems left_for_reading;
    if (!owned.contains(folder))
      sources.push_back(
          {.path = folder, .folder = folder == path ? "" : std::string(*PathBelow(path, folder))});
    for (const IndexedClip& clip : ClipsIn(inputs, folder, left_for_reading)) {
      for (const std::string& step : clip.folders) owned.insert({step, JoinPath(step, "bare")});
    }
  }
  return sources;
}

// Returns the name that a sprite at the root of the inputs was baked with, as that folder has none.
std::string BakedNameOfRoot(const InputTree& inputs) {
  const ParsedCandidate json("", Peek(inputs.Contains("clips.json") ? "clips.json" : "sprite.json", inputs));
  const std::string name(json.HasKey("name") ? FileNameOf((*json.root)["name"].Text()) : "");
  return IsTreePath(name) ? name : "sprite";
}

// A sprite is named after its folder, and a layer or a skin by its path from there. Names that would be the
// same take as many of the folders above them as tell them apart, if any do.
void NameSources(const std::string& root_name, std::vector<Source>& sources) {
  std::vector<std::pair<Source*, std::string>> tops;
  std::vector<std::pair<Source*, Source*>> pieces;
  std::map<std::string_view, Source*> top_of_folder;
  for (Source& source : sources) {
    const std::string_view above = FolderOf(source.path);
    const bool is_piece = !source.is_sheet &&
                          (FileNameOf(above) == "layers" || FileNameOf(above) == "skins") &&
                          top_of_folder.contains(FolderOf(above));
    if (!source.is_sheet) top_of_folder[source.path] = is_piece ? top_of_folder.at(FolderOf(above)) : &source;
    if (is_piece) {
      pieces.emplace_back(&source, top_of_folder.at(source.path));
      continue;
    }
    const std::string whole = JoinPath(root_name, source.path);
    source.name = source.is_sheet ? StemOf(whole) : FileNameOf(whole);
    tops.emplace_back(&source, FolderOf(whole));
  }
  for (bool has_namesakes = true; std::exchange(has_namesakes, false);) {
    std::map<std::string, std::set<std::string>> homes;
    for (const auto& [source, above] : tops) homes[FoldPath(source->name)].insert(above);
    for (auto& [source, above] : tops) {
      if (homes[FoldPath(source->name)].size() < 2 || above.empty()) continue;
      source->name = JoinPath(FileNameOf(above), source->name);
      above = FolderOf(above);
      has_namesakes = true;
    }
  }
  for (const auto& [piece, top] : pieces)
    piece->name = JoinPath(top->name, *PathBelow(top->path, piece->path));
}

}  // namespace

std::vector<Source> ListSources(const v1::AtlasJob& job, const InputTree& inputs, Problems& problems) {
  std::vector<Source> sources;
  for (const std::string& path : job.paths()) {
    const std::vector<Source> found = FindSources(path, inputs);
    if (found.empty())
      problems.Error("missing-file", {path.empty() ? "." : path},
                     "there is no baked sprite or sheet here; name what `kiln bake` or `kiln sheets` wrote");
    sources.insert(sources.end(), found.begin(), found.end());
  }
  // Of one that two paths reach, the longer way to it is kept.
  std::ranges::sort(sources, {},
                    [](const Source& each) { return std::pair(each.path, -std::ssize(each.folder)); });
  const auto repeats = std::ranges::unique(sources, {}, &Source::path);
  sources.erase(repeats.begin(), repeats.end());
  NameSources(job.root_name().empty() ? BakedNameOfRoot(inputs) : job.root_name(), sources);
  // If a path is a sprite itself, it and its skins are found from the folder above.
  for (Source& source : sources) {
    if (source.folder.empty() || source.folder.starts_with("skins/")) source.folder = source.name;
  }
  std::ranges::stable_sort(sources, NaturallyBefore, &Source::name);
  return sources;
}

}  // namespace kiln::atlas
