// Cuts paintings out of flat backdrops.
#pragma once

#include <optional>

#include "image/image.h"

namespace kiln::painted {

// Measures the colour of a flat backdrop along the picture's border, if there is one. Magenta need fill only
// a little of the border, as scenery reaches three edges. Any other colour must fill most of it.
std::optional<Rgba> MeasureBackdrop(const Image& picture);

// Says which parts of a subject that have the key's hue are paint, and not the backdrop showing through.
enum class KeptHue {
  kNone,
  // Keeps thick patches that are enclosed or sharp-edged. The rest is despilled where it meets the backdrop.
  kSolidPaint,
  kAll
};

struct Keying {
  Rgba key;
  // Set this for JPEG and WebP, which blur colour across an edge and ring beside it.
  bool is_lossy = false;
  KeptHue kept_hue = KeptHue::kSolidPaint;
};

// Gives the picture the alpha of its subject, and takes the backdrop's colour out of its rim. Returns the
// share of the subject, within its rim, that has the key's hue and is not in a patch of solid paint or, if
// the key has no hue, that was taken for shadow.
double Matte(Image& picture, const Keying& keying);

// Takes the key's hue out of every texel that has it.
void Despill(Image& picture, Rgba key);

std::optional<Rect> BoundsOfPaint(const Image& picture, int least_alpha);

// Crops a picture to its visible texels, of which there must be some. Faint specks far from the rest are cut.
Image Trimmed(const Image& picture);

// Lowers a ground tile's contrast, by taking each channel a tenth of the way to its mean.
void CalmGround(Image& tile);

}  // namespace kiln::painted
