#include "jobs/media/gltf/container.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace kiln::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's data is read in place");

constexpr size_t kHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;

uint32_t WordAt(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof(word));
  return word;
}

struct Chunks {
  std::optional<std::string_view> json;
  std::optional<std::string_view> binary;
};

std::optional<Chunks> SplitGlb(std::string_view bytes, const std::string& file, Problems& problems) {
  const auto refuse = [&](size_t offset, const std::string& message) {
    problems.Error("bad-glb", {file, fmt::format("byte {}", offset)}, message + "; export or copy it again");
    return std::nullopt;
  };
  if (bytes.size() < kHeaderBytes) return refuse(bytes.size(), "the file ends inside its header");
  if (WordAt(bytes, 4) != 2) {
    return refuse(4, fmt::format("this is glTF {}, and Kiln reads 2.0", WordAt(bytes, 4)));
  }
  const size_t length = WordAt(bytes, 8);
  if (length > bytes.size()) {
    return refuse(8, fmt::format("the file is cut short: it has {} of its {} bytes", bytes.size(), length));
  }
  Chunks chunks;
  for (size_t at = kHeaderBytes; at + kChunkHeaderBytes <= length;) {
    const size_t size = WordAt(bytes, at);
    if (size > length - at - kChunkHeaderBytes) return refuse(at, "a chunk runs past the end of the file");
    const std::string_view type = bytes.substr(at + 4, 4);
    const std::string_view content = bytes.substr(at + kChunkHeaderBytes, size);
    if (type == "JSON" && !chunks.json) chunks.json = content;
    if (type == std::string_view("BIN\0", 4) && !chunks.binary) chunks.binary = content;
    at += kChunkHeaderBytes + size;
  }
  if (!chunks.json) return refuse(kHeaderBytes, "the file has no JSON chunk");
  return chunks;
}

// Why `bytes` is plainly not glTF's JSON, or "".
std::string WhyNotGltf(std::string_view bytes) {
  if (bytes.empty()) return "the file is empty; export it again";
  // An object, a comment or a byte-order mark.
  const size_t first = bytes.find_first_not_of(std::string_view(" \t\r\n\0", 5));
  if (first != std::string_view::npos && std::strchr("{/\xEF\xFE\xFF", bytes[first]) != nullptr) return "";
  return "this is not glTF 2.0, OBJ or FBX; export the model as .glb or .gltf";
}

}  // namespace

std::optional<Container> OpenContainer(std::string_view bytes, const std::string& file, Problems& problems) {
  std::optional<Chunks> chunks = Chunks{bytes};
  if (bytes.starts_with("glTF")) {
    chunks = SplitGlb(bytes, file, problems);
  } else if (const std::string reason = WhyNotGltf(bytes); !reason.empty()) {
    problems.Error("not-gltf", {file}, reason);
    return std::nullopt;
  }
  if (!chunks) return std::nullopt;
  Container container{JsonDocument::Parse(*chunks->json, file, problems), chunks->binary};
  if (!container.json) return std::nullopt;
  return container;
}

}  // namespace kiln::gltf
