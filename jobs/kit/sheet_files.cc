#include "jobs/kit/sheet_files.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/sheet/folder.h"
#include "formats/sheet/index.h"

namespace kiln {

namespace {

// Returns whether a file is a needed part of a sheet. The folder may also hold a game's own JSON files.
bool IsReadAsSheet(const Path& file, SheetParts parts) {
  const bool is_picture = HasEnding(file.native(), ".png");
  std::error_code error;
  const bool is_paired =
      std::filesystem::exists(Path(file).replace_extension(is_picture ? ".json" : ".png"), error) ||
      std::filesystem::exists(OptionsPathOfHeights(file), error);
  if (is_picture) return is_paired && parts == SheetParts::kAll;
  const ParsedCandidate json(file, Peek(file));
  return is_paired || (json.root && LooksLikeSheet(*json.root));
}

}  // namespace

void AddSheetFolder(const Path& folder, SheetParts parts, InputList& inputs) {
  const Path location = WithForwardSlashes(folder.native());
  inputs.AddFound(location, location / kSheetIndex);
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(location, error)) {
    const Path& file = entry.path();
    if (NamesHidden(file.filename()) || !HasEnding(file.native(), {".json", ".png"})) continue;
    IsReadAsSheet(file, parts) ? inputs.AddFound(location, file) : inputs.AddName(file);
  }
}

bool MayDescribeSheets(const Candidate& candidate) {
  const DiskTree disk;
  const auto lies_beside = [&](const char* ending) {
    const Path picture = Path(candidate.path).replace_extension(ending);
    return disk.FindPath(picture.parent_path(), picture.filename()).has_value();
  };
  return FileNameOf(candidate.path) == kSheetIndex || HasEnding(candidate.path, ".vfx.json") ||
         (candidate.root && (LooksLikeSheet(*candidate.root) || IsAtlas(*candidate.root))) ||
         lies_beside(".gif") ||
         (candidate.HasKey("fps") && (lies_beside(".png") || lies_beside(".apng") || lies_beside(".webp")));
}

std::string MergeSheetIndex(std::string_view index, const Path& path, const std::set<std::string>& own) {
  IndexEntries entries = ReadSheetIndex(index);
  for (auto& [file, options] : ReadSheetIndex(Peek(path))) {
    if (std::error_code error;
        !own.contains(file) && std::filesystem::exists(path.parent_path() / file, error))
      entries[file] = std::move(options);
  }
  return SheetIndexText(entries);
}

}  // namespace kiln
