// Effects files, which docs/effects.md describes.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/effects/catalogue.h"
#include "formats/trees.h"

namespace kiln {

struct EffectFiles {
  // Each is a file, or a folder whose JSON files are taken in order of name. The first to define a key wins.
  std::vector<std::string> paths;
  // If not empty, a file that comes before those, and whose catalogue replaces Kiln's.
  std::string catalogue;
};

// Whether a JSON file is an object with no effects, palettes or catalogue, and is not their schema.
bool IsOtherJson(const JsonNode& root);

// Users' files, laid over Kiln's own. An effect or a palette is read only when it is asked for, and so only
// then can be at fault.
class EffectLibrary {
 public:
  EffectLibrary(const InputTree& inputs, const EffectFiles& files, Problems& problems);
  // With the text of one file.
  EffectLibrary(std::string_view text, Problems& problems);

  // Each reports a name that it does not know at `place`. If there are problems, the result is fit only for
  // finding more.
  std::optional<Effect> FindEffect(const std::string& key, const Place& place) const;
  std::optional<Palette> FindPalette(const std::string& name, const Place& place) const;
  // The entry for that key, or for the nearest effect that it is like, or else a plain one.
  CatalogueEntry EntryOf(const std::string& key, const Effect& effect) const;

  bool HasEffect(const std::string& key) const { return effects_.contains(key); }
  // In the order in which they were listed, Kiln's first.
  std::vector<CatalogueEntry> Catalogue() const;
  // Those of users' effects that the catalogue lacks, but for bases, whose keys start with an underscore.
  std::vector<std::string> UncataloguedKeys() const;
  // The text of a file with just what users have defined of these effects and that palette, if it has a name.
  std::string Excerpt(std::span<const std::string> keys, const std::string& palette) const;

  // Reads all that users' files hold.
  void CheckAll() const;

 private:
  // A name's definition by users, if any, and then Kiln's.
  struct Definitions {
    std::optional<JsonNode> user;
    std::optional<JsonNode> own;
  };
  using Table = std::map<std::string, Definitions>;

  void AddOwnFiles();
  void AddUsersFile(std::string_view bytes, const std::string& file);
  void AddFile(std::unique_ptr<JsonDocument> document, bool is_own);
  std::optional<JsonNode> Look(const Table& table, const std::string& what, const std::string& name,
                               const Place& place) const;
  // From `first` back through all that it is like. Empty if that fails.
  std::vector<JsonNode> LineageOf(const std::string& key, const JsonNode& first) const;
  void Extend(const JsonNode& node, Effect& effect) const;
  std::optional<Palette> ReadPalette(const JsonNode& node, int depth = 0) const;

  Problems& problems_;
  std::vector<std::unique_ptr<JsonDocument>> documents_;
  Table effects_;
  Table palettes_;
  Table entries_;
  std::vector<std::string> listed_;
  // Users' definitions that have been looked up, for an excerpt.
  mutable std::map<const Table*, std::map<std::string, JsonNode>> read_;
};

}  // namespace kiln
