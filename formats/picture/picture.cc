#include "formats/picture/picture.h"

#include <fmt/core.h>
#include <webp/decode.h>

#include <array>
#include <cmath>
#include <memory>

#include "base/tree_path.h"
#include "formats/module_loader.h"
#include "formats/picture/damage.h"
#include "formats/picture/jpeg.h"
#include "formats/picture/orientation.h"
#include "formats/picture/plain_png.h"
#include "formats/picture/png.h"
#include "formats/picture/png_chunks.h"
#include "image/color.h"

namespace kiln {
namespace {

// One or two channels were read into red and green: they are grey and alpha.
void SpreadGray(Image& picture, bool has_alpha) {
  for (Rgba& texel : picture.cells) texel = {texel.r, texel.r, texel.r, has_alpha ? texel.g : texel.a};
}

absl::StatusOr<const PictureModule*> Module() { return LoadFromModule<PictureModule>(); }

// A picture whose header has been read.
struct Opened : PictureShape {
  absl::Status Read(int wanted, Sample sample, void* texels, size_t texel_bytes) const {
    const std::string fault = decoder->Read(wanted, sample, texels, texel_bytes);
    return fault.empty() ? absl::OkStatus() : DamagedPicture(fault);
  }

  std::unique_ptr<PictureDecoder> decoder;
};

absl::StatusOr<Opened> Open(const std::string& format, std::string_view bytes) {
  if (format != "png") KILN_RETURN_IF_ERROR(Module().status());
  Opened opened;
  opened.decoder = format == "png" ? NewPngDecoder(bytes) : (*Module())->new_decoder(format.c_str(), bytes);
  if (const std::string fault = opened.decoder->Open(opened); !fault.empty()) return DamagedPicture(fault);
  return opened;
}

absl::StatusOr<Image> DecodeAs(const std::string& format, std::string_view bytes) {
  KILN_ASSIGN_OR_RETURN(const Opened opened, Open(format, bytes));
  KILN_RETURN_IF_ERROR(CheckPictureSize(opened.width, opened.height));
  if (std::optional<Image> plain = format == "png" ? DecodePlainPng(bytes) : std::nullopt)
    return *std::move(plain);
  Image picture(opened.width, opened.height, {0, 0, 0, 255});
  const int channels = format == "png" ? 4 : std::min(opened.channels, 4);
  KILN_RETURN_IF_ERROR(opened.Read(channels, Sample::k8, picture.cells.data(), sizeof(Rgba)));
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

// This avoids OpenImageIO 2.4, which premultiplies WebP's alpha whatever it is asked, and so loses colour.
absl::StatusOr<Image> DecodeWebp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data, bytes.size(), &width, &height) == 0)
    return DamagedPicture("its header does not parse");
  KILN_RETURN_IF_ERROR(CheckPictureSize(width, height));
  Image picture(width, height);
  if (WebPDecodeRGBAInto(data, bytes.size(), reinterpret_cast<uint8_t*>(picture.cells.data()),
                         picture.cells.size() * sizeof(Rgba),
                         width * static_cast<int>(sizeof(Rgba))) == nullptr) {
    return DamagedPicture("it is cut short, corrupt or animated");
  }
  return picture;
}

template <typename Texel>
Texels TexelsOf(const Grid<Texel>& picture, int channels, Sample sample) {
  return {picture.cells.data(), picture.width, picture.height, channels, sample, sizeof(Texel)};
}

template <typename Write>
absl::StatusOr<std::string> EncodeWithModule(const Write& write) {
  if (!Module().ok()) return absl::InternalError("writing a picture " + MessageOf(Module().status()));
  std::string file;
  const std::string fault = write(**Module(), file);
  if (!fault.empty()) return absl::InternalError("writing a picture failed: " + fault);
  return file;
}

absl::StatusOr<std::string> EncodeAsExr(const Texels& texels, const std::string& software) {
  return EncodeWithModule([&](const PictureModule& module, std::string& file) {
    return module.write_exr(texels, software, file);
  });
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
    return fault.empty() ? absl::OkStatus() : DamagedPicture(fault);
  }
  if (MediaTypeOfPicture(bytes) == "image/jpeg") {
    return IsWholeJpeg(bytes) ? Open("jpeg", bytes).status() : DamagedPicture("it is cut short");
  }
  const bool parses =
      WebPGetInfo(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), nullptr, nullptr) != 0;
  return parses ? absl::OkStatus() : DamagedPicture("its header does not parse");
}

absl::StatusOr<Image> DecodeUpright(std::string_view bytes, std::string_view name) {
  KILN_ASSIGN_OR_RETURN(Image stored, DecodePicture(bytes, name));
  if (MediaTypeOfPicture(bytes) != "image/jpeg") return stored;
  KILN_ASSIGN_OR_RETURN(const Opened opened, Open("jpeg", bytes));
  return Upright(std::move(stored), OrientationOfExif(opened.orientation));
}

bool IsDeepPicture(std::string_view bytes) { return IsPng(bytes) && BitDepthOfPng(bytes) == 16; }

absl::StatusOr<Grid<glm::vec4>> DecodeDeepPicture(std::string_view bytes, std::string_view name) {
  if (!IsDeepPicture(bytes)) {
    KILN_ASSIGN_OR_RETURN(const Image shallow, DecodePicture(bytes, name));
    return Transformed(shallow, SharesOf);
  }
  KILN_ASSIGN_OR_RETURN(const Opened opened, Open("png", bytes));
  KILN_RETURN_IF_ERROR(CheckPictureSize(opened.width, opened.height));
  Grid<glm::vec<4, uint16_t>> levels(opened.width, opened.height);
  KILN_RETURN_IF_ERROR(opened.Read(4, Sample::k16, levels.cells.data(), sizeof(levels.cells[0])));
  Grid<glm::vec4> picture(opened.width, opened.height);
  std::ranges::transform(levels.cells, picture.cells.begin(),
                         [](const auto& texel) { return glm::vec4(texel) / 65535.0F; });
  return picture;
}

absl::StatusOr<std::string> EncodeJpeg(const Image& picture) {
  return EncodeWithModule([&](const PictureModule& module, std::string& file) {
    return module.write_jpeg(TexelsOf(picture, 3, Sample::k8), file);
  });
}

absl::StatusOr<Image> DecodePngStrictly(std::string_view bytes) {
  if (!IsPng(bytes)) return absl::InvalidArgumentError("does not start as a PNG does; save it as one");
  KILN_RETURN_IF_ERROR(InspectPicture(bytes));
  return DecodeAs("png", bytes);
}

absl::StatusOr<Image> DecodeBc7(std::string_view blocks, int width, int height) {
  // The blocks are wrapped as a DDS file, with the DX10 header that names the format.
  std::array<uint32_t, 37> header = {0x20534444, 124, 0x1007, static_cast<uint32_t>(height),
                                     static_cast<uint32_t>(width)};
  std::ranges::copy(std::array{32, 4, 0x30315844}, &header[19]);
  header[27] = 0x1000;
  std::ranges::copy(std::array{98, 3, 0, 1}, &header[32]);
  return DecodeAs("dds", std::string(AsBytes(header)).append(blocks));
}

absl::StatusOr<Image> DecodePicture(std::string_view bytes, std::string_view name) {
  const std::string_view type = MediaTypeOfPicture(bytes);
  if (type == "image/png") return DecodeAs("png", bytes);
  if (type == "image/jpeg")
    return IsWholeJpeg(bytes) ? DecodeAs("jpeg", bytes) : DamagedPicture("it is cut short");
  if (type == "image/webp") return DecodeWebp(bytes);
  if (HasEnding(name, ".tga")) return DecodeAs("tga", bytes);
  if (HasEnding(name, {".tif", ".tiff"})) return DecodeAs("tiff", bytes);
  if (HasEnding(name, ".psd")) return DecodeAs("psd", bytes);
  if (HasEnding(name, ".dds")) return DecodeAs("dds", bytes);
  if (!name.empty() && bytes.starts_with("BM")) return DecodeAs("bmp", bytes);
  return absl::InvalidArgumentError(fmt::format("is not PNG, JPEG{} or WebP; save it as one of those",
                                                name.empty() ? "" : ", TGA, BMP, TIFF, PSD, DDS"));
}

template <typename Texel>
absl::StatusOr<Grid<Texel>> DecodeExactPng(std::string_view bytes) {
  constexpr bool kColor = std::is_same_v<Texel, Rgba>;
  constexpr int kBits = kColor ? 8 : 8 * sizeof(Texel);
  // The header's bit depth and colour type.
  if (!IsPng(bytes) || bytes.size() < 26 || BitDepthOfPng(bytes) != kBits || bytes[25] != (kColor ? 6 : 0)) {
    return absl::InvalidArgumentError(
        fmt::format("must be a PNG of {}-bit {}; a tool that shrinks PNGs may have changed it", kBits,
                    kColor ? "RGBA" : "grey"));
  }
  KILN_ASSIGN_OR_RETURN(const Opened opened, Open("png", bytes));
  KILN_RETURN_IF_ERROR(CheckPictureSize(opened.width, opened.height));
  Grid<Texel> picture(opened.width, opened.height);
  KILN_RETURN_IF_ERROR(opened.Read(kColor ? 4 : 1, kBits == 8 ? Sample::k8 : Sample::k16,
                                   picture.cells.data(), sizeof(Texel)));
  return picture;
}

template absl::StatusOr<Image> DecodeExactPng(std::string_view bytes);
template absl::StatusOr<Gray8Image> DecodeExactPng(std::string_view bytes);
template absl::StatusOr<Gray16Image> DecodeExactPng(std::string_view bytes);

bool IsPng(std::string_view bytes) { return bytes.starts_with(kPngSignature); }
bool IsExr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

absl::StatusOr<Heightmap> DecodeHeightPicture(std::string_view bytes) {
  KILN_ASSIGN_OR_RETURN(const Opened opened, Open(IsExr(bytes) ? "exr" : "png", bytes));
  KILN_RETURN_IF_ERROR(CheckHeightmapSize(opened.width, opened.height));
  if (IsExr(bytes)) {
    Heightmap heightmap{Grid<float>(opened.width, opened.height)};
    KILN_RETURN_IF_ERROR(opened.Read(1, Sample::kFloat, heightmap.values.cells.data(), sizeof(float)));
    return heightmap;
  }
  // Left uninitialised, so that a small file that claims a large size fails before it takes memory.
  const auto texels = std::make_unique_for_overwrite<uint16_t[]>(static_cast<size_t>(opened.width) *
                                                                 opened.height * opened.channels);
  KILN_RETURN_IF_ERROR(
      opened.Read(opened.channels, Sample::k16, texels.get(), opened.channels * sizeof(uint16_t)));
  Heightmap heightmap{Grid<float>(opened.width, opened.height), Heightmap::Unit::kShare};
  KILN_RETURN_IF_ERROR(TakeGray(texels.get(), opened.channels, heightmap.values));
  return heightmap;
}

absl::StatusOr<std::string> EncodePng(const Image& picture, const PngOptions& options) {
  return WritePng(TexelsOf(picture, options.opaque ? 3 : 4, Sample::k8), options);
}

absl::StatusOr<std::string> EncodePng(const Gray8Image& picture, const PngOptions& options) {
  return WritePng(TexelsOf(picture, 1, Sample::k8), options);
}

absl::StatusOr<std::string> EncodePng(const Gray16Image& picture, const PngOptions& options) {
  return WritePng(TexelsOf(picture, 1, Sample::k16), options);
}

absl::StatusOr<std::string> EncodeExr(const Grid<float>& values) {
  return EncodeAsExr(TexelsOf(values, 1, Sample::kFloat), "");
}

absl::StatusOr<std::string> EncodeExr(const Grid<glm::vec4>& light, bool with_alpha,
                                      const std::string& software) {
  return EncodeAsExr(TexelsOf(light, with_alpha ? 4 : 3, Sample::kFloat), software);
}

std::string PictureLibraryVersion() {
  return PngLibraryVersions() + ", OpenImageIO " KILN_OPENIMAGEIO_VERSION;
}

}  // namespace kiln
