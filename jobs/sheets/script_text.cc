#include "jobs/sheets/script_text.h"

#include <algorithm>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "render/sheets/sheet.h"

namespace kiln::sheets {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::string_view kQuotes = "\"'`";

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  return lines;
}

void SkipSpace(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
}

// Steps over `word` and the space about it, if it comes next.
bool Take(std::string_view& text, std::string_view word) {
  SkipSpace(text);
  if (AsciiLower(text.substr(0, word.size())) != word) return false;
  text.remove_prefix(word.size());
  SkipSpace(text);
  return true;
}

std::string_view CodeOf(std::string_view line) { return line.substr(0, line.find("//")); }

bool MarksGlow(std::string_view line) {
  line.remove_prefix(CodeOf(line).size());
  return Take(line, "//") && Take(line, "glow");
}

void AddColors(std::string_view code, std::set<uint32_t>& tones) {
  for (size_t at = code.find('#'); at != std::string_view::npos; at = code.find('#', at + 1)) {
    // Any alpha digits are left out.
    const std::string_view hex = code.substr(at, code.find_first_of(kQuotes, at) - at).substr(0, 7);
    if (const std::optional<Rgba> color = ParseHexLevels(hex)) tones.insert(KeyOfColor(*color));
  }
}

}  // namespace

std::vector<SheetLine> SheetLinesOf(std::string_view text) {
  std::vector<SheetLine> found;
  int number = 0;
  for (std::string_view line : LinesOf(text)) {
    ++number;
    line.remove_prefix(CodeOf(line).size());
    if (!Take(line, "//") || !Take(line, "@vfx")) continue;
    const std::string_view name = line.substr(0, line.find_first_of(" \t{"));
    line.remove_prefix(name.size());
    SkipSpace(line);
    found.push_back({number, std::string(name), line.empty() ? "{}" : std::string(line)});
  }
  return found;
}

std::set<uint32_t> GlowTonesOf(std::string_view text) {
  std::set<uint32_t> tones;
  // The open list's colours. A glow comment on a line with a bracket but no colour marks the whole list.
  std::set<uint32_t> listed;
  bool list_glows = false;
  for (const std::string_view line : LinesOf(text)) {
    const std::string_view code = CodeOf(line);
    const auto has = [&](char letter) { return code.find(letter) != std::string_view::npos; };
    if (MarksGlow(line)) AddColors(code, tones);
    if (has('[')) listed.clear();
    list_glows = (list_glows && !has('[')) || (MarksGlow(line) && !has('#') && (has('[') || has(']')));
    AddColors(code, listed);
    if (list_glows) tones.merge(listed);
    list_glows = list_glows && !has(']');
  }
  return tones;
}

std::vector<std::string> IncludesOf(std::string_view text) {
  std::vector<std::string> references;
  for (size_t at = text.find("include"); at != std::string_view::npos; at = text.find("include", at + 1)) {
    std::string_view rest = text.substr(at, 4096);
    if (!Take(rest, "include") || !Take(rest, "(") || rest.find_first_of(kQuotes) != 0) continue;
    std::string& reference = references.emplace_back(rest.substr(1, rest.find(rest[0], 1) - 1));
    // A backslash is written twice.
    reference.erase(
        std::unique(reference.begin(), reference.end(), [](char a, char b) { return a == '\\' && b == a; }),
        reference.end());
  }
  return references;
}

}  // namespace kiln::sheets
