#pragma once

#include <glm/vec4.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "formats/heightmap/heightmap.h"
#include "image/image.h"

namespace kiln {

// Decodes a PNG, JPEG or WebP picture, told apart by content. Values come as stored: no gamma tag is applied
// and alpha is straight. `bytes` is not trusted; an error's message completes "the picture ...".
// Given a `name` that says so, it may also be TGA, BMP, TIFF, PSD or DDS, which glTF does not allow.
absl::StatusOr<Image> DecodePicture(std::string_view bytes, std::string_view name = "");

// The same, turned as a JPEG's EXIF data asks.
absl::StatusOr<Image> DecodeUpright(std::string_view bytes, std::string_view name = "");

// As DecodePicture, with all of its depth. White is 1.
absl::StatusOr<Grid<glm::vec4>> DecodeDeepPicture(std::string_view bytes, std::string_view name);
Grid<glm::vec4> Deepened(const Image& picture);

// Decodes a PNG that is stored just as `Texel` is: Rgba, uint8_t or uint16_t. Errors are as above.
template <typename Texel>
absl::StatusOr<Grid<Texel>> DecodeExactPng(std::string_view bytes);

// "image/png", "image/jpeg" or "image/webp", by content. Otherwise "".
std::string_view MediaTypeOfPicture(std::string_view bytes);

// Finds what damage it can in one of those without unpacking its texels. Errors are as above.
absl::Status InspectPicture(std::string_view bytes);

// Decodes a PNG that has no damage at all. Errors are as above.
absl::StatusOr<Image> DecodeSoundPng(std::string_view bytes);

// Decodes the blocks that EncodeBc7 or any other encoder gives.
absl::StatusOr<Image> DecodeBc7(std::string_view blocks, int width, int height);

bool IsPng(std::string_view bytes);
bool IsExr(std::string_view bytes);

// Decodes a grey PNG or an EXR at its full depth. A clear texel is a void. Errors are as above.
absl::StatusOr<Heightmap> DecodeHeightPicture(std::string_view bytes);

struct PngOptions {
  // For large maps of smooth data: less is searched for repeats.
  bool quick = false;
  // Leaves alpha out.
  bool opaque = false;
  // For the header's field of that name.
  std::string software;
};

absl::StatusOr<std::string> EncodePng(const Image& picture, const PngOptions& options = {});
absl::StatusOr<std::string> EncodePng(const Gray8Image& picture, const PngOptions& options = {});
absl::StatusOr<std::string> EncodePng(const Gray16Image& picture, const PngOptions& options = {});

// For a glance: lossy, and without alpha.
absl::StatusOr<std::string> EncodeJpeg(const Image& picture);

// One channel of 32-bit floats, named Y.
absl::StatusOr<std::string> EncodeExr(const Grid<float>& values);

// Half floats. Colour must be premultiplied, as the format has it.
absl::StatusOr<std::string> EncodeExr(const Grid<glm::vec4>& light, bool with_alpha,
                                      const std::string& software);

// OpenImageIO's is the one that Kiln was built with, so that it need not be loaded.
std::string PictureLibraryVersion();
// Where the module that holds that library may lie: beside the program, or where a package puts it.
std::vector<std::filesystem::path> PictureModulePaths();

}  // namespace kiln
