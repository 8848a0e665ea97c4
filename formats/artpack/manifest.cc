#include "formats/artpack/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "base/tree_path.h"
#include "base/uri.h"
#include "formats/artpack/entries.h"

namespace kiln::art {
namespace {

using Type = DocumentValue::Type;

// Returns the number of the text's dot-separated parts, or 0 if `is_right` rejects one.
template <typename IsRight>
int CountParts(std::string_view text, const IsRight& is_right) {
  int count = 0;
  for (const auto part : std::views::split(text, '.')) {
    if (part.empty() || !is_right(std::string_view(part.begin(), part.end()))) return 0;
    ++count;
  }
  return count;
}

bool IsIdWord(std::string_view word) {
  return word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos &&
         !word.starts_with('-') && !word.ends_with('-');
}

bool IsVersionNumber(std::string_view number) {
  return number.find_first_not_of("0123456789") == std::string_view::npos && number.size() <= 9 &&
         (number == "0" || !number.starts_with('0'));
}

std::vector<std::string> ReadNames(const Fields& pack, std::string_view key,
                                   const std::vector<std::string>& allowed) {
  std::vector<std::string> names;
  for (const DocumentValue& value : pack.OneOrMany(key)) {
    const std::string& name = names.emplace_back(Trimmed(value.text));
    if (value.type == Type::kText && (allowed.empty() || std::ranges::count(allowed, name) > 0)) continue;
    pack.Refuse("pack-value", value,
                fmt::format("{} has {}; give {}, in quotes", key, value.Describe(),
                            allowed.empty() ? "names" : "one or both of " + JoinNames(allowed)));
  }
  return names;
}

void ReadListing(const Fields& pack, Manifest& manifest) {
  manifest.id = pack.Text("id");
  manifest.version = pack.Text("version");
  if (!manifest.id.empty() && (manifest.id.size() > 128 || CountParts(manifest.id, IsIdWord) < 2)) {
    pack.Refuse("pack-value", *pack.table().Find("id"),
                R"(the id must be words of a-z, 0-9 and inner hyphens, joined by dots, in 128 bytes; )"
                R"(write one such as "com.example.my-pack")");
  }
  if (!manifest.version.empty() && CountParts(manifest.version, IsVersionNumber) != 3) {
    pack.Refuse("pack-value", *pack.table().Find("version"),
                R"(the version must be three numbers with no leading zeros; write one such as "1.0.0")");
  }
  std::vector<std::string> missing;
  if (manifest.id.empty()) missing.emplace_back("id");
  if (manifest.version.empty()) missing.emplace_back("version");
  if (!missing.empty()) {
    pack.Advise("not-listable", pack.table(),
                "a source cannot list this pack; give it these keys: " + JoinNames(missing));
  }
}

void ReadPackTable(const Fields& root, Manifest& manifest) {
  const std::optional<Fields> table = root.Table("pack");
  if (!table)
    return root.Refuse("pack-format", root.table(), "it has no [pack] table; add one, with format = 1");
  const Fields& pack = *table;
  const DocumentValue* format = pack.Require("pack-format", "format", "1");
  if (format != nullptr && (format->type != Type::kWhole || format->number != 1)) {
    pack.Refuse("pack-format", *format,
                fmt::format("the format is {}; write format = 1", format->Describe()));
  }
  if (const DocumentValue* name = pack.Typed("name", Type::kText, "text in quotes"))
    manifest.name = name->text;
  manifest.description = pack.Text("description");
  manifest.license = pack.Text("license");
  manifest.authors = ReadNames(pack, "authors", {});
  pack.Text("homepage");
  ReadNames(pack, "made_for", {"end-of-retail", "1999"});
  ReadListing(pack, manifest);
  pack.WarnOfUnreadKeys();
}

}  // namespace

void RefusePack(ProblemCode code, const Place& place, const std::string& reason, Problems& problems) {
  problems.Error(code, place, "the pack is refused: " + reason);
}

std::vector<std::string> Entry::Ids() const {
  std::vector<std::string> ids(targets.size());
  std::ranges::transform(targets, ids.begin(), &Target::id);
  return ids;
}

std::string Entry::Title() const {
  return targets.empty() ? "this " + table : table + ' ' + JoinNames(Ids(), 4);
}

bool Entry::IsOfSecondForm() const {
  return table != "model" && table != "terrain" && table != "steep" && table != "material";
}

std::vector<NamedFile> SurfaceEntry::Files() const {
  std::vector<NamedFile> files(maps.begin(), maps.end());
  for (const LonePicture& picture : lone_pictures) files.push_back(picture.file);
  std::erase_if(files, [](const NamedFile& file) { return file.path.empty(); });
  return files;
}

Manifest ReadManifest(std::string_view bytes, const std::string& file, Problems& problems) {
  Manifest manifest;
  Problems syntax;
  const std::unique_ptr<JsonDocument> parsed = JsonDocument::ParseToml(bytes, file, syntax);
  if (!parsed) {
    RefusePack("pack-toml", syntax.list().front().place,
               IsUtf8(bytes) && bytes.find('\0') == std::string_view::npos
                   ? syntax.list().front().message
                   : "the game reads only UTF-8; save the manifest as that",
               problems);
    return manifest;
  }
  const std::unique_ptr<JsonDocument> document = parsed->ReportingTo(problems);
  const Fields root(document->root(), problems);
  ReadPackTable(root, manifest);
  manifest.models = ReadModelEntries(root);
  manifest.surfaces = ReadSurfaceEntries(root);
  manifest.settings = ReadSettingEntries(root);
  manifest.lighting = ReadLighting(root);
  root.WarnOfUnreadKeys();
  return manifest;
}

std::optional<std::string> FollowUri(const std::string& from, std::string_view uri) {
  const std::string path = WithForwardSlashes(PercentDecode(uri));
  if (path.starts_with('/') || path.find(":/") != std::string::npos) return std::nullopt;
  const std::optional<std::string> followed = FollowPath(FolderOf(from), path);
  return followed && IsTreePath(*followed) ? followed : std::nullopt;
}

bool IsManifestName(std::string_view path) { return AsciiLower(FileNameOf(path)) == kManifestName; }

}  // namespace kiln::art
