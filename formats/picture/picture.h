#pragma once

#include <glm/vec4.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "formats/heightmap/heightmap.h"
#include "formats/problem_codes.h"
#include "image/image.h"

namespace kiln {

// Decodes a PNG, JPEG or WebP picture, told apart by content. Values come as stored: no gamma tag is applied
// and alpha is straight. `bytes` is not trusted; an error's message completes "the picture ...".
// Given a `name` that says so, it may also be TGA, BMP, TIFF, PSD or DDS, which glTF does not allow.
absl::StatusOr<Image> DecodePicture(std::string_view bytes, std::string_view name = "");

// Returns the code under which to report an error of one of these decoders.
inline ProblemCode CodeOfPictureError(const absl::Status& error) {
  return absl::IsOutOfRange(error) ? ProblemCode("too-large") : ProblemCode("bad-picture");
}

// Decodes a picture as DecodePicture does, and turns it as a JPEG's EXIF data asks.
absl::StatusOr<Image> DecodeUpright(std::string_view bytes, std::string_view name = "");

// Decodes a picture as DecodePicture does, but into floats that keep all of its bit depth. White is 1.
absl::StatusOr<Grid<glm::vec4>> DecodeDeepPicture(std::string_view bytes, std::string_view name);
// Returns whether DecodePicture would lose some of that depth.
bool IsDeepPicture(std::string_view bytes);

// Decodes a PNG that is stored just as `Texel` is: Rgba, uint8_t or uint16_t. Errors are as above.
template <typename Texel>
absl::StatusOr<Grid<Texel>> DecodeExactPng(std::string_view bytes);

// Returns "image/png", "image/jpeg" or "image/webp" by content, or "" for anything else.
std::string_view MediaTypeOfPicture(std::string_view bytes);

// Finds what damage it can in a PNG, JPEG or WebP without unpacking its texels. Errors are as above.
absl::Status InspectPicture(std::string_view bytes);

// Decodes a PNG, and fails for any damage, even what other readers would pass over. Errors are as above.
absl::StatusOr<Image> DecodePngStrictly(std::string_view bytes);

// Decodes the blocks that EncodeBc7 or any other encoder gives.
absl::StatusOr<Image> DecodeBc7(std::string_view blocks, int width, int height);

bool IsPng(std::string_view bytes);
bool IsExr(std::string_view bytes);

// Decodes a grey PNG or an EXR at its full depth. A clear texel is a void. Errors are as above.
absl::StatusOr<Heightmap> DecodeHeightPicture(std::string_view bytes);

struct PngOptions {
  // Searches less for repeats, which suits large maps of smooth data.
  bool quick = false;
  // Leaves alpha out.
  bool opaque = false;
  // The text of the file's Software field.
  std::string software;
  // Packs only runs of one byte, a strip of rows on each thread. That suits large maps of smooth or noisy
  // data, and pictures that are mostly clear.
  bool in_strips = false;
};

absl::StatusOr<std::string> EncodePng(const Image& picture, const PngOptions& options = {});
absl::StatusOr<std::string> EncodePng(const Gray8Image& picture, const PngOptions& options = {});
absl::StatusOr<std::string> EncodePng(const Gray16Image& picture, const PngOptions& options = {});

// Encodes a lossy picture without alpha, for a preview.
absl::StatusOr<std::string> EncodeJpeg(const Image& picture);

// Encodes one channel of 32-bit floats, named Y.
absl::StatusOr<std::string> EncodeExr(const Grid<float>& values);

// Encodes half floats. Colour must be premultiplied, as the format has it.
absl::StatusOr<std::string> EncodeExr(const Grid<glm::vec4>& light, bool with_alpha,
                                      const std::string& software);

// Returns the libraries' versions. OpenImageIO's is the one Kiln was built with, so that it need not load.
std::string PictureLibraryVersion();

}  // namespace kiln
