#include "jobs/media/picture.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <webp/decode.h>

#include <vector>

#include "jobs/limits.h"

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

// OpenImageIO would try every reader that it has, so the caller chooses the format.
absl::StatusOr<Image> DecodeAs(const char* format, std::string_view bytes) {
  OIIO::Filesystem::IOMemReader source(const_cast<char*>(bytes.data()), bytes.size());
  const auto input = OIIO::ImageInput::create(format);
  if (!input) return absl::InvalidArgumentError("cannot be read by this build: " + OIIO::geterror());
  input->threads(1);
  OIIO::ImageSpec config;
  config.attribute("oiio:UnassociatedAlpha", 1);
  OIIO::ImageSpec spec;
  if (!input->set_ioproxy(&source) || !input->open(std::string("memory.") + format, spec, config)) {
    return Damaged(input->geterror());
  }
  KILN_RETURN_IF_ERROR(CheckSize(spec.width, spec.height));

  Image picture(spec.width, spec.height, {0, 0, 0, 255});
  const int channels = std::min(spec.nchannels, 4);
  if (!input->read_image(0, 0, 0, channels, OIIO::TypeDesc::UINT8, picture.cells.data(), sizeof(Rgba))) {
    return Damaged(input->geterror());
  }
  if (channels <= 2) SpreadGray(picture, channels == 2);
  return picture;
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

absl::StatusOr<std::string> Encode(OIIO::ImageSpec spec, const void* texels) {
  spec.attribute("oiio:UnassociatedAlpha", 1);
  // libpng's default tries five filters on every row, which takes longer than baking the sprite did.
  constexpr int kUpFilter = 0x20;
  spec.attribute("png:filter", kUpFilter);
  spec.attribute("png:compressionLevel", 3);
  std::vector<unsigned char> bytes;
  OIIO::Filesystem::IOVecOutput sink(bytes);
  const auto output = OIIO::ImageOutput::create("png");
  if (!output) return absl::InternalError("OpenImageIO cannot write PNG: " + OIIO::geterror());
  output->threads(1);
  if (!output->set_ioproxy(&sink) || !output->open("memory.png", spec) ||
      !output->write_image(spec.format, texels) || !output->close()) {
    return absl::InternalError("writing a PNG failed: " + output->geterror());
  }
  return std::string(bytes.begin(), bytes.end());
}

}  // namespace

absl::StatusOr<Image> DecodePicture(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return DecodeAs("png", bytes);
  if (bytes.starts_with("\xFF\xD8\xFF")) {
    return IsWholeJpeg(bytes) ? DecodeAs("jpeg", bytes) : Damaged("it is cut short");
  }
  if (bytes.size() > 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") {
    return DecodeWebp(bytes);
  }
  return absl::InvalidArgumentError("is not PNG, JPEG or WebP; save it as one of those");
}

absl::StatusOr<std::string> EncodePng(const Image& picture) {
  return Encode({picture.width, picture.height, 4, OIIO::TypeDesc::UINT8}, picture.cells.data());
}

absl::StatusOr<std::string> EncodePng(const Gray16Image& picture) {
  return Encode({picture.width, picture.height, 1, OIIO::TypeDesc::UINT16}, picture.cells.data());
}

std::string PictureLibraryVersion() {
  return "OpenImageIO " + std::string(OIIO::get_string_attribute("version"));
}

}  // namespace kiln
