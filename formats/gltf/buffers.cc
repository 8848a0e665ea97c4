#include "formats/gltf/buffers.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include "base/text.h"
#include "formats/gltf/check/schema.h"

namespace kiln::gltf {
namespace {

// The decoders assert these rules rather than check them.
bool IsMeshoptLayout(std::string_view mode, std::string_view filter, int64_t count, int64_t stride) {
  if (mode == "TRIANGLES" || mode == "INDICES") {
    return filter == "NONE" && (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
  }
  if (mode != "ATTRIBUTES" || stride % 4 != 0) return false;
  if (filter == "OCTAHEDRAL") return stride == 4 || stride == 8;
  return filter == "QUATERNION" ? stride == 8 : filter == "NONE" || filter == "EXPONENTIAL";
}

bool DecodeMeshopt(std::string_view packed, std::string_view mode, std::string_view filter, size_t count,
                   size_t stride, char* out) {
  const auto* in = reinterpret_cast<const unsigned char*>(packed.data());
  if (mode == "TRIANGLES") return meshopt_decodeIndexBuffer(out, count, stride, in, packed.size()) == 0;
  if (mode == "INDICES") return meshopt_decodeIndexSequence(out, count, stride, in, packed.size()) == 0;
  if (meshopt_decodeVertexBuffer(out, count, stride, in, packed.size()) != 0) return false;
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(out, count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(out, count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(out, count, stride);
  return true;
}

}  // namespace

Buffers::Buffers(JsonNode root, std::optional<std::string_view> binary_chunk, const InputTree& inputs,
                 Problems& problems)
    : root_(std::move(root)), binary_chunk_(binary_chunk), inputs_(inputs), problems_(problems) {}

bool Buffers::Reserve(int64_t bytes, const JsonNode& cause) {
  if (bytes <= bytes_left_) {
    bytes_left_ -= bytes;
    return true;
  }
  cause.Error("too-large", fmt::format("with this, the model would unpack to over {}; simplify or split it",
                                       ByteSize(limits::kModelDecodedBytes)));
  return false;
}

std::optional<std::string> Buffers::ReadUri(const JsonNode& uri, Problems& problems) const {
  const std::string_view text = uri.Text();
  if (!text.starts_with("data:")) return inputs_.ReadReference(uri.place(), text, problems);
  constexpr std::string_view kMark = ";base64,";
  const size_t mark = text.find(kMark);
  if (mark != std::string_view::npos) {
    const std::string_view encoded = text.substr(mark + kMark.size());
    if (std::string bytes; absl::Base64Unescape({encoded.data(), encoded.size()}, &bytes)) return bytes;
  }
  problems.Error("bad-data", uri.place(), "this data URI is not valid base64; export the model again");
  return std::nullopt;
}

std::optional<std::string_view> Buffers::GetBuffer(int index) {
  const auto [entry, is_new] = buffers_.try_emplace(index);
  if (is_new) entry->second = LoadBuffer(index);
  return entry->second;
}

std::optional<std::string_view> Buffers::LoadBuffer(int index) {
  const JsonNode buffer = root_["buffers"].At(index);
  const std::optional<int64_t> length = ReadSize(buffer["byteLength"].Required());
  std::optional<std::string_view> bytes = binary_chunk_;
  if (buffer["uri"] || index != 0 || !binary_chunk_) {
    if (!buffer["uri"].Required()) return std::nullopt;
    bytes = loaded_buffers_[index] = ReadUri(buffer["uri"]);
    if (bytes && !Reserve(std::ssize(*bytes), buffer)) bytes = loaded_buffers_[index] = std::nullopt;
  }
  if (!bytes || !length) return std::nullopt;
  if (*length <= std::ssize(*bytes)) return bytes->substr(0, *length);
  buffer.Error("out-of-bounds",
               fmt::format("the buffer should have {} bytes but has {}; export or copy it again", *length,
                           bytes->size()));
  return std::nullopt;
}

std::optional<std::string_view> Buffers::Slice(const JsonNode& range) {
  const std::optional<int> index = range["buffer"].Required().IndexInto(root_["buffers"]);
  const std::optional<int64_t> length = ReadSize(range["byteLength"].Required());
  const int64_t offset = ReadSize(range["byteOffset"]).value_or(0);
  const std::optional<std::string_view> buffer = index ? GetBuffer(*index) : std::nullopt;
  if (!buffer || !length) return std::nullopt;
  if (offset + *length <= std::ssize(*buffer)) return buffer->substr(offset, *length);
  range.Error("out-of-bounds",
              fmt::format("it ends at byte {} of a buffer that has {}; export the model again",
                          offset + *length, buffer->size()));
  return std::nullopt;
}

std::optional<std::string> Buffers::Decompress(const JsonNode& meshopt) {
  const std::optional<std::string_view> packed = Slice(meshopt);
  const std::optional<int64_t> count = ReadSize(meshopt["count"].Required(), 1);
  const std::optional<int64_t> stride = meshopt["byteStride"].Required().Integer(1, 256);
  const std::string_view mode = meshopt["mode"].Required().Text();
  const std::string_view filter = meshopt["filter"].Text("NONE");
  if (!packed || !count || !stride || !Reserve(*count * *stride, meshopt)) return std::nullopt;
  if (IsMeshoptLayout(mode, filter, *count, *stride)) {
    std::string bytes(*count * *stride, '\0');
    if (DecodeMeshopt(*packed, mode, filter, *count, *stride, bytes.data())) return bytes;
  }
  meshopt.Error(
      "bad-data",
      "this data does not decompress with its mode, filter, count and stride; pack the model again");
  return std::nullopt;
}

std::optional<Buffers::View> Buffers::GetView(const JsonNode& reference) {
  const std::optional<int> index = reference.Required().IndexInto(root_["bufferViews"]);
  if (!index) return std::nullopt;
  const JsonNode view = root_["bufferViews"].At(*index);
  check::WarnOfUnknownKeys(view, "view");
  std::optional<std::string_view> bytes;
  if (const JsonNode meshopt = view["extensions"]["EXT_meshopt_compression"]) {
    const auto [entry, is_new] = decompressed_views_.try_emplace(*index);
    if (is_new) entry->second = Decompress(meshopt);
    bytes = entry->second;
  } else {
    bytes = Slice(view);
  }
  if (!bytes) return std::nullopt;
  return View{*bytes, view["byteStride"].Integer(0, 256).value_or(0)};
}

}  // namespace kiln::gltf
