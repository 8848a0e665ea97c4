// Reads the entries of a manifest: the tables that are headed in double brackets.
#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/artpack/fields.h"

namespace kiln::art {

// The top byte of an id in the game's data says what kind of record it is.
struct TopBytes {
  uint32_t lowest = 0;
  uint32_t highest = 0;
};

// Returns the id in its canonical spelling, or "" unless `text` is an id with such a top byte.
std::string ReadDataId(std::string_view text, TopBytes top_bytes);

enum class Fingerprints { kNone, kOne, kOneForEachTarget };

// Describes the key by which an entry names what it replaces.
struct TargetKey {
  // The key "ground" holds terrain types, and any other holds ids.
  std::string_view key;
  TopBytes top_bytes;
  bool is_list = false;
  Fingerprints fingerprints = Fingerprints::kNone;
};

// Reads an entry's targets and its credit.
Entry ReadEntry(const Fields& fields, const std::string& table, const TargetKey& key);
std::set<std::string> ReadPalettes(const Fields& fields, std::string_view key);
// Returns whether the entry is drawn at all.
bool ReadDrawsOn(const Fields& fields);

// Remembers what the entries of one table have replaced so far, in order to find repeats.
class Claims {
 public:
  // Refuses the pack if an earlier entry leaves this one nothing to replace. Warns of any other repeat that
  // the first form's client would see.
  void Add(const Fields& fields, const Entry& entry);

 private:
  struct Claim {
    const DocumentValue* table;
    Target target;
    std::set<std::string> scope;
  };

  std::map<std::string, std::vector<Claim>> by_id_;
};

// Reads every entry of the named tables, each with its table's function.
template <typename T>
std::vector<T> ReadEntries(
    const Fields& root,
    std::initializer_list<std::pair<const char*, T (*)(const Fields&, const std::string& table, Claims&)>>
        readers) {
  std::vector<T> entries;
  for (const auto& [table, read] : readers) {
    Claims claims;
    for (const Fields& fields : root.Tables(table)) {
      entries.push_back(read(fields, table, claims));
      fields.WarnOfUnreadKeys();
    }
  }
  return entries;
}

std::vector<ModelEntry> ReadModelEntries(const Fields& root);
std::vector<SurfaceEntry> ReadSurfaceEntries(const Fields& root);
// Reads the [[light]] and [[sway]] entries. It also checks the table [keep], which makes no entry.
std::vector<Entry> ReadSettingEntries(const Fields& root);

}  // namespace kiln::art
