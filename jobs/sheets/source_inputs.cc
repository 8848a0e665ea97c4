#include "jobs/sheets/source_inputs.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/aseprite/file_name.h"
#include "formats/atlas/file.h"
#include "formats/document/text_encoding.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/sheet_files.h"
#include "jobs/sheets/script_text.h"
#include "jobs/sheets/source_names.h"

namespace kiln::sheets {
namespace {

Path Absolute(const Path& path) {
  std::error_code error;
  const Path whole = std::filesystem::absolute(path.empty() ? "." : path, error).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

// Returns whether a file that is found in a folder should be sent. Damaged JSON is, for the job to report.
bool MayBeSource(const Path& file) {
  if (aseprite::HasExtension(file.native())) return !aseprite::IsOtherAseFormat(Peek(file));
  if (!HasEnding(file.native(), ".json")) return HasSourceEnding(file.native());
  const ParsedCandidate json(file, Peek(WithForwardSlashes(file.native())));
  return !json.root || json.HasKey("fps") || MayDescribeSheets(json);
}

class Lister {
 public:
  explicit Lister(InputList& inputs) : inputs_(inputs) {}

  void Run(const std::vector<Path>& sources) {
    std::vector<Path> files;
    for (const Path& source : sources) {
      const std::optional<std::vector<Path>> below = inputs_.ListFolder(source);
      folders_.insert(Absolute(below ? source : source.parent_path()));
      if (!below) inputs_.Add(files.emplace_back(source));
      // This also makes the tree reach up to the folder, even if it is empty.
      AddBeside((below ? source : source.parent_path()) / kPaletteFile);
      for (const Path& file : below.value_or(std::vector<Path>())) {
        if (MayBeSource(source / file)) inputs_.AddFound(source, files.emplace_back(source / file));
      }
    }
    for (const Path& file : files) Follow(file);
  }

  // Adds only a folder's scripts, and what they include from anywhere in it.
  void AddScripts(const Path& folder) {
    folders_.insert(Absolute(folder));
    for (const Path& file : inputs_.ListFolder(folder).value_or(std::vector<Path>())) {
      if (!HasEnding(file.native(), ".px.js")) continue;
      inputs_.AddFound(folder, folder / file);
      Follow(folder / file);
    }
  }

 private:
  void AddBeside(const Path& file) { inputs_.AddFound(file.parent_path(), file); }

  void Follow(const Path& file) {
    if (!followed_.insert(Absolute(file)).second) return;
    if (HasEnding(file.native(), ".js")) return FollowScript(file);
    if (HasEnding(file.native(), ".json")) return FollowJson(file);
    if (aseprite::HasExtension(file.native())) return AddOptionsOfSheets(file);
    AddOptions(file.parent_path(), file.stem());
    if (const Path atlas = Spelled(Path(file).replace_extension(".json")); !HasEnding(file.native(), ".gif"))
      FollowJson(atlas, /*is_named=*/false);
    const std::optional<std::string> series = atlas::SeriesOf(file.stem().native());
    if (!series) return;
    const std::string folder_name = Absolute(file.parent_path()).filename();
    const std::string name = SequenceName(*series, folder_name);
    AddOptions(file.parent_path(), name);
    // This also brings the folder's own name into the tree.
    if (name == folder_name) AddOptions((file.parent_path() / "..").lexically_normal(), name);
  }

  // Adds every options file beside a source whose sheets' names are known only once it has been read.
  void AddOptionsOfSheets(const Path& file) { inputs_.AddMatches(file, '*' + std::string(kOptionsEnding)); }

  void AddOptions(const Path& folder, const std::string& name) {
    for (const std::string& file : OptionsFilesFor(name)) {
      if (options_.insert(folder / file).second) AddBeside(Spelled(folder / file));
    }
  }

  // Returns the path with its name in the letter case that the file has, if there is such a file.
  Path Spelled(const Path& file) const {
    return inputs_.disk().FindPath(file.parent_path(), file.filename()).value_or(file);
  }

  void FollowScript(const Path& file) {
    // A link that has been refused must not be added again by the glob below.
    if (!inputs_.ContentOf(file)) return;
    // A script may compute the name that it includes, so every script beside it is sent.
    if (searched_.insert(Absolute(file.parent_path())).second) {
      for (const Path& helper : inputs_.AddMatches(file, "*.px.js")) Follow(helper);
    }
    for (const std::string& reference : IncludesOf(ToUtf8(inputs_.ContentOf(file).value_or("")))) {
      if (!MayInclude(reference) ||
          !IsWithinSources(Absolute(file.parent_path() / WithForwardSlashes(reference))))
        continue;
      if (const std::optional<Path> included = inputs_.AddReference(file, reference)) Follow(*included);
    }
  }

  bool IsWithinSources(Path path) const {
    while (path.has_relative_path()) {
      if (folders_.contains(path = path.parent_path())) return true;
    }
    return false;
  }

  void FollowJson(const Path& file, bool is_named = true) {
    Problems left_for_the_job;
    const auto json = JsonDocument::Parse(inputs_.ContentOf(file).value_or(""), "", left_for_the_job);
    if (!json || !IsAtlas(json->root())) {
      if (!is_named) return;
      for (const char* ending : kDescribedEndings) AddBeside(Spelled(Path(file).replace_extension(ending)));
      return;
    }
    for (const atlas::Page& page : atlas::PagesOf(json->root(), file)) inputs_.AddReference(file, page.image);
    AddOptionsOfSheets(file);
    for (const JsonNode& related : atlas::RelatedPacksOf(json->root())) {
      if (const std::optional<Path> pack = inputs_.AddReference(file, related.Text())) Follow(*pack);
    }
  }

  InputList& inputs_;
  // These three sets hold absolute paths.
  std::set<Path> folders_;
  std::set<Path> followed_;
  std::set<Path> searched_;
  std::set<Path> options_;
};

}  // namespace

void AddSources(const std::vector<Path>& sources, InputList& inputs) { Lister(inputs).Run(sources); }

void AddCompanions(const std::string& file, InputList& inputs) {
  if (inputs.ListFolder(file)) return Lister(inputs).AddScripts(file);
  // Adding it as a source would send a link that has been refused.
  const std::optional<std::string> text = inputs.ContentOf(file);
  if (!text) return;
  if (HasEnding(file, ".px.js")) return AddSources({file}, inputs);
  const ParsedCandidate candidate(file, *text);
  // It may be an atlas, or a picture's options.
  if (MayDescribeSheets(candidate)) AddSources({file}, inputs);
}

}  // namespace kiln::sheets
