#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"

namespace kiln {

class JsonDocument;

// A place in a document, which need not hold a value; `null` counts as none. A getter returns its fallback
// where there is no value. For a wrong one it reports an error at this place and returns the fallback too, so
// that a reader can go on and find every problem.
class JsonNode {
 public:
  explicit operator bool() const { return value_ != nullptr; }

  JsonNode operator[](std::string_view key) const;
  JsonNode At(size_t index) const;
  // An array's length.
  size_t Count() const;
  std::vector<JsonNode> Elements() const;
  // An object's.
  std::vector<std::string_view> Keys() const;

  bool IsObject() const;
  bool IsArray() const;
  bool IsBool() const;
  bool IsNumber() const;
  bool IsText() const;

  // Reports an error if there is no value.
  const JsonNode& Required() const;

  bool Bool(bool fallback) const;
  // Valid for as long as the document.
  std::string_view Text(std::string_view fallback = "") const;
  // Always fits a float.
  double Number(double fallback) const;
  double Number(double fallback, double min, double max) const;
  // 3.0 counts as whole.
  std::optional<int64_t> Integer(int64_t min, int64_t max) const;
  // An index into `array`.
  std::optional<int> IndexInto(const JsonNode& array) const;

  // Reads an array of exactly `out.size()` numbers, or leaves `out` alone.
  void ReadNumbers(std::span<double> out) const;

  // Warns of an object's other keys, naming the nearest known one.
  void ExpectKeys(const std::vector<std::string_view>& known) const;

  // As JSON text, with its keys sorted.
  std::string Dump() const;

  Place place() const;
  void Error(const std::string& code, const std::string& message) const;
  void Warning(const std::string& code, const std::string& message) const;

 private:
  friend class JsonDocument;
  JsonNode(const JsonDocument* document, const nlohmann::json* value, std::string pointer);

  // Whether there is a value of the right type. Reports one of the wrong type.
  bool Expect(bool right_type, std::string_view wanted) const;

  const JsonDocument* document_;
  const nlohmann::json* value_;
  std::string pointer_;
};

// Which of an object's keys of one name holds.
enum class Duplicates { kKeepLast, kKeepFirst };

// JSON as people save it: with a byte-order mark, in UTF-16, with comments or trailing commas.
class JsonDocument {
 public:
  // Null, with an error that gives the line, if `bytes` is not JSON. `problems` must outlive the document.
  static std::unique_ptr<JsonDocument> Parse(std::string_view bytes, const std::string& file,
                                             Problems& problems,
                                             Duplicates duplicates = Duplicates::kKeepLast);
  // The same for a file whose other readers would allow none of that.
  static std::unique_ptr<JsonDocument> ParseStrictly(std::string_view bytes, const std::string& file,
                                                     Problems& problems);
  ~JsonDocument();

  // The same values, without parsing them again. What is found in them goes to `problems`.
  std::unique_ptr<JsonDocument> ReportingTo(Problems& problems) const;

  JsonNode root() const { return {this, value_.get(), ""}; }

 private:
  friend class JsonNode;
  JsonDocument(std::string file, Problems& problems);

  std::string file_;
  Problems& problems_;
  std::shared_ptr<nlohmann::json> value_;
};

}  // namespace kiln
