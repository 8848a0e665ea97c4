// Reads the keys of a manifest's tables. Every error refuses the pack.
#pragma once

#include <cfloat>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/artpack/manifest.h"
#include "formats/document/toml.h"

namespace kiln::art {

// The values that a number may have. It must also be finite as a float.
struct Interval {
  double min = 0;
  double max = FLT_MAX;
  bool excludes_min = false;
};
inline constexpr Interval kAboveZero{.excludes_min = true};
inline constexpr Interval kFromZero{};
inline constexpr Interval kZeroToOne{0, 1};

// It notes each key that it is asked for, so keys must outlive it, as literals do.
class Fields {
 public:
  Fields(const TomlValue& table, const std::string& file, Problems& problems)
      : table_(&table), file_(&file), problems_(&problems) {}

  const TomlValue& table() const { return *table_; }
  Fields Within(const TomlValue& table) const { return {table, *file_, *problems_}; }
  Place PlaceOf(const TomlValue& value) const;

  void Refuse(const std::string& code, const TomlValue& value, const std::string& reason) const;
  void Advise(const std::string& code, const TomlValue& value, const std::string& advice) const;
  // Warns of the keys that were not asked for, which the client ignores.
  void WarnOfUnreadKeys() const;
  // Refuses the pack if the table has the key.
  void Forbid(std::string_view key, std::string_view reason) const;

  // Null if it is absent.
  const TomlValue* Find(std::string_view key) const;
  // Null if it is absent. `example` shows how to write it.
  const TomlValue* Require(const std::string& code, std::string_view key, std::string_view example) const;
  // Null also if it is of another type.
  const TomlValue* Typed(std::string_view key, TomlValue::Type type, std::string_view wanted) const;
  // Trimmed, and empty if it is absent.
  std::string Text(std::string_view key) const;
  bool Flag(std::string_view key) const;
  // One of `names`, spelt exactly, or empty.
  std::string Choice(std::string_view key, const std::vector<std::string>& names) const;
  std::optional<float> Number(std::string_view key, const Interval& interval) const;
  // A list of exactly `count` numbers, or none.
  std::vector<float> Numbers(std::string_view key, size_t count, const Interval& interval) const;
  std::optional<int> Count(std::string_view key, int least) const;
  NamedFile File(std::string_view key) const;
  // A list's members, or the one value.
  std::span<const TomlValue> OneOrMany(std::string_view key) const;
  // Those written as [[key]].
  std::vector<Fields> Tables(std::string_view key) const;

 private:
  const TomlValue* table_;
  const std::string* file_;
  Problems* problems_;
  mutable std::set<std::string_view> asked_;
};

std::string Trimmed(std::string_view text);

Lighting ReadLighting(const Fields& root);

}  // namespace kiln::art
