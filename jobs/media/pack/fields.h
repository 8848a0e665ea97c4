// Reads the keys of a manifest's tables. Every error refuses the pack.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/media/pack/manifest.h"
#include "jobs/media/toml.h"

namespace kiln::art {

class Fields {
 public:
  Fields(const TomlValue& table, const std::string& file, Problems& problems)
      : table_(&table), file_(&file), problems_(&problems) {}

  const TomlValue& table() const { return *table_; }
  Fields Within(const TomlValue& table) const { return {table, *file_, *problems_}; }
  Place PlaceOf(const TomlValue& value) const;

  void Refuse(const std::string& code, const TomlValue& value, const std::string& reason) const;
  void Advise(const std::string& code, const TomlValue& value, const std::string& advice) const;
  // Warns of other keys, which the client ignores.
  void ExpectKeys(const std::vector<std::string_view>& known) const;

  // Null if it is absent. `example` shows how to write it.
  const TomlValue* Require(const std::string& code, std::string_view key, std::string_view example) const;
  // Null also if it is of another type.
  const TomlValue* Typed(std::string_view key, TomlValue::Type type, std::string_view wanted) const;
  // Trimmed, and empty if it is absent.
  std::string Text(std::string_view key) const;
  bool Flag(std::string_view key) const;
  // Finite as a float, and above 0 or, with `allows_zero`, not below.
  std::optional<float> Amount(std::string_view key, bool allows_zero = false) const;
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
};

std::string Trimmed(std::string_view text);

Lighting ReadLighting(const Fields& root);

}  // namespace kiln::art
