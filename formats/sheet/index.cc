#include "formats/sheet/index.h"

#include <fmt/core.h>

#include "formats/document/json_writer.h"
#include "formats/sheet/folder.h"

namespace kiln {

IndexEntries ReadSheetIndex(std::string_view index) {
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

std::string SheetIndexText(const IndexEntries& entries) {
  std::string lines;
  for (const auto& [file, options] : entries) {
    const std::string key = JsonValue(file.substr(0, file.rfind('.'))).Text();
    lines += fmt::format("{}\n  {}: {}", lines.empty() ? "" : ",", key.substr(0, key.size() - 1), options);
  }
  return '{' + lines + "\n}\n";
}

}  // namespace kiln
