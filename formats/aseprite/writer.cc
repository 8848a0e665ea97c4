#include "formats/aseprite/writer.h"

#include <array>
#include <vector>

#include "formats/aseprite/layout.h"
#include "formats/bytes.h"
#include "formats/inflate.h"

namespace kiln::aseprite {
namespace {

template <typename Number, typename... Values>
std::string Pack(Values... values) {
  return std::string(AsBytes(std::array{static_cast<Number>(values)...}));
}

std::string Bytes(auto... values) { return Pack<uint8_t>(values...); }
std::string Words(auto... values) { return Pack<uint16_t>(values...); }
std::string Longs(auto... values) { return Pack<uint32_t>(values...); }
std::string Zeros(size_t count) { return std::string(count, '\0'); }
std::string Text(const std::string& text) { return Words(text.size()) + text; }

// A file, a frame and a chunk each start with a size that counts itself.
std::string Block(const std::string& content) { return Longs(content.size() + 4) + content; }
std::string Chunk(ChunkType type, const std::string& content) { return Block(Words(type) + content); }

std::string PaletteChunk(const std::vector<Rgba>& colors) {
  std::string content = Longs(colors.size(), 0, colors.size() - 1) + Zeros(8);
  for (const Rgba color : colors) content += Words(0) + Bytes(color.r, color.g, color.b, color.a);
  return Chunk(kPaletteChunk, content);
}

std::string LayerChunk(const Layer& layer) {
  const int flags = kEditable | (layer.is_visible ? kVisible : 0);
  return Chunk(kLayerChunk, Words(flags, 0, 0, 0, 0, layer.blend_mode) + Bytes(layer.opacity) + Zeros(3) +
                                Text(layer.name));
}

std::string TagsChunk(const std::vector<Tag>& tags) {
  std::string content = Words(tags.size()) + Zeros(8);
  for (const Tag& tag : tags)
    content +=
        Words(tag.from, tag.to) + Bytes(tag.direction) + Words(tag.repeat) + Zeros(10) + Text(tag.name);
  return Chunk(kTagsChunk, content);
}

std::string SliceChunk(const Slice& slice) {
  std::string content = Longs(slice.keys.size(), kHasPivot, 0) + Text(slice.name);
  for (const auto& [frame, key] : slice.keys) {
    const glm::ivec2 pivot = key.pivot.value_or(glm::ivec2(0));
    content +=
        Longs(frame, key.bounds.x, key.bounds.y, key.bounds.width, key.bounds.height, pivot.x, pivot.y);
  }
  return Chunk(kSliceChunk, content);
}

std::string CelChunk(int layer, const Cel& cel) {
  constexpr int kLevel = 4;
  return Chunk(kCelChunk, Words(layer, cel.position.x, cel.position.y) + Bytes(cel.opacity) +
                              Words(kCompressedCel, cel.z_index) + Zeros(5) +
                              Words(cel.pixels->width, cel.pixels->height) +
                              Deflate(cel.pixels->bytes, kLevel));
}

// Returns the chunks that describe the whole document, which go in its first frame.
std::vector<std::string> SharedChunks(const Document& document) {
  constexpr int kSrgbProfile = 1;
  std::vector<std::string> chunks = {Chunk(kColorProfileChunk, Words(kSrgbProfile, 0) + Zeros(12)),
                                     PaletteChunk(*document.frames[0].palette)};
  for (const Layer& layer : document.layers) chunks.push_back(LayerChunk(layer));
  if (!document.tags.empty()) chunks.push_back(TagsChunk(document.tags));
  for (const Slice& slice : document.slices) chunks.push_back(SliceChunk(slice));
  return chunks;
}

}  // namespace

std::string WriteDocument(const Document& document) {
  const Frame& first = document.frames.front();
  std::string content = Words(kFileMagic, document.frames.size(), document.size.x, document.size.y, 32) +
                        Longs(kHasLayerOpacity) + Words(first.milliseconds) + Zeros(12) +
                        Words(first.palette->size()) + Bytes(1, 1) + Words(0, 0, 16, 16);
  content.resize(kHeaderBytes - 4);
  for (const Frame& frame : document.frames) {
    std::vector<std::string> chunks = &frame == &first ? SharedChunks(document) : std::vector<std::string>();
    for (const auto& [layer, cel] : frame.cels) chunks.push_back(CelChunk(layer, cel));
    std::string block = Words(kFrameMagic, chunks.size(), frame.milliseconds, 0) + Longs(chunks.size());
    for (const std::string& chunk : chunks) block += chunk;
    content += Block(block);
  }
  return Block(content);
}

}  // namespace kiln::aseprite
