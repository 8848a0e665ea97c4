// An FBX file as a tree of records, which is the same whether the file is binary or text.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/bytes.h"

namespace kiln::fbx {

// A list of numbers as it is stored. Arrays decodes it, so that listing a file's names unpacks nothing.
struct StoredArray {
  static constexpr char kText = 't';

  // kText, or the binary format's letter for the type of the elements.
  char type = kText;
  bool deflated = false;
  uint32_t count = 0;
  std::string_view bytes;
};

using Value = std::variant<int64_t, double, std::string_view, StoredArray>;

// A named list of values, with records below it. Its text points into the file's bytes. Asking for what it
// lacks returns an empty record or a fallback.
struct Record {
  explicit operator bool() const { return !name.empty(); }
  // Returns the first child of that name.
  const Record& operator[](std::string_view child_name) const;

  std::string_view Text(size_t index = 0) const;
  double Number(size_t index = 0, double fallback = 0) const;
  int64_t Integer(size_t index = 0, int64_t fallback = 0) const;

  std::string_view name;
  // Where it starts in the file, in bytes.
  size_t offset = 0;
  std::vector<Value> values;
  std::vector<Record> children;
};

// Why a file does not parse, and at which byte.
struct Fault {
  size_t offset = 0;
  std::string reason;
  bool too_large = false;
};

struct Tree {
  // Its children are the file's sections. After a fault, they are those that came before it.
  Record root;
  // The format's version, such as 7400. A text file has it only in its header's record.
  int64_t version = 0;
  bool binary = false;
  bool big_endian = false;
  std::optional<Fault> fault;
};

inline constexpr std::string_view kBinaryMark = "Kaydara FBX Binary";

// `bytes` is not trusted, and must outlive the tree.
Tree ParseBinary(std::string_view bytes);
Tree ParseText(std::string_view text);

// Returns a fault if this depth, or this many records and values, passes a limit.
std::optional<Fault> FaultOfSize(int depth, int64_t items, size_t offset);

// Cuts off the fraction. Whatever does not fit, or is NaN, gives the lowest value.
template <typename Integer>
Integer ToWhole(double number) {
  constexpr auto kLowest = static_cast<double>(std::numeric_limits<Integer>::min());
  return static_cast<Integer>(number >= kLowest && number < -kLowest ? number : kLowest);
}

}  // namespace kiln::fbx
