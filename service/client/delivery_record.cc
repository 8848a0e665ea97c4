#include "service/client/delivery_record.h"

#include <utility>

#include "base/digest.h"
#include "base/tree_path.h"
#include "formats/document/json.h"
#include "formats/document/json_writer.h"

namespace kiln {
namespace {

constexpr int kVersion = 1;

// Each entry is a digest, a space and a path, so that a file takes one line in a diff.
DigestsByPath ReadFiles(const JsonNode& list) {
  DigestsByPath files;
  for (const JsonNode& entry : list.Elements()) {
    const std::string_view text = entry.Text();
    const std::string_view digest = text.substr(0, text.find(' '));
    const std::string_view path = text.substr(text.find(' ') + 1);
    if (IsDigest(digest) && IsTreePath(path)) files.emplace(path, digest);
  }
  return files;
}

}  // namespace

DeliveryRecord DeliveryRecord::Read(const Path& folder) {
  DeliveryRecord record;
  Problems ignored;
  const auto json = JsonDocument::Parse(ReadFile(folder / kFileName).value_or("{}"), kFileName, ignored);
  if (!json || json->root()["version"].Number(0) != kVersion) return record;
  for (const JsonNode& set : json->root()["sets"].Elements())
    record.sets_[std::string(set["name"].Text())] = {std::string(set["manifest"].Text()),
                                                     ReadFiles(set["files"])};
  return record;
}

std::string DeliveryRecord::Text() const {
  JsonValue sets = JsonValue::Array();
  bool is_empty = true;
  for (const auto& [name, set] : sets_) {
    if (set.files.empty()) continue;
    is_empty = false;
    JsonValue files = JsonValue::Array();
    for (const auto& [path, digest] : set.files) files.Append(std::string(digest).append(" ").append(path));
    JsonValue entry = JsonValue::Object({{"name", name}});
    if (!set.manifest.empty()) entry.Set("manifest", set.manifest);
    entry.Set("files", files);
    sets.Append(entry);
  }
  return is_empty ? "" : JsonValue::Object({{"version", kVersion}, {"sets", std::move(sets)}}).Text();
}

std::string DeliveryRecord::DigestAt(const std::string& path) const {
  for (const auto& [name, set] : sets_) {
    if (set.files.contains(path)) return set.files.at(path);
  }
  return "";
}

void DeliveryRecord::Forget(const std::set<std::string>& paths) {
  for (auto& [name, set] : sets_)
    std::erase_if(set.files, [&](const auto& file) { return paths.contains(file.first); });
}

void DeliveryRecord::Extend(const std::string& name, const Set& part) {
  if (part.files.empty()) return;
  sets_[name].manifest = part.manifest;
  sets_[name].files.insert(part.files.begin(), part.files.end());
}

DigestsByPath DeliveryRecord::Replace(const std::string& name, Set set) {
  return std::exchange(sets_[name], std::move(set)).files;
}

DigestsByPath DeliveryRecord::DropUnlisted(const std::string& manifest, const std::set<std::string>& listed) {
  DigestsByPath dropped;
  for (auto& [name, set] : sets_) {
    if (set.manifest == manifest && !listed.contains(name)) dropped.merge(std::exchange(set.files, {}));
  }
  return dropped;
}

}  // namespace kiln
