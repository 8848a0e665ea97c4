// What the JSON and TOML parsers share. Other code should use json.h.
#pragma once

#include <deque>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/json.h"

namespace kiln {

// Owns all the values of one parsed file.
struct DocumentTree {
  std::pmr::monotonic_buffer_resource memory;
  DocumentValue root;
  uint32_t value_count = 0;
};

// Builds a tree from a parser's events, and warns of duplicate keys.
class TreeBuilder {
 public:
  TreeBuilder(const std::string& file, Duplicates duplicates, Problems& problems, DocumentTree& tree)
      : file_(file), duplicates_(duplicates), problems_(problems), tree_(tree) {}

  // Names the value that comes next.
  void Key(std::string_view key) { key_ = Keep(key); }
  // Adds a value, with a copy of its text. An array or object then takes the values that follow, until Close.
  void Add(DocumentValue value);
  void Close();

  size_t depth() const { return open_.size(); }
  // Returns the latest key of the innermost open object, or "".
  std::string_view LastKey() const;

 private:
  std::string_view Keep(std::string_view text);
  // Fills `order_` with the places of the innermost open object's members, sorted by key.
  void SortKeys();
  bool RemoveDuplicates();
  std::string OpenPointer() const;

  const std::string& file_;
  Duplicates duplicates_;
  Problems& problems_;
  DocumentTree& tree_;
  std::string_view key_;
  // Each open array or object, followed by the members that it has so far.
  std::deque<DocumentValue> stack_;
  // For each open array or object, the place in `stack_` of its first member.
  std::vector<size_t> open_;
  std::vector<size_t> order_;
};

// Extends a JSON pointer (RFC 6901) by one key.
std::string ChildPointer(const std::string& pointer, std::string_view key);

}  // namespace kiln
