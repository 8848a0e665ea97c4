// Effects files, which docs/effects.md describes.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "jobs/media/effects/catalogue.h"
#include "jobs/trees.h"

namespace kiln {

// Users' files, laid over Kiln's own. An effect or a palette is read only when it is asked for, and so only
// then can be at fault.
class EffectLibrary {
 public:
  // Each path is a file, or a folder whose JSON files are taken in order of name. The first to define a key
  // wins.
  EffectLibrary(const InputTree& inputs, std::span<const std::string> paths, Problems& problems);

  // Each reports a name that it does not know at `place`. If there are problems, the result is fit only for
  // finding more.
  std::optional<Effect> FindEffect(const std::string& key, const Place& place) const;
  std::optional<Palette> FindPalette(const std::string& name, const Place& place) const;
  // The entry for that key, or for the nearest effect that it is like, or else a plain one.
  CatalogueEntry EntryOf(const std::string& key, const Effect& effect) const;

  // Reads all that users' files hold.
  void CheckAll() const;

 private:
  // A name's definition by users, if any, and then Kiln's.
  struct Definitions {
    std::optional<JsonNode> user;
    std::optional<JsonNode> own;
  };
  using Table = std::map<std::string, Definitions>;

  void AddFile(std::string_view bytes, const std::string& file, bool is_own);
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
};

}  // namespace kiln
