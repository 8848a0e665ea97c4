#include "jobs/media/sheet/index.h"

#include <fmt/core.h>

#include "jobs/media/json_writer.h"
#include "jobs/media/sheet/folder.h"

namespace kiln {
namespace {

IndexEntries EntriesIn(std::string_view index) {
  IndexEntries entries;
  Problems ignored;
  const auto json = JsonDocument::Parse(index, kSheetIndex, ignored);
  if (!json || !json->root().IsObject()) return entries;
  for (const std::string_view name : json->root().Keys()) {
    if (LooksLikeSheet(json->root()[name]))
      entries[OptionsPathOf("", std::string(name))] = json->root()[name].Dump();
  }
  return entries;
}

}  // namespace

std::string SheetIndexText(const IndexEntries& entries) {
  std::string lines;
  for (const auto& [file, options] : entries) {
    const std::string key = JsonValue(file.substr(0, file.rfind('.'))).Text();
    lines += fmt::format("{}\n  {}: {}", lines.empty() ? "" : ",", key.substr(0, key.size() - 1), options);
  }
  return '{' + lines + "\n}\n";
}

std::string MergeSheetIndex(std::string_view index, const Path& path, const std::set<std::string>& own) {
  IndexEntries entries = EntriesIn(index);
  for (auto& [file, options] : EntriesIn(Peek(path))) {
    if (std::error_code error;
        !own.contains(file) && std::filesystem::exists(path.parent_path() / file, error))
      entries[file] = std::move(options);
  }
  return SheetIndexText(entries);
}

}  // namespace kiln
