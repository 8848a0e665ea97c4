#include "jobs/media/picture.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <webp/decode.h>

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "base/text.h"
#include "jobs/limits.h"
#include "jobs/media/png_chunks.h"

namespace kiln {
namespace {

absl::Status Damaged(const std::string& reason) {
  return absl::InvalidArgumentError("is damaged (" + reason.substr(0, reason.find('\n')) +
                                    "); save it again");
}

absl::Status CheckSize(int width, int height) {
  if (width < 1 || height < 1) return Damaged("it has no size");
  if (std::max(width, height) <= limits::kPictureSide && int64_t{width} * height <= limits::kPictureTexels) {
    return absl::OkStatus();
  }
  return absl::OutOfRangeError(
      OIIO::Strutil::fmt::format("is {}x{}, and the limit is {} a side and {} texels in all; make it smaller",
                                 width, height, limits::kPictureSide, limits::kPictureTexels));
}

// One or two channels were read into red and green: they are grey and alpha.
void SpreadGray(Image& picture, bool has_alpha) {
  for (Rgba& texel : picture.cells) texel = {texel.r, texel.r, texel.r, has_alpha ? texel.g : texel.a};
}

// A picture in memory. OpenImageIO would try every reader that it has, so the caller chooses the format.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : source_(const_cast<char*>(bytes.data()), bytes.size()) {}

  absl::Status Open(const char* format) {
    input_ = OIIO::ImageInput::create(format);
    if (!input_) return absl::InvalidArgumentError("cannot be read by this build: " + OIIO::geterror());
    input_->threads(1);
    OIIO::ImageSpec config;
    config.attribute("oiio:UnassociatedAlpha", 1);
    const bool opened =
        input_->set_ioproxy(&source_) && input_->open(std::string("memory.") + format, spec_, config);
    return opened ? absl::OkStatus() : Damaged(input_->geterror());
  }

  const OIIO::ImageSpec& spec() const { return spec_; }

  absl::Status Read(int channels, const OIIO::TypeDesc& type, void* texels, size_t texel_bytes) {
    const bool read =
        input_->read_image(0, 0, 0, channels, type, texels, static_cast<OIIO::stride_t>(texel_bytes));
    return read ? absl::OkStatus() : Damaged(input_->geterror());
  }

 private:
  OIIO::Filesystem::IOMemReader source_;
  std::unique_ptr<OIIO::ImageInput> input_;
  OIIO::ImageSpec spec_;
};

absl::StatusOr<Image> DecodeAs(const char* format, std::string_view bytes) {
  Decoder decoder(bytes);
  KILN_RETURN_IF_ERROR(decoder.Open(format));
  const OIIO::ImageSpec& spec = decoder.spec();
  KILN_RETURN_IF_ERROR(CheckSize(spec.width, spec.height));
  Image picture(spec.width, spec.height, {0, 0, 0, 255});
  const int channels = std::min(spec.nchannels, 4);
  KILN_RETURN_IF_ERROR(decoder.Read(channels, OIIO::TypeDesc::UINT8, picture.cells.data(), sizeof(Rgba)));
  if (channels <= 2) SpreadGray(picture, channels == 2);
  return picture;
}

// Takes heights from the first channel of a PNG's texels, whose others may be zero or repeat it.
absl::Status TakeGray(const uint16_t* texels, int channels, Grid<float>& values) {
  constexpr int kDither = 2 * 257;
  bool gray = true;
  bool red_alone = true;
  for (float& value : values.cells) {
    const bool clear = channels % 2 == 0 && texels[channels - 1] == 0;
    value = clear ? NAN : static_cast<float>(texels[0]) / 65535;
    if (channels >= 3 && !clear) {
      gray = gray && std::abs(texels[1] - texels[0]) <= kDither && std::abs(texels[2] - texels[0]) <= kDither;
      red_alone = red_alone && texels[1] == 0 && texels[2] == 0;
    }
    texels += channels;
  }
  if (gray || red_alone) return absl::OkStatus();
  return absl::InvalidArgumentError("is a colour picture; export the heights themselves, in grey");
}

// Not through OpenImageIO 2.4, which premultiplies WebP's alpha whatever it is asked, and so loses colour.
absl::StatusOr<Image> DecodeWebp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data, bytes.size(), &width, &height) == 0) return Damaged("its header does not parse");
  KILN_RETURN_IF_ERROR(CheckSize(width, height));
  Image picture(width, height);
  if (WebPDecodeRGBAInto(data, bytes.size(), reinterpret_cast<uint8_t*>(picture.cells.data()),
                         picture.cells.size() * sizeof(Rgba),
                         width * static_cast<int>(sizeof(Rgba))) == nullptr) {
    return Damaged("it is cut short, corrupt or animated");
  }
  return picture;
}

// The decoder pads a cut JPEG with grey and reports success. The segments before the scan are stepped over,
// since a thumbnail among them has an end marker of its own.
bool IsWholeJpeg(std::string_view bytes) {
  constexpr uint8_t kStartOfScan = 0xDA;
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(bytes[i]); };
  size_t at = 2;
  while (at + 4 <= bytes.size() && byte(at) == 0xFF && byte(at + 1) != kStartOfScan) {
    at += byte(at + 1) == 0xFF ? 1 : 2 + 256 * byte(at + 2) + byte(at + 3);
  }
  return bytes.find("\xFF\xD9", at) != std::string_view::npos;
}

absl::StatusOr<std::string> Encode(const char* format, const OIIO::ImageSpec& spec,
                                   const OIIO::TypeDesc& type, const void* texels, size_t texel_bytes) {
  std::vector<unsigned char> bytes;
  OIIO::Filesystem::IOVecOutput sink(bytes);
  const auto output = OIIO::ImageOutput::create(format);
  if (!output) return absl::InternalError("OpenImageIO cannot write a picture: " + OIIO::geterror());
  output->threads(1);
  if (!output->set_ioproxy(&sink) || !output->open(std::string("memory.") + format, spec) ||
      !output->write_image(type, texels, static_cast<OIIO::stride_t>(texel_bytes)) || !output->close()) {
    return absl::InternalError("writing a picture failed: " + output->geterror());
  }
  return std::string(bytes.begin(), bytes.end());
}

template <typename Texel>
absl::StatusOr<std::string> EncodeAsPng(const Grid<Texel>& picture, int channels, const OIIO::TypeDesc& type,
                                        const PngOptions& options) {
  OIIO::ImageSpec spec(picture.width, picture.height, channels, type);
  spec.attribute("oiio:UnassociatedAlpha", 1);
  // libpng's default tries five filters on every row, which takes longer than baking the sprite did.
  constexpr int kUpFilter = 0x20;
  spec.attribute("png:filter", kUpFilter);
  spec.attribute("png:compressionLevel", 3);
  if (options.quick) spec.attribute("compression", "rle");
  if (!options.software.empty()) spec.attribute("Software", options.software);
  return Encode("png", spec, type, picture.cells.data(), sizeof(Texel));
}

OIIO::ImageSpec ExrSpec(int width, int height, int channels, const OIIO::TypeDesc& type) {
  OIIO::ImageSpec spec(width, height, channels, type);
  spec.attribute("compression", "zip:1");
  // Otherwise it is the time of writing.
  spec.attribute("DateTime", "1970:01:01 00:00:00");
  return spec;
}

}  // namespace

std::string_view MediaTypeOfPicture(std::string_view bytes) {
  if (IsPng(bytes)) return "image/png";
  if (bytes.starts_with("\xFF\xD8")) return "image/jpeg";
  return bytes.size() > 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP" ? "image/webp" : "";
}

absl::Status InspectPicture(std::string_view bytes) {
  if (IsPng(bytes)) {
    const std::string fault = FindPngFault(bytes);
    return fault.empty() ? absl::OkStatus() : Damaged(fault);
  }
  if (MediaTypeOfPicture(bytes) == "image/jpeg") {
    return IsWholeJpeg(bytes) ? Decoder(bytes).Open("jpeg") : Damaged("it is cut short");
  }
  const bool parses =
      WebPGetInfo(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), nullptr, nullptr) != 0;
  return parses ? absl::OkStatus() : Damaged("its header does not parse");
}

absl::StatusOr<Image> DecodeUpright(std::string_view bytes, std::string_view name) {
  KILN_ASSIGN_OR_RETURN(Image stored, DecodePicture(bytes, name));
  Decoder decoder(bytes);
  if (MediaTypeOfPicture(bytes) != "image/jpeg" || !decoder.Open("jpeg").ok()) return stored;
  const int orientation = decoder.spec().get_int_attribute("Orientation", 1);
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposes = orientation >= 5;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright = transposes ? Image(stored.height, stored.width) : Image(stored.width, stored.height);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      (transposes ? upright.at(y, x) : upright.at(x, y)) =
          stored.at(flips_x ? stored.width - 1 - x : x, flips_y ? stored.height - 1 - y : y);
    }
  }
  return upright;
}

absl::StatusOr<Grid<glm::vec4>> DecodeDeepPicture(std::string_view bytes, std::string_view name) {
  constexpr size_t kPngBitDepth = 24;
  if (!IsExr(bytes) && !(IsPng(bytes) && bytes.size() > kPngBitDepth && bytes[kPngBitDepth] == 16)) {
    KILN_ASSIGN_OR_RETURN(const Image shallow, DecodePicture(bytes, name));
    return Deepened(shallow);
  }
  Decoder decoder(bytes);
  KILN_RETURN_IF_ERROR(decoder.Open(IsExr(bytes) ? "exr" : "png"));
  const OIIO::ImageSpec& spec = decoder.spec();
  KILN_RETURN_IF_ERROR(CheckSize(spec.width, spec.height));
  Grid<glm::vec4> picture(spec.width, spec.height, {0, 0, 0, 1});
  KILN_RETURN_IF_ERROR(decoder.Read(std::min(spec.nchannels, 4), OIIO::TypeDesc::FLOAT, picture.cells.data(),
                                    sizeof(glm::vec4)));
  if (spec.nchannels > 2) return picture;
  for (glm::vec4& texel : picture.cells)
    texel = {texel.r, texel.r, texel.r, spec.nchannels == 2 ? texel.g : 1};
  return picture;
}

Grid<glm::vec4> Deepened(const Image& picture) {
  Grid<glm::vec4> deep(picture.width, picture.height);
  std::ranges::transform(picture.cells, deep.cells.begin(),
                         [](Rgba texel) { return glm::vec4(texel.r, texel.g, texel.b, texel.a) / 255.0F; });
  return deep;
}

absl::StatusOr<std::string> EncodeJpeg(const Image& picture) {
  OIIO::ImageSpec spec(picture.width, picture.height, 3, OIIO::TypeDesc::UINT8);
  spec.attribute("Compression", "jpeg:80");
  return Encode("jpeg", spec, OIIO::TypeDesc::UINT8, picture.cells.data(), sizeof(Rgba));
}

absl::StatusOr<Image> DecodeSoundPng(std::string_view bytes) {
  if (!IsPng(bytes)) return absl::InvalidArgumentError("does not start as a PNG does; save it as one");
  KILN_RETURN_IF_ERROR(InspectPicture(bytes));
  return DecodeAs("png", bytes);
}

absl::StatusOr<Image> DecodeBc7(std::string_view blocks, int width, int height) {
  // As a DDS file, with the DX10 header that names the format.
  std::array<uint32_t, 37> header = {0x20534444, 124, 0x1007, static_cast<uint32_t>(height),
                                     static_cast<uint32_t>(width)};
  std::ranges::copy(std::array{32, 4, 0x30315844}, &header[19]);
  header[27] = 0x1000;
  std::ranges::copy(std::array{98, 3, 0, 1}, &header[32]);
  return DecodeAs("dds",
                  std::string(reinterpret_cast<const char*>(header.data()), sizeof(header)).append(blocks));
}

absl::StatusOr<Image> DecodePicture(std::string_view bytes, std::string_view name) {
  const std::string_view type = MediaTypeOfPicture(bytes);
  if (type == "image/png") return DecodeAs("png", bytes);
  if (type == "image/jpeg") return IsWholeJpeg(bytes) ? DecodeAs("jpeg", bytes) : Damaged("it is cut short");
  if (type == "image/webp") return DecodeWebp(bytes);
  if (AsciiLower(name).ends_with(".tga")) return DecodeAs("tga", bytes);
  if (!name.empty() && bytes.starts_with("BM")) return DecodeAs("bmp", bytes);
  return absl::InvalidArgumentError("is not PNG, JPEG or WebP; save it as one of those");
}

template <typename Texel>
absl::StatusOr<Grid<Texel>> DecodeExactPng(std::string_view bytes) {
  constexpr bool kColor = std::is_same_v<Texel, Rgba>;
  constexpr int kBits = kColor ? 8 : 8 * sizeof(Texel);
  // The header's bit depth and colour type.
  if (!IsPng(bytes) || bytes.size() < 26 || bytes[24] != kBits || bytes[25] != (kColor ? 6 : 0)) {
    return absl::InvalidArgumentError(
        OIIO::Strutil::fmt::format("must be a PNG of {}-bit {}; a tool that shrinks PNGs may have changed it",
                                   kBits, kColor ? "RGBA" : "grey"));
  }
  Decoder decoder(bytes);
  KILN_RETURN_IF_ERROR(decoder.Open("png"));
  KILN_RETURN_IF_ERROR(CheckSize(decoder.spec().width, decoder.spec().height));
  Grid<Texel> picture(decoder.spec().width, decoder.spec().height);
  KILN_RETURN_IF_ERROR(decoder.Read(kColor ? 4 : 1,
                                    kBits == 8 ? OIIO::TypeDesc::UINT8 : OIIO::TypeDesc::UINT16,
                                    picture.cells.data(), sizeof(Texel)));
  return picture;
}

template absl::StatusOr<Image> DecodeExactPng(std::string_view bytes);
template absl::StatusOr<Gray8Image> DecodeExactPng(std::string_view bytes);
template absl::StatusOr<Gray16Image> DecodeExactPng(std::string_view bytes);

bool IsPng(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1A\n"); }
bool IsExr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

absl::StatusOr<Heightmap> DecodeHeightPicture(std::string_view bytes) {
  Decoder decoder(bytes);
  KILN_RETURN_IF_ERROR(decoder.Open(IsExr(bytes) ? "exr" : "png"));
  const OIIO::ImageSpec& spec = decoder.spec();
  KILN_RETURN_IF_ERROR(CheckHeightmapSize(spec.width, spec.height));
  if (spec.deep || spec.depth != 1 || spec.nchannels < 1) return Damaged("it is not a flat picture");
  if (IsExr(bytes)) {
    Heightmap heightmap{Grid<float>(spec.width, spec.height)};
    KILN_RETURN_IF_ERROR(
        decoder.Read(1, OIIO::TypeDesc::FLOAT, heightmap.values.cells.data(), sizeof(float)));
    return heightmap;
  }
  // Left uninitialised, so that a small file that claims a large size fails before it takes memory.
  const auto texels = std::make_unique_for_overwrite<uint16_t[]>(spec.image_pixels() * spec.nchannels);
  KILN_RETURN_IF_ERROR(
      decoder.Read(spec.nchannels, OIIO::TypeDesc::UINT16, texels.get(), spec.nchannels * sizeof(uint16_t)));
  Heightmap heightmap{Grid<float>(spec.width, spec.height), Heightmap::Unit::kShare};
  KILN_RETURN_IF_ERROR(TakeGray(texels.get(), spec.nchannels, heightmap.values));
  return heightmap;
}

absl::StatusOr<std::string> EncodePng(const Image& picture, const PngOptions& options) {
  return EncodeAsPng(picture, options.opaque ? 3 : 4, OIIO::TypeDesc::UINT8, options);
}

absl::StatusOr<std::string> EncodePng(const Gray8Image& picture, const PngOptions& options) {
  return EncodeAsPng(picture, 1, OIIO::TypeDesc::UINT8, options);
}

absl::StatusOr<std::string> EncodePng(const Gray16Image& picture, const PngOptions& options) {
  return EncodeAsPng(picture, 1, OIIO::TypeDesc::UINT16, options);
}

absl::StatusOr<std::string> EncodeExr(const Grid<float>& values) {
  OIIO::ImageSpec spec = ExrSpec(values.width, values.height, 1, OIIO::TypeDesc::FLOAT);
  spec.channelnames = {"Y"};
  return Encode("exr", spec, OIIO::TypeDesc::FLOAT, values.cells.data(), sizeof(float));
}

absl::StatusOr<std::string> EncodeExr(const Grid<glm::vec4>& light, bool with_alpha,
                                      const std::string& software) {
  OIIO::ImageSpec spec = ExrSpec(light.width, light.height, with_alpha ? 4 : 3, OIIO::TypeDesc::HALF);
  spec.attribute("Software", software);
  return Encode("exr", spec, OIIO::TypeDesc::FLOAT, light.cells.data(), sizeof(glm::vec4));
}

std::string PictureLibraryVersion() {
  return "OpenImageIO " + std::string(OIIO::get_string_attribute("version"));
}

}  // namespace kiln
