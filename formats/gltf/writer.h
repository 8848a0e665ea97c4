#pragma once

#include <map>
#include <span>
#include <string>

#include "formats/document/json_writer.h"

namespace kiln::town {

// Builds a binary glTF. Each method that adds something returns its index.
class GlbWriter {
 public:
  // To a top-level array, such as "nodes".
  int Add(const std::string& list, const JsonValue& entry);

  enum Target { kNoTarget = 0, kVertices = 34962, kIndices = 34963 };
  int AddView(std::string_view bytes, Target target = kNoTarget);
  // An accessor of vectors, with their bounds.
  int AddFloats(std::span<const float> values, int components, Target target);
  int AddIndices(std::span<const uint32_t> indices);

  // `root` has the members that are not arrays of things added.
  std::string Finish(JsonValue root);

 private:
  struct List {
    JsonValue entries = JsonValue::Array();
    int count = 0;
  };

  std::map<std::string, List> lists_;
  std::string buffer_;
};

}  // namespace kiln::town
