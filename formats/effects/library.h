// Reads effects files, which docs/effects.md describes.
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
  // If not empty, this file is read first, and its catalogue replaces Kiln's.
  std::string catalogue;
};

// The text of an effects file, and the path from which its references start.
struct EffectSource {
  std::string file;
  std::string text;
};

// Returns whether a JSON file is an object with no effects, palettes or catalogue, and is not their schema.
bool IsOtherJson(const JsonNode& root);

// Holds Kiln's built-in effects and the user's, which override them. An effect or a palette is read, and its
// errors are reported, only when it is asked for.
class EffectLibrary {
 public:
  EffectLibrary(const InputTree& inputs, const EffectFiles& files, Problems& problems);
  EffectLibrary(std::span<const EffectSource> sources, Problems& problems);

  // These report an unknown name at `place`. After an error, the result is good only for finding more errors.
  std::optional<Effect> FindEffect(const std::string& key, const Place& place) const;
  std::optional<Palette> FindPalette(const std::string& name, const Place& place) const;
  // Returns the catalogue's entry for `key`, or for the nearest effect it is based on, or else a default.
  CatalogueEntry EntryOf(const std::string& key, const Effect& effect) const;

  bool HasEffect(const std::string& key) const { return effects_.contains(key); }
  // Returns the entries in the order in which they were listed, Kiln's first.
  std::vector<CatalogueEntry> Catalogue() const;
  // Lists the user's effects that the catalogue lacks, except mere bases, whose keys start with "_".
  std::vector<std::string> UncataloguedKeys() const;
  // Returns the user's files, cut down to the definitions that these effects and this palette need. `palette`
  // may be empty.
  std::vector<EffectSource> Excerpt(std::span<const std::string> keys, const std::string& palette) const;
  // Lists every effect that the user defines.
  std::vector<std::string> UsersKeys() const;

  // Reads everything in the user's files, to report all of their problems.
  void CheckAll() const;

 private:
  // The user, Kiln or both may define a name.
  struct Definitions {
    std::optional<JsonNode> user;
    std::optional<JsonNode> built_in;
  };
  using Table = std::map<std::string, Definitions>;

  void AddBuiltInFiles();
  void AddUsersFile(std::string_view bytes, const std::string& file);
  void AddFile(std::unique_ptr<JsonDocument> document, bool is_built_in);
  std::optional<JsonNode> LookUp(const Table& table, const std::string& name, const Place& place) const;
  // Returns `first` and then each effect that its chain of "like" leads to, or none after an error.
  std::vector<JsonNode> ChainOfBases(const std::string& key, const JsonNode& first) const;
  void Extend(const JsonNode& node, Effect& effect) const;
  std::optional<Palette> ReadPalette(const JsonNode& node, int depth = 0) const;

  Problems& problems_;
  std::vector<std::unique_ptr<JsonDocument>> documents_;
  Table effects_;
  Table palettes_;
  Table entries_;
  std::vector<std::string> listed_;
  // The user's definitions that have been looked up, which Excerpt writes out.
  mutable std::map<const Table*, std::map<std::string, JsonNode>> read_;
};

}  // namespace kiln
