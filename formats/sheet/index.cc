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
  for (const JsonNode& sheet : json->root().Members()) {
    if (LooksLikeSheet(sheet)) entries[OptionsPathOf("", std::string(sheet.key()))] = sheet.Dump();
  }
  return entries;
}

std::string SheetIndexText(const IndexEntries& entries) {
  std::string lines;
  for (const auto& [file, options] : entries) {
    const std::string key = JsonString(file.substr(0, file.rfind('.')));
    lines += fmt::format("{}\n  {}: {}", lines.empty() ? "" : ",", key, options);
  }
  return '{' + lines + "\n}\n";
}

}  // namespace kiln
