// Cuts paintings out of flat backdrops.
#pragma once

#include <optional>

#include "render/image.h"

namespace kiln::painted {

// The colour of a flat backdrop, measured along the picture's border. Magenta need fill only a little of
// that, as scenery reaches three edges, and any other colour most of it.
std::optional<Rgba> MeasureBackdrop(const Image& picture);

struct Keying {
  Rgba key;
  // As JPEG and WebP are, which blur colour across an edge and ring beside it.
  bool is_lossy = false;
  // For a subject that has some of the key's hue: only its rim is treated.
  bool keeps_hue = false;
};

// Gives the picture the alpha of its subject, and takes the backdrop's colour out of its rim. Returns the
// share of the subject, within its rim, that has the key's hue.
double Matte(Image& picture, const Keying& keying);

// Takes the key's hue out of every texel that has it.
void Despill(Image& picture, Rgba key);

std::optional<Rect> BoundsOfPaint(const Image& picture, int least_alpha);

// To the texels that are not clear, of which there must be some. Faint specks far from the rest do not count.
Image Trimmed(const Image& picture);

// Takes each channel a tenth of the way to its mean.
void CalmGround(Image& tile);

}  // namespace kiln::painted
