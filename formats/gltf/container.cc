#include "formats/gltf/container.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/tree_path.h"
#include "formats/bytes.h"

namespace kiln::gltf {
namespace {

constexpr size_t kHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;

uint32_t WordAt(std::string_view bytes, size_t offset) { return LoadNumber<uint32_t>(&bytes[offset]); }

struct Chunk {
  size_t offset;
  std::string_view type;
  std::string_view content;
};

constexpr std::string_view kJson = "JSON";
constexpr std::string_view kBinary("BIN\0", 4);

void Refuse(const std::string& file, size_t offset, const std::string& message, Problems& problems) {
  problems.Error("bad-glb", {file, fmt::format("byte {}", offset)}, message + "; export or copy it again");
}

std::optional<std::string_view> FirstOf(const std::vector<Chunk>& chunks, std::string_view type) {
  const auto found = std::ranges::find(chunks, type, &Chunk::type);
  return found == chunks.end() ? std::nullopt : std::optional(found->content);
}

// Returns a .glb's chunks. If the file is damaged or has no JSON chunk, it reports an error and returns none.
std::vector<Chunk> SplitGlb(std::string_view bytes, const std::string& file, Problems& problems) {
  const auto refuse = [&](size_t offset, const std::string& message) {
    Refuse(file, offset, message, problems);
    return std::vector<Chunk>();
  };
  if (bytes.size() < kHeaderBytes) return refuse(bytes.size(), "the file ends inside its header");
  if (!bytes.starts_with("glTF")) return refuse(0, "it does not start as a .glb does");
  if (WordAt(bytes, 4) != 2) {
    return refuse(4, fmt::format("this is glTF {}, and Kiln reads 2.0", WordAt(bytes, 4)));
  }
  const size_t length = WordAt(bytes, 8);
  if (length <= kHeaderBytes) return refuse(8, "its length leaves no room for a chunk");
  if (length > bytes.size()) {
    return refuse(bytes.size(),
                  fmt::format("the file is cut short: it has {} of its {} bytes", bytes.size(), length));
  }
  std::vector<Chunk> chunks;
  for (size_t at = kHeaderBytes; at + kChunkHeaderBytes <= length;) {
    const size_t size = WordAt(bytes, at);
    if (size > length - at - kChunkHeaderBytes) return refuse(at, "a chunk runs past the end of the file");
    chunks.push_back({at, bytes.substr(at + 4, 4), bytes.substr(at + kChunkHeaderBytes, size)});
    at += kChunkHeaderBytes + size;
  }
  return FirstOf(chunks, kJson) ? chunks : refuse(kHeaderBytes, "the file has no JSON chunk");
}

void CheckChunks(std::string_view bytes, const std::vector<Chunk>& chunks, const std::string& file,
                 Problems& problems) {
  for (size_t i = 0; i < chunks.size(); ++i) {
    const auto& [offset, type, content] = chunks[i];
    if (content.size() % 4 != 0) Refuse(file, offset, "a chunk's length is not a multiple of 4", problems);
    if (type == kJson && content.empty()) Refuse(file, offset, "the JSON chunk is empty", problems);
    if ((type == kJson) != (i == 0) || (type == kBinary && i != 1)) {
      Refuse(file, offset, "a .glb has one JSON chunk, then at most one binary chunk, and then any others",
             problems);
    }
  }
  const size_t end = chunks.back().offset + kChunkHeaderBytes + chunks.back().content.size();
  if (end != WordAt(bytes, 8)) Refuse(file, end, "the file ends inside a chunk's header", problems);
}

// Returns why `bytes` is plainly not glTF's JSON, or "".
std::string WhyNotGltf(std::string_view bytes) {
  if (bytes.empty()) return "the file is empty; export it again";
  // JSON starts with an object, a comment or a byte-order mark.
  const size_t first = bytes.find_first_not_of(std::string_view(" \t\r\n\0", 5));
  if (first != std::string_view::npos && std::strchr("{/\xEF\xFE\xFF", bytes[first]) != nullptr) return "";
  return "this is not glTF 2.0, OBJ, FBX or VOX; export the model as .glb or .gltf";
}

}  // namespace

std::optional<Container> OpenContainer(std::string_view bytes, const std::string& file, Problems& problems) {
  std::vector<Chunk> chunks = {{0, kJson, bytes}};
  if (bytes.starts_with("glTF")) {
    chunks = SplitGlb(bytes, file, problems);
  } else if (const std::string reason = WhyNotGltf(bytes); !reason.empty()) {
    problems.Error("not-gltf", {file}, reason);
    return std::nullopt;
  }
  const std::optional<std::string_view> text = FirstOf(chunks, kJson);
  Container container{text ? JsonDocument::Parse(*text, file, problems) : nullptr, FirstOf(chunks, kBinary)};
  if (!container.json) return std::nullopt;
  return container;
}

std::optional<Container> OpenContainerStrictly(std::string_view bytes, const std::string& file,
                                               Problems& problems) {
  std::vector<Chunk> chunks = {{0, kJson, bytes}};
  if (bytes.starts_with("glTF") || HasEnding(file, ".glb")) {
    chunks = SplitGlb(bytes, file, problems);
    if (!chunks.empty()) CheckChunks(bytes, chunks, file, problems);
  }
  const std::optional<std::string_view> text = FirstOf(chunks, kJson);
  Container container{text ? JsonDocument::ParseStrictly(*text, file, problems) : nullptr,
                      FirstOf(chunks, kBinary)};
  if (!container.json) return std::nullopt;
  return container;
}

}  // namespace kiln::gltf
