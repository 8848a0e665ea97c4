// Follows the two descriptions of the format in MagicaVoxel's voxel-model repository.
#include "formats/vox/document.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/text.h"
#include "formats/bytes.h"
#include "formats/limits.h"
#include "formats/model/outline.h"

namespace kiln {
namespace vox {
namespace {

// A voxel's coordinates are bytes.
constexpr int kLongestSide = 256;

// A file with no palette has a cube of six levels, less black, and then ramps of red, green, blue and grey.
std::array<Rgba, 256> DefaultPalette() {
  constexpr std::array<uint8_t, 10> kRamp = {0xEE, 0xDD, 0xBB, 0xAA, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
  constexpr int kCubeColors = 215;
  const auto level = [](int step) { return static_cast<uint8_t>(0xFF - 0x33 * (step % 6)); };
  std::array<Rgba, 256> palette{};
  for (int i = 0; i < kCubeColors; ++i) palette[1 + i] = {level(i / 36), level(i / 6), level(i), 255};
  for (int i = 0; i < 40; ++i) {
    const auto channel = [&](int which) -> uint8_t {
      return i / 10 == which || i / 10 == 3 ? kRamp[i % 10] : 0;
    };
    palette[1 + kCubeColors + i] = {channel(0), channel(1), channel(2), 255};
  }
  return palette;
}

Attributes TakeAttributes(ByteReader& chunk) {
  // Real files have about ten. More are skipped, so that a damaged file cannot fill the memory.
  constexpr size_t kMostKept = 64;
  Attributes attributes;
  for (uint32_t count = chunk.Uint32(); count > 0 && chunk.ok(); --count) {
    const std::string_view key = chunk.Take(chunk.Uint32());
    const std::string_view value = chunk.Take(chunk.Uint32());
    if (attributes.size() < kMostKept) attributes.emplace(key, value);
  }
  return attributes;
}

// Returns the transform of a keyframe, or nothing if it is damaged. A rotation packs, for each row of its
// matrix, the column that is not zero and its sign.
std::optional<glm::dmat4> TransformOf(Attributes frame) {
  int bits = 4;
  if (frame.contains("_r") && !absl::SimpleAtoi(frame["_r"], &bits)) return std::nullopt;
  const std::array<int, 3> columns = {bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
  if (columns[0] == 3 || columns[1] == 3 || columns[0] == columns[1]) return std::nullopt;
  const std::vector<std::string> shifts =
      absl::StrSplit(frame.contains("_t") ? frame["_t"] : "0 0 0", ' ', absl::SkipEmpty());
  glm::dmat4 transform(glm::dmat3(0));
  for (int row = 0; row < 3; ++row) {
    int shift = 0;
    if (shifts.size() != 3 || !absl::SimpleAtoi(shifts[row], &shift)) return std::nullopt;
    transform[columns[row]][row] = (bits >> (4 + row) & 1) != 0 ? -1 : 1;
    transform[3][row] = shift;
  }
  return transform;
}

class ChunkReader {
 public:
  // Returns what is wrong with the chunk, or "".
  std::string Read(std::string_view id, ByteReader& chunk) {
    if (id == "SIZE") size_ = {chunk.Read<int32_t>(), chunk.Read<int32_t>(), chunk.Read<int32_t>()};
    if (id == "XYZI") return ReadVoxels(chunk);
    if (id == "nTRN" || id == "nGRP" || id == "nSHP") return ReadNode(id, chunk);
    for (int i = 1; id == "RGBA" && i < 256; ++i) document.palette[i] = chunk.Read<Rgba>();
    if (id == "LAYR" || id == "MATL" || id == "MATT") {
      const auto number = chunk.Read<int32_t>();
      Attributes attributes = id == "MATT" ? TakeOldMaterial(chunk) : TakeAttributes(chunk);
      const std::string type = attributes["_type"];
      if (id == "LAYR")
        document.layers[number & 0xFFFF] = std::move(attributes);
      else if (!type.empty() && type != "_diffuse" && number > 0 && number < 256)
        document.materials[number] = std::move(attributes);
    }
    return "";
  }

  Document document{.palette = DefaultPalette()};

 private:
  static Attributes TakeOldMaterial(ByteReader& chunk) {
    constexpr std::array kTypes = {"_diffuse", "_metal", "_glass", "_emit"};
    return {{"_type", kTypes[chunk.Uint32() % kTypes.size()]},
            {"_weight", std::to_string(chunk.Read<float>())}};
  }

  std::string ReadVoxels(ByteReader& chunk) {
    Volume volume{std::exchange(size_, glm::ivec3(0)), chunk.Take(size_t{4} * chunk.Uint32())};
    for (int axis = 0; axis < 3 && chunk.ok(); ++axis) {
      if (volume.size[axis] < 1 || volume.size[axis] > kLongestSide)
        return "a model has no size from 1 to 256";
      for (size_t i = axis; i < volume.voxels.size(); i += 4) {
        const int place = static_cast<uint8_t>(volume.voxels[i]);
        if (place >= volume.size[axis]) return "a voxel lies outside its model";
        volume.low[axis] = std::min(volume.low[axis], place);
        volume.high[axis] = std::max(volume.high[axis], place + 1);
      }
    }
    document.volumes.push_back(volume);
    return "";
  }

  // Of an animation, only the first keyframe is read.
  std::string ReadNode(std::string_view id, ByteReader& chunk) {
    SceneNode& node = document.nodes[chunk.Read<int32_t>()] = {};
    Attributes attributes = TakeAttributes(chunk);
    node.name = Printable(attributes["_name"], 1000);
    node.is_hidden = attributes["_hidden"] == "1";
    if (id == "nSHP" && chunk.Uint32() > 0) node.volume = chunk.Read<int32_t>();
    uint32_t child_count = id == "nTRN" ? 1 : 0;
    if (id == "nGRP") child_count = chunk.Uint32();
    for (; child_count > 0 && chunk.ok(); --child_count) node.children.push_back(chunk.Read<int32_t>());
    if (id != "nTRN") return "";
    chunk.Uint32();
    node.layer = chunk.Read<int32_t>();
    const std::optional<glm::dmat4> transform =
        TransformOf(chunk.Uint32() > 0 ? TakeAttributes(chunk) : Attributes());
    node.transform = transform.value_or(node.transform);
    return transform ? "" : "an object's place or turn is not valid";
  }

  // The size for the next voxels.
  glm::ivec3 size_{0};
};

}  // namespace

std::string Document::MaterialName(int index) const {
  return materials.contains(index) ? fmt::format("voxels_{}", index) : "voxels";
}

std::optional<Document> ReadDocument(std::string_view bytes, const std::string& file, Problems& problems) {
  size_t offset = 0;
  const auto refuse = [&](ProblemCode code, const std::string& message) {
    problems.Error(code, {file, fmt::format("byte {}", offset)}, message);
    return std::nullopt;
  };
  if (!bytes.starts_with("VOX "))
    return refuse("bad-model", "this does not start as a MagicaVoxel file does; check the path");
  ByteReader main(bytes);
  main.Take(12);
  const uint32_t own_size = main.Uint32();
  const uint32_t children_size = main.Uint32();
  main.Take(own_size);
  ByteReader chunks(main.Take(children_size));
  ChunkReader reader;
  std::string fault = main.ok() ? "" : "it is cut short";
  while (fault.empty() && !chunks.is_at_end()) {
    offset = chunks.rest().data() - bytes.data();
    const std::string_view id = chunks.Take(4);
    const uint32_t size = chunks.Uint32();
    chunks.Uint32();
    ByteReader chunk(chunks.Take(size));
    fault = reader.Read(id, chunk);
    if (!chunks.ok() || !chunk.ok()) fault = "a chunk is cut short";
    if (std::max(reader.document.nodes.size(), reader.document.volumes.size()) > limits::kVoxNodes)
      return refuse("too-large", fmt::format("it has over {} nodes or models; split it", limits::kVoxNodes));
  }
  if (!fault.empty())
    return refuse("bad-model", fmt::format("the file is damaged ({}); save it again", fault));
  return std::move(reader.document);
}

}  // namespace vox

ModelOutline OutlineVox(std::string_view bytes) {
  Problems left_for_the_reader;
  const std::optional<vox::Document> document = vox::ReadDocument(bytes, "", left_for_the_reader);
  ModelOutline outline;
  if (!document) return outline;
  for (const auto& [id, node] : document->nodes) outline.node_names.push_back(node.name);
  outline.material_names = {document->MaterialName(0)};
  for (const auto& [index, material] : document->materials)
    outline.material_names.push_back(document->MaterialName(index));
  return outline;
}

}  // namespace kiln
