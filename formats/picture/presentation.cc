#include "formats/picture/presentation.h"

#include <fmt/format.h>
#include <webp/demux.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "formats/limits.h"
#include "formats/module_loader.h"
#include "formats/picture/jpeg.h"
#include "formats/picture/picture.h"
#include "formats/picture/picture_codec.h"
#include "formats/picture/png_chunks.h"

namespace kiln {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExifMark = "Exif\0\0"sv;

// A picture's tags, of which two have still to be parsed.
struct Tags {
  Presentation presentation;
  std::string_view exif;
  std::string icc_profile;
};

// An iCCP chunk has a name, a zero, a byte for its method, and then the compressed profile.
std::string InflateProfile(std::string_view chunk) {
  chunk.remove_prefix(std::min(std::min(chunk.find('\0'), chunk.size()) + 2, chunk.size()));
  uLongf size = limits::kColorProfileBytes;
  const auto profile = std::make_unique_for_overwrite<char[]>(size);
  uncompress(reinterpret_cast<Bytef*>(profile.get()), &size, reinterpret_cast<const Bytef*>(chunk.data()),
             chunk.size());
  return {profile.get(), size};
}

// gAMA and cHRM count in hundred-thousandths, and cHRM has white first.
std::string DescribeGammaAndPrimaries(std::string_view gamma, std::string_view primaries) {
  std::string words;
  if (primaries.size() == 32) {
    std::array<float, 8> chromaticities{};
    for (size_t i = 0; i < 8; ++i)
      chromaticities[(i + 6) % 8] = static_cast<float>(BigEndian(primaries.substr(4 * i))) / 1e5F;
    words = DescribePrimaries(chromaticities);
  }
  const double exponent = BigEndian(gamma) > 0 ? 1e5 / BigEndian(gamma) : 2.2;
  if (std::abs(exponent - 2.2) < 0.03) return words;
  return fmt::format("gamma {:.2f}{}{}", exponent, words.empty() ? "" : " with ", words);
}

bool IsDeep(std::string_view png_header) { return png_header.size() > 8 && png_header[8] == 16; }

Tags TagsOfPng(std::string_view bytes) {
  Tags tags;
  std::map<std::string_view, std::string_view> first;
  PngChunks chunks(bytes);
  while (const std::optional<PngChunk> chunk = chunks.Next()) {
    if (chunk->type == "IEND") break;
    // An animation may have a still picture besides its frames, which is all that game engines load.
    if (chunk->type == "IDAT" && first.contains("acTL") && !first.contains("fcTL"))
      NoteUndecoded(chunk->data, tags.presentation);
    // Animations are decoded in 8 bits.
    if ((chunk->type == "IDAT" || chunk->type == "fdAT") && first.contains("fcTL") && IsDeep(first["IHDR"]))
      NoteUndecoded(chunk->data, tags.presentation);
    first.emplace(chunk->type, chunk->data);
  }
  if (first["acTL"].size() == 8) tags.presentation.plays = BigEndian(first["acTL"].substr(4));
  tags.exif = first["eXIf"];
  // Each of these overrules those after it.
  if (const std::string_view codes = first["cICP"]; codes.size() == 4) {
    if (codes != "\1\15\0\1"sv) tags.presentation.color_space = fmt::format("cICP {:08x}", BigEndian(codes));
  } else if (first.contains("iCCP")) {
    tags.icc_profile = InflateProfile(first["iCCP"]);
  } else if (!first.contains("sRGB")) {
    tags.presentation.color_space = DescribeGammaAndPrimaries(first["gAMA"], first["cHRM"]);
  }
  return tags;
}

Tags TagsOfJpeg(std::string_view bytes) {
  constexpr std::string_view kProfileMark = "ICC_PROFILE\0"sv;
  // The mark, the segment's number, and how many there are.
  constexpr size_t kProfileStart = kProfileMark.size() + 2;
  Tags tags;
  for (const std::string_view segment : ReadJpegHeader(bytes).segments) {
    if (segment.starts_with(kExifMark) && tags.exif.empty()) tags.exif = segment;
    if (segment.starts_with(kProfileMark) && segment.size() > kProfileStart)
      tags.icc_profile += segment.substr(kProfileStart);
  }
  return tags;
}

Tags TagsOfWebp(std::string_view bytes) {
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemux(&data), WebPDemuxDelete);
  if (!file) return {};
  const auto chunk_of = [&](const char* type) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(file.get(), type, 1, &found);
    const std::string_view chunk(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    return chunk;
  };
  Tags tags{.exif = chunk_of("EXIF"), .icc_profile = std::string(chunk_of("ICCP"))};
  if ((WebPDemuxGetI(file.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0)
    tags.presentation.plays = WebPDemuxGetI(file.get(), WEBP_FF_LOOP_COUNT);
  return tags;
}

// Netscape's extension counts the repeats after the first play.
Tags TagsOfGif(std::string_view bytes) {
  constexpr std::string_view kLoopMark = "\x21\xFF\x0BNETSCAPE2.0\x03\x01";
  const size_t mark = bytes.find(kLoopMark);
  const std::string_view count =
      mark == std::string_view::npos ? "" : bytes.substr(mark + kLoopMark.size(), 2);
  if (count.size() < 2) return {{.plays = 1}};
  const int repeats = LoadNumber<uint16_t>(count.data());
  return {{.plays = repeats == 0 ? 0 : repeats + 1}};
}

Tags TagsOf(std::string_view bytes) {
  const std::string_view type = MediaTypeOfPicture(bytes);
  if (type == "image/png") return TagsOfPng(bytes);
  if (type == "image/jpeg") return TagsOfJpeg(bytes);
  if (type == "image/webp") return TagsOfWebp(bytes);
  return bytes.starts_with("GIF8") ? TagsOfGif(bytes) : Tags();
}

}  // namespace

absl::StatusOr<Presentation> PresentationOfPicture(std::string_view bytes) {
  Tags tags = TagsOf(bytes);
  if (tags.exif.empty() && tags.icc_profile.empty()) return tags.presentation;
  KILN_ASSIGN_OR_RETURN(const PictureModule* module, LoadFromModule<PictureModule>());
  if (tags.exif.starts_with(kExifMark)) tags.exif.remove_prefix(kExifMark.size());
  tags.presentation.orientation = OrientationOfExif(module->read_exif_orientation(tags.exif));
  if (!tags.icc_profile.empty() && !module->shows_as_srgb(tags.icc_profile)) {
    // The header's date and id differ between copies of one profile.
    constexpr size_t kHeaderBytes = 128;
    tags.presentation.color_space =
        fmt::format("ICC profile {:08x}", Crc32(tags.icc_profile.erase(0, kHeaderBytes)));
  }
  return tags.presentation;
}

std::string DescribePrimaries(std::span<const float, 8> chromaticities) {
  constexpr std::array kSrgbPrimaries = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
  const bool is_srgb = std::ranges::equal(chromaticities, kSrgbPrimaries,
                                          [](float a, float b) { return std::abs(a - b) < 0.002F; });
  return is_srgb ? "" : fmt::format("primaries {:.3f}", fmt::join(chromaticities, " "));
}

}  // namespace kiln
