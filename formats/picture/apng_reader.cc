// libpng reads only a PNG's still picture, so each frame is handed to it as a PNG of its own.
#include <cmath>
#include <string>

#include "formats/picture/animation.h"
#include "formats/picture/damage.h"
#include "formats/picture/picture.h"
#include "formats/picture/png_chunks.h"

namespace kiln {
namespace {

enum class Disposal { kKeep, kClear, kRestore };

struct ApngFrame {
  Rect area;
  double seconds;
  Disposal disposal;
  // Whether it is blended over what is under it, or else replaces that.
  bool blends;
  // The width and height as a header has them.
  std::string_view size_bytes;
  std::string packed_texels;
};

struct ApngParts {
  std::string_view header;
  // The palette and transparency chunks, which all frames share.
  std::string shared_chunks;
  std::vector<ApngFrame> frames;
};

// Reads an fcTL chunk.
absl::StatusOr<ApngFrame> ReadFrameControl(std::string_view data, uint64_t width, uint64_t height) {
  if (data.size() != 26) return DamagedPicture("a frame's header has the wrong length");
  const auto field = [&](size_t at, size_t size) -> uint64_t { return BigEndian(data.substr(at, size)); };
  if (field(4, 4) + field(12, 4) > width || field(8, 4) + field(16, 4) > height)
    return DamagedPicture("a frame reaches past the edge");
  if (field(24, 1) > 2 || field(25, 1) > 1) return DamagedPicture("a frame is drawn in an unknown way");
  const auto length = [&](size_t at) { return static_cast<int>(field(at, 4)); };
  const auto delay = static_cast<double>(field(20, 2));
  const auto unit = static_cast<double>(field(22, 2));
  return ApngFrame{.area = {length(12), length(16), length(4), length(8)},
                   .seconds = delay > 0 ? delay / (unit > 0 ? unit : 100) : kUnsetDelaySeconds,
                   .disposal = static_cast<Disposal>(field(24, 1)),
                   .blends = field(25, 1) == 1,
                   .size_bytes = data.substr(4, 8)};
}

// `bytes` must have passed InspectPicture.
absl::StatusOr<ApngParts> SplitApng(std::string_view bytes) {
  PngChunks chunks(bytes);
  ApngParts parts{chunks.Next()->data};
  const uint32_t width = BigEndian(parts.header);
  const uint32_t height = BigEndian(parts.header.substr(4));
  size_t promised = 0;
  uint32_t sequence = 0;
  for (auto chunk = chunks.Next(); chunk && chunk->type != "IEND"; chunk = chunks.Next()) {
    const auto [type, data] = *chunk;
    if ((type == "fcTL" || type == "fdAT") && (data.size() < 4 || BigEndian(data) != sequence++))
      return DamagedPicture("its frames are out of order");
    if (type == "acTL") promised = BigEndian(data);
    if (type == "PLTE" || type == "tRNS") AppendPngChunk(type, data, parts.shared_chunks);
    if (type == "fcTL") {
      KILN_RETURN_IF_ERROR(CheckAnimationSize(std::ssize(parts.frames) + 1, width, height));
      KILN_ASSIGN_OR_RETURN(parts.frames.emplace_back(), ReadFrameControl(data, width, height));
    }
    // A still picture that comes before the first frame's header is no part of the animation.
    if ((type == "IDAT" || type == "fdAT") && !parts.frames.empty())
      parts.frames.back().packed_texels += data.substr(type == "fdAT" ? 4 : 0);
  }
  if (parts.frames.empty() || parts.frames.size() != promised)
    return DamagedPicture("it has another number of frames than it says");
  return parts;
}

absl::StatusOr<Image> DecodeApngFrame(const ApngParts& parts, const ApngFrame& frame) {
  std::string file(kPngSignature);
  AppendPngChunk("IHDR", std::string(frame.size_bytes).append(parts.header.substr(8)), file);
  file += parts.shared_chunks;
  AppendPngChunk("IDAT", frame.packed_texels, file);
  AppendPngChunk("IEND", "", file);
  return DecodePicture(file);
}

Rgba SourceOver(Rgba below, Rgba above) {
  if (above.a == 0) return below;
  const double left = below.a * (1 - above.a / 255.0);
  const double alpha = above.a + left;
  const auto mix = [&](int under, int over) {
    return static_cast<uint8_t>(std::lround((over * above.a + under * left) / alpha));
  };
  return {mix(below.r, above.r), mix(below.g, above.g), mix(below.b, above.b),
          static_cast<uint8_t>(std::lround(alpha))};
}

}  // namespace

bool IsAnimatedPng(std::string_view bytes) {
  if (!IsPng(bytes)) return false;
  uint32_t frames = 0;
  bool starts_with_still = false;
  PngChunks chunks(bytes);
  for (auto chunk = chunks.Next(); chunk && chunk->type != "IDAT"; chunk = chunks.Next()) {
    if (chunk->type == "acTL") frames = BigEndian(chunk->data);
    starts_with_still = starts_with_still || chunk->type == "fcTL";
  }
  return frames > (starts_with_still ? 1 : 0);
}

absl::StatusOr<std::vector<TimedPicture>> DecodeAnimatedPng(std::string_view bytes) {
  KILN_RETURN_IF_ERROR(InspectPicture(bytes));
  KILN_ASSIGN_OR_RETURN(const ApngParts parts, SplitApng(bytes));
  Image canvas(static_cast<int>(BigEndian(parts.header)),
               static_cast<int>(BigEndian(parts.header.substr(4))));
  std::vector<TimedPicture> pictures;
  for (const ApngFrame& frame : parts.frames) {
    KILN_ASSIGN_OR_RETURN(const Image part, DecodeApngFrame(parts, frame));
    pictures.push_back({canvas, frame.seconds});
    for (int y = 0; y < part.height; ++y) {
      for (int x = 0; x < part.width; ++x) {
        Rgba& kept = canvas.at(frame.area.x + x, frame.area.y + y);
        Rgba& shown = pictures.back().picture.at(frame.area.x + x, frame.area.y + y);
        shown = frame.blends ? SourceOver(kept, part.at(x, y)) : part.at(x, y);
        if (frame.disposal != Disposal::kRestore) kept = frame.disposal == Disposal::kKeep ? shown : Rgba();
      }
    }
  }
  return pictures;
}

}  // namespace kiln
