#include "formats/effects/character_table.h"

#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "render/toon/character.h"

namespace kiln {

std::optional<CharacterTable> ReadCharacterTable(std::string_view bytes, const std::string& file,
                                                 Problems& problems) {
  const std::unique_ptr<JsonDocument> document = JsonDocument::Parse(bytes, file, problems);
  if (!document) return std::nullopt;
  const JsonNode root = document->root();
  root["version"].Integer(1, 1);
  CharacterTable table{.model = std::string(ReadPath(root["model"].Required())),
                       .hand = std::string(root["hand"].Text())};
  WarnIfAbsolute(table.model, root["model"]);
  ReadInto(root["height"], table.height, 0.1, 20);
  for (const JsonNode& pattern : OneOrMany(root["hide"])) table.hide.emplace_back(pattern.Text());
  for (const auto& [role, place] : kBoneRoles) {
    if (const std::string_view node = root["bones"][role].Text(); !node.empty())
      table.bones[std::string(role)] = node;
  }
  root["bones"].WarnOfUnreadKeys();
  for (const char* action : kActionNames) {
    const JsonNode node = root["actions"][action];
    if (!node) continue;
    const JsonNode clip = node.IsObject() ? node["clip"] : node;
    CharacterTable::Entry& entry =
        table.actions[action] = {.clip = std::string(clip.Text(action)), .place = clip.place()};
    if (!node.IsObject()) continue;
    ReadInto(node["impact"], entry.impact, 0, limits::kEffectSeconds);
    node.WarnOfUnreadKeys();
  }
  root["actions"].WarnOfUnreadKeys();
  root.WarnOfUnreadKeys();
  return table;
}

}  // namespace kiln
