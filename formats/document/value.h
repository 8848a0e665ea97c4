// The tree that JSON and TOML are both parsed into. Readers normally see it through JsonNode.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace kiln {

// One value of a parsed document. Its text and members live as long as the document.
struct DocumentValue {
  enum class Type { kNull, kBool, kWhole, kFraction, kText, kTime, kArray, kObject };

  // Returns the member that has this key, or null if there is none or this is not an object.
  const DocumentValue* Find(std::string_view name) const;
  bool IsNumber() const { return type == Type::kWhole || type == Type::kFraction; }
  // Describes a TOML value for a message: the value itself, or words such as "a table".
  std::string Describe() const;

  Type type = Type::kNull;
  // Counts from 1.
  int line = 1;
  // Numbers the values of a document from 0.
  uint32_t id = 0;
  // Lets Find search an object by halves: `members[members[i].by_key]` has the i-th key in sorted order.
  uint32_t by_key = 0;
  // Holds a bool too, as 0 or 1.
  double number = 0;
  // Empty unless the value is a member of an object.
  std::string_view key;
  // Holds a string, or the digits of a whole number of JSON, which may be more exact than `number`.
  std::string_view text;
  // An array's or an object's values, in the file's order.
  std::span<const DocumentValue> members;
};

}  // namespace kiln
