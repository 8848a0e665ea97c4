#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/document/json.h"
#include "formats/limits.h"
#include "formats/trees.h"

namespace kiln::gltf {

// Reads a byte offset, length or count. It is small enough that its product with a stride cannot overflow.
inline std::optional<int64_t> ReadSize(const JsonNode& node, int64_t min = 0) {
  return node.Integer(min, int64_t{1} << 40);
}

// A file's buffers and buffer views, each loaded when first needed. Here and throughout the reader, a
// function that returns nothing has reported why.
class Buffers {
 public:
  struct View {
    std::string_view bytes;
    // The bytes from one element to the next, or 0 if they are packed.
    int64_t stride = 0;
  };

  Buffers(JsonNode root, std::optional<std::string_view> binary_chunk, const InputTree& inputs,
          Problems& problems);

  std::optional<std::string_view> GetBuffer(int index);

  // Returns the view whose index `reference` holds, decompressed. Its bytes live as long as this object.
  std::optional<View> GetView(const JsonNode& reference);

  // Both return the content of a data URI or file. The second reports to `problems`, not the model's list.
  std::optional<std::string> ReadUri(const JsonNode& uri) const { return ReadUri(uri, problems_); }
  std::optional<std::string> ReadUri(const JsonNode& uri, Problems& problems) const;

  // Counts memory about to be allocated. Beyond the model's limit, it blames `cause` and returns false.
  bool Reserve(int64_t bytes, const JsonNode& cause);

 private:
  std::optional<std::string_view> LoadBuffer(int index);
  // `range` has a buffer, a byteOffset and a byteLength.
  std::optional<std::string_view> Slice(const JsonNode& range);
  std::optional<std::string> Decompress(const JsonNode& meshopt);

  JsonNode root_;
  std::optional<std::string_view> binary_chunk_;
  const InputTree& inputs_;
  Problems& problems_;
  int64_t bytes_left_ = limits::kModelDecodedBytes;
  std::map<int, std::optional<std::string_view>> buffers_;
  std::map<int, std::optional<std::string>> loaded_buffers_;
  std::map<int, std::optional<std::string>> decompressed_views_;
};

}  // namespace kiln::gltf
