// Reads the keys of a manifest's tables. Every error refuses the pack.
#pragma once

#include <cfloat>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/artpack/manifest.h"
#include "formats/document/json.h"

namespace kiln::art {

// The values that a number may have. It must also be finite as a float.
struct Interval {
  bool Contains(const DocumentValue& value) const;

  double min = 0;
  double max = FLT_MAX;
  bool excludes_min = false;
};
inline constexpr Interval kAboveZero{.excludes_min = true};
inline constexpr Interval kFromZero{};
inline constexpr Interval kZeroToOne{0, 1};

// One table of a manifest. Its getters apply the client's rules, and report what breaks them.
class Fields {
 public:
  Fields(JsonNode table, Problems& problems) : node_(std::move(table)), problems_(&problems) {}

  const DocumentValue& table() const { return *node_.value(); }
  const JsonNode& node() const { return node_; }
  Place PlaceOf(const DocumentValue& value) const;

  void Refuse(ProblemCode code, const DocumentValue& value, const std::string& reason) const;
  // Refuses the pack with a message of the form "size is -1; make it a number above 0".
  void RefuseValue(ProblemCode code, std::string_view key, const DocumentValue& value,
                   std::string_view wanted) const;
  void Advise(ProblemCode code, const DocumentValue& value, const std::string& advice) const;
  // Warns of the keys that were not asked for, which the client ignores.
  void WarnOfUnreadKeys() const { node_.WarnOfUnreadKeys(); }
  // Refuses the pack if the table has the key.
  void Forbid(std::string_view key, std::string_view reason) const;

  // Returns the key's value, or null if it is absent.
  const DocumentValue* Find(std::string_view key) const;
  // Does the same, but refuses the pack if the key is absent. `example` shows how to write it.
  const DocumentValue* Require(ProblemCode code, std::string_view key, std::string_view example) const;
  // Returns null if the key is absent, or has another type, which refuses the pack.
  const DocumentValue* Typed(std::string_view key, DocumentValue::Type type, std::string_view wanted) const;
  // Returns the text without the spaces around it, or "" if the key is absent.
  std::string Text(std::string_view key) const;
  bool Flag(std::string_view key) const;
  // Returns one of `names`, which must be spelt exactly, or "".
  std::string Choice(std::string_view key, const std::vector<std::string>& names) const;
  std::optional<float> Number(std::string_view key, const Interval& interval) const;
  // Returns exactly `count` numbers, or none.
  std::vector<float> Numbers(std::string_view key, size_t count, const Interval& interval) const;
  std::optional<int> Count(std::string_view key, int least) const;
  NamedFile File(std::string_view key) const;
  // Returns a list's members, or the one value if it is not a list.
  std::span<const DocumentValue> OneOrMany(std::string_view key) const;
  // Returns the table that is headed [key], if there is one.
  std::optional<Fields> Table(std::string_view key) const;
  // Returns the tables that are headed [[key]].
  std::vector<Fields> Tables(std::string_view key) const;

 private:
  // Returns the key's value, or null if it is absent or `is_right` rejects it, which refuses the pack.
  const DocumentValue* Checked(std::string_view key, const auto& is_right, std::string_view wanted) const;

  JsonNode node_;
  Problems* problems_;
};

std::string Trimmed(std::string_view text);

Lighting ReadLighting(const Fields& root);

}  // namespace kiln::art
