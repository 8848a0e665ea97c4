// What a file tells a viewer about its pixels, beyond their values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "formats/crc32.h"
#include "formats/picture/orientation.h"

namespace kiln {

struct Presentation {
  Orientation orientation;
  // A stored pixel's width over its height.
  double pixel_aspect = 1;
  // The colour space in words. It is "" for sRGB and for a file that does not say, which viewers show alike.
  std::string color_space;
  // How a stereo video packs its two eyes, in words. It is "" for a flat one.
  std::string stereo;
  // How many times an animated picture plays, or 0 for no end.
  std::optional<int> plays;
  // A checksum of the picture data that Kiln's readers pass over, such as HEVC's alpha. 0 if there is none.
  uint32_t undecoded = 0;
};

// Reads the tags of a PNG, JPEG, WebP or GIF. Other formats, and damaged tags, give the defaults. `bytes` is
// not trusted, and an error's message completes "the picture ...".
absl::StatusOr<Presentation> PresentationOfPicture(std::string_view bytes);

// Describes the x and y of red, green, blue and white, or gives "" if they are sRGB's.
std::string DescribePrimaries(std::span<const float, 8> chromaticities);

// Adds `bytes` to a Presentation's `undecoded`.
inline void NoteUndecoded(std::string_view bytes, Presentation& presentation) {
  if (!bytes.empty()) presentation.undecoded = Crc32(bytes, presentation.undecoded);
}

}  // namespace kiln
