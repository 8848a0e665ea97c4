// The one reader of JSON and TOML. It checks each value as it is read, and can warn of keys that were not.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "formats/document/value.h"
#include "formats/problems.h"

namespace kiln {

class InputTree;
class JsonDocument;
struct DocumentTree;

// Something that a reader demands of a value. tools/schemas.py turns these into JSON Schemas.
struct ValueRule {
  // A type of JSON Schema, such as "number", or one of the other kinds that tools/schemas.py lists.
  std::string_view kind;
  // The range of a number, or of an array's length.
  double min = -HUGE_VAL;
  double max = HUGE_VAL;
  // The default, or the name that a rule of the kind "choice" allows.
  std::variant<std::monostate, bool, double, std::string_view> value;
};

// A place in a document, which need not hold a value; `null` counts as none. A getter returns its fallback
// where there is no value. For a wrong value it reports an error at this place and returns the fallback too,
// so that a reader can go on and find every problem.
class JsonNode {
 public:
  explicit operator bool() const { return value_ != nullptr && value_->type != DocumentValue::Type::kNull; }

  // Returns a member of this object, and notes that the reader knows its key.
  JsonNode operator[](std::string_view key) const;
  // Returns whether this is an object with a value for `key`, without noting the key.
  bool Has(std::string_view key) const;
  // These return the keys, or the values, of this object in the file's order.
  std::vector<std::string_view> Keys() const;
  std::vector<JsonNode> Members() const;

  // Returns the length of this array.
  size_t Count() const;
  JsonNode At(size_t index) const;
  std::vector<JsonNode> Elements() const;

  bool IsObject() const;
  bool IsArray() const;
  bool IsBool() const;
  bool IsNumber() const;
  bool IsText() const;

  // Reports an error if there is no value.
  const JsonNode& Required() const;

  bool Bool(bool fallback) const;
  // The result is valid for as long as the document.
  std::string_view Text(std::string_view fallback = "") const;
  // Refuses a number that is too large for a float.
  double Number(double fallback) const;
  double Number(double fallback, double min, double max) const;
  // These accept 3.0 as a whole number.
  std::optional<int64_t> Integer(int64_t min, int64_t max) const;
  int Integer(int fallback, int min, int max) const;
  // Reads the index of an element that `array` has.
  std::optional<int> IndexInto(const JsonNode& array) const;
  // Reads an array of exactly `out.size()` numbers, or leaves `out` alone.
  void ReadNumbers(std::span<double> out) const;

  // Notes a key that this object may have, although the reader has no use for it here.
  void AllowKey(std::string_view key) const;
  // Returns whether the reader has asked this object for `key`.
  bool WasAskedFor(std::string_view key) const;
  // Warns of each key that this object was never asked for, and suggests the nearest one that it was. Call it
  // once the object has been read. The root may also have "$schema".
  void WarnOfUnreadKeys() const;

  // Returns the value as one line of JSON, with its keys sorted.
  std::string Dump() const;

  // Returns the key of this member of an object, or "" if the file has no such member.
  std::string_view key() const { return value_ != nullptr ? value_->key : ""; }
  // Returns the line of this value or its key, from 1. For a missing value it is the line of its parent.
  int line() const { return line_; }
  const std::string& pointer() const { return pointer_; }
  // Returns the file, with the pointer for JSON or the line for TOML.
  Place place() const;
  // Returns the parsed value, or null if there is none.
  const DocumentValue* value() const { return *this ? value_ : nullptr; }

  void Error(ProblemCode code, const std::string& message) const;
  void Warning(ProblemCode code, const std::string& message) const;

  // Tells the tracer of a rule. The getters do so themselves, so only checks written by hand need this.
  void Trace(const ValueRule& rule) const {
    if (tracer != nullptr) tracer(*this, rule);
  }
  // Only the tool that writes the schemas sets this.
  static inline void (*tracer)(const JsonNode& node, const ValueRule& rule) = nullptr;

 private:
  friend class JsonDocument;
  JsonNode(const JsonDocument* document, const DocumentValue* value, std::string pointer, int parent_line);

  bool Is(DocumentValue::Type type, std::string_view schema_type) const;
  // Returns whether there is a value of the right type, and reports one of the wrong type.
  bool Expect(bool right_type, std::string_view wanted) const;
  bool ExpectObject() const;
  // Returns the member that has this key, or null, and notes the key either way.
  const DocumentValue* Ask(std::string_view key) const;
  std::vector<std::string_view> AskedKeys() const;

  const JsonDocument* document_;
  const DocumentValue* value_;
  std::string pointer_;
  int line_;
};

// Which value holds when an object has a key twice. The other gets a warning.
enum class Duplicates {
  kKeepLast,
  kKeepFirst,
  // As kKeepLast, but the root's "frames" keeps every member: Aseprite may give two frames one name.
  kKeepAllFrames
};

// A parsed JSON or TOML file. Reading it takes notes, so it belongs to one thread at a time.
class JsonDocument {
 public:
  // Each of these returns null, with an error that gives the line, if `bytes` does not parse. `bytes` is not
  // trusted, and `problems` must outlive the document.

  // Parses JSON as people save it: with a byte-order mark, in UTF-16, with comments or trailing commas.
  static std::unique_ptr<JsonDocument> Parse(std::string_view bytes, const std::string& file,
                                             Problems& problems,
                                             Duplicates duplicates = Duplicates::kKeepLast);
  // Parses JSON with none of those liberties, for a file that other programs must read too.
  static std::unique_ptr<JsonDocument> ParseStrictly(std::string_view bytes, const std::string& file,
                                                     Problems& problems);
  // Parses TOML, which must be UTF-8 and may not repeat a key. Its tables become objects.
  static std::unique_ptr<JsonDocument> ParseToml(std::string_view bytes, const std::string& file,
                                                 Problems& problems);

  // Returns a document that shares these values, but has its own notes and reports to `problems`.
  std::unique_ptr<JsonDocument> ReportingTo(Problems& problems) const;

  JsonNode root() const;
  // Returns the line of the value at a JSON pointer, or else of the nearest value that would hold it.
  int LineOf(std::string_view pointer) const;

 private:
  friend class JsonNode;
  JsonDocument(std::shared_ptr<const DocumentTree> tree, std::string file, Problems& problems, bool is_toml);
  // Returns null if `tree` is.
  static std::unique_ptr<JsonDocument> Of(std::shared_ptr<const DocumentTree> tree, const std::string& file,
                                          Problems& problems, bool is_toml = false);

  std::shared_ptr<const DocumentTree> tree_;
  std::string file_;
  Problems& problems_;
  bool is_toml_;
  // Whether the reader has asked for each value, by its id.
  mutable std::vector<bool> was_read_;
  // For each object, the keys that the reader asked for in vain. A line break ends each key.
  mutable std::unordered_map<const DocumentValue*, std::string> absent_keys_;
};

// Reads and parses a JSON file. Returns null after adding an error to `problems`, which must outlive it.
std::unique_ptr<JsonDocument> ReadJson(const std::string& path, const InputTree& inputs, Problems& problems);

}  // namespace kiln
