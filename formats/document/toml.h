// toml++, behind a light header.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

struct TomlValue {
  enum class Type { kTable, kArray, kText, kWhole, kFraction, kBool, kTime };

  // Null if this is not a table that has the key.
  const TomlValue* Find(std::string_view name) const;
  bool IsNumber() const { return type == Type::kWhole || type == Type::kFraction; }
  // For a message: the value itself, or "a table" and the like.
  std::string Describe() const;

  Type type = Type::kTable;
  // From 1.
  int line = 1;
  // Its key, in a table.
  std::string key;
  std::string text;
  // Also 0 or 1 for a bool.
  double number = 0;
  // Of an array or a table, in the file's order.
  std::vector<TomlValue> members;
};

struct TomlFault {
  int line = 1;
  std::string reason;
  // What to do about it.
  std::string advice;
};

// `bytes` is not trusted.
std::optional<TomlValue> ParseToml(std::string_view bytes, TomlFault& fault);

}  // namespace kiln
