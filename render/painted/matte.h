// Cuts paintings out of flat backdrops.
#pragma once

#include <optional>

#include "image/image.h"

namespace kiln::painted {

// The colour of a flat backdrop, measured along the picture's border. Magenta need fill only a little of
// that, as scenery reaches three edges, and any other colour most of it.
std::optional<Rgba> MeasureBackdrop(const Image& picture);

// Which parts of a subject that have the key's hue are paint, and not the backdrop showing through.
enum class KeptHue {
  kNone,
  // Patches that are thick, and either enclosed or sharp-edged. The rest is despilled where it meets the
  // backdrop.
  kSolidPaint,
  kAll
};

struct Keying {
  Rgba key;
  // As JPEG and WebP are, which blur colour across an edge and ring beside it.
  bool is_lossy = false;
  KeptHue kept_hue = KeptHue::kSolidPaint;
};

// Gives the picture the alpha of its subject, and takes the backdrop's colour out of its rim. Returns the
// share of the subject, within its rim, that has the key's hue and is not in a patch of solid paint.
double Matte(Image& picture, const Keying& keying);

// Takes the key's hue out of every texel that has it.
void Despill(Image& picture, Rgba key);

std::optional<Rect> BoundsOfPaint(const Image& picture, int least_alpha);

// To the texels that are not clear, of which there must be some. Faint specks far from the rest do not count.
Image Trimmed(const Image& picture);

// Takes each channel a tenth of the way to its mean.
void CalmGround(Image& tile);

}  // namespace kiln::painted
