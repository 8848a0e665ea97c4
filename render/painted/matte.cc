// A colour-difference matte, as in Smith and Blinn's "Blue Screen Matting" (1996), in which each texel's
// distance from the key is measured against that of the nearest solid one.
#include "render/painted/matte.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <span>
#include <utility>

#include "base/parallel.h"
#include "image/bleed.h"
#include "image/blit.h"
#include "image/color.h"
#include "render/painted/gray_shadows.h"
#include "render/painted/key.h"

namespace kiln::painted {
namespace {

constexpr Rgba kMagenta = {255, 0, 255, 255};
// From this many levels on, a hue shows as a tint.
constexpr float kVisibleHue = 19;
// Distances from the key. Nearer than these, a texel is mostly backdrop, or is tinted by it.
constexpr float kMostlyKey = 0.5F;
constexpr float kTinted = 0.9F;
// Over a soft edge, the distance from the key rises by at least this with each texel.
constexpr float kLeastRise = 0.02F;
// A shaded patch by the backdrop needs this many texels to be paint.
constexpr int64_t kLargestNook = 400;
// To be paint, a patch needs this area, in squares of the rim's width: kLargestGap where it could be a gap,
// and otherwise kLargestSpeck.
constexpr int64_t kLargestGap = 48;
constexpr int64_t kLargestSpeck = 16;

// Returns the outermost texels, in clockwise order.
std::vector<Rgba> BorderOf(const Image& picture) {
  std::vector<Rgba> border;
  border.reserve(2 * (picture.width + picture.height));
  for (int x = 0; x < picture.width; ++x) border.push_back(picture.at(x, 0));
  for (int y = 0; y < picture.height; ++y) border.push_back(picture.at(picture.width - 1, y));
  for (int x = picture.width - 1; x >= 0; --x) border.push_back(picture.at(x, picture.height - 1));
  for (int y = picture.height - 1; y >= 0; --y) border.push_back(picture.at(0, y));
  return border;
}

Rgba MedianOf(std::vector<Rgba> colors) {
  const auto median = [&](uint8_t Rgba::*channel) {
    std::ranges::nth_element(colors, colors.begin() + std::ssize(colors) / 2, {}, channel);
    return colors[colors.size() / 2].*channel;
  };
  return {median(&Rgba::r), median(&Rgba::g), median(&Rgba::b), 255};
}

// Returns how near the key a texel must be to count as all backdrop, judged by how much the border varies.
float ToleranceOf(const Image& picture, const Key& key, bool is_lossy) {
  std::vector<float> distances = {0};
  for (const Rgba texel : BorderOf(picture)) {
    if (const float distance = key.DistanceTo(Levels(texel)); distance < 0.3F) distances.push_back(distance);
  }
  std::ranges::sort(distances);
  return std::clamp(1.6F * distances[distances.size() * 19 / 20], is_lossy ? 0.08F : 0.004F, 0.4F);
}

// Marks every cell within a square of `steps` around a marked one. Its cost does not depend on `steps`.
Gray8Image Dilated(Gray8Image mask, int steps) {
  // Each cell comes to hold how many more cells its mark reaches, plus one.
  const auto spread = [](uint8_t from, uint8_t& to) { to = std::max<int>(to, from - 1); };
  const auto restart = [&](int reach) {
    for (uint8_t& cell : mask.cells) cell = cell != 0 ? reach : 0;
  };
  const int width = mask.width;
  restart(steps + 1);
  for (int y = 0; y < mask.height; ++y) {
    uint8_t* row = &mask.at(0, y);
    for (int x = 1; x < width; ++x) spread(row[x - 1], row[x]);
    for (int x = width - 1; x > 0; --x) spread(row[x], row[x - 1]);
  }
  restart(steps + 1);
  uint8_t* cells = mask.cells.data();
  const auto count = std::ssize(mask.cells);
  for (ptrdiff_t i = width; i < count; ++i) spread(cells[i - width], cells[i]);
  for (ptrdiff_t i = count - 1; i >= width; --i) spread(cells[i], cells[i - width]);
  restart(1);
  return mask;
}

// Marks the cells for whose indices `holds` is true.
template <typename Holds>
Gray8Image MaskOf(const Image& picture, const Holds& holds) {
  Gray8Image mask(picture.size());
  for (size_t i = 0; i < mask.cells.size(); ++i) mask.cells[i] = holds(i) ? 1 : 0;
  return mask;
}

// Clears the marked cells that join `start`, and returns them.
std::vector<glm::ivec2> TakePatch(Gray8Image& mask, glm::ivec2 start) {
  std::vector<glm::ivec2> patch = {start};
  mask.at(start) = 0;
  for (size_t i = 0; i < patch.size(); ++i) {
    for (const glm::ivec2 next : Beside(patch[i])) {
      if (mask.Contains(next) && std::exchange(mask.at(next), 0) != 0) patch.push_back(next);
    }
  }
  return patch;
}

// Masks that say where texels lie, for judging the patches that have the key's hue.
struct Surroundings {
  // The backdrop, its rim and one texel more.
  Gray8Image by_backdrop;
  // Texels so near the pure key that the edge between them is sharp.
  Gray8Image by_pure_key;
  Gray8Image near_backdrop;
};

// By colour alone, a patch could also be a shadow, a flame or a gap between leaves, so this rules those out.
bool IsSolidPaint(std::span<const glm::ivec2> patch, const Image& picture, const Key& key,
                  const Surroundings& around, int rim) {
  int64_t sharpness = 0;
  int64_t glowing = 0;
  int64_t shaded = 0;
  int64_t near_backdrop = 0;
  bool is_mostly_key = false;
  for (const glm::ivec2 at : patch) {
    const glm::vec3 color = Levels(picture.at(at));
    if (around.by_backdrop.at(at) != 0) sharpness += around.by_pure_key.at(at) != 0 ? 1 : -1;
    shaded += key.IsShaded(color) ? 1 : 0;
    glowing += key.IsAsBright(color) ? 1 : 0;
    near_backdrop += around.near_backdrop.at(at);
    is_mostly_key = is_mostly_key || key.DistanceTo(color) < kMostlyKey;
  }
  const auto is_most = [&](int64_t count) { return 2 * count > std::ssize(patch); };
  // A shadow in a nook is too short to fade.
  const bool is_nook = near_backdrop > 0 && std::ssize(patch) < kLargestNook && is_most(shaded);
  const bool is_shadow = sharpness < 0 || is_nook;
  const bool is_flame = is_most(near_backdrop) && is_most(glowing);
  const bool is_gap =
      std::ssize(patch) < (near_backdrop > 0 || is_mostly_key ? kLargestGap : kLargestSpeck) * rim * rim;
  return !is_shadow && !is_flame && !is_gap;
}

// Adds to `backdrop` the texels near a patch's edge that are much nearer to the key than most of the patch.
void MarkGaps(std::span<const glm::ivec2> patch, const Image& picture, const Key& key,
              const Surroundings& around, Gray8Image& backdrop) {
  const auto distance = [&](glm::ivec2 at) { return key.DistanceTo(Levels(picture.at(at))); };
  double sum = 0;
  for (const glm::ivec2 at : patch) sum += distance(at);
  const double least = sum / static_cast<double>(patch.size()) - 0.2;
  for (const glm::ivec2 at : patch) {
    if (around.near_backdrop.at(at) != 0 && distance(at) < least) backdrop.at(at) = 1;
  }
}

// Marks what is plainly the backdrop, or a light shadow on it. A thin line of such shadow, far from any
// other, is left out, as it is the ringing that resampling leaves around paint.
Gray8Image FindPlainBackdrop(const Image& picture, const Key& key, int rim) {
  const Gray8Image plain =
      MaskOf(picture, [&](size_t i) { return key.IsBackdrop(Levels(picture.cells[i])); });
  const Gray8Image is_thin = Dilated(MaskOf(picture, [&](size_t i) { return plain.cells[i] == 0; }), rim);
  const auto is_sure = [&](size_t i) {
    return plain.cells[i] != 0 &&
           (is_thin.cells[i] == 0 || key.DistanceTo(Levels(picture.cells[i])) < kNeverPaint);
  };
  const Gray8Image by_sure = Dilated(MaskOf(picture, is_sure), 8);
  return MaskOf(picture, [&](size_t i) { return plain.cells[i] != 0 && by_sure.cells[i] != 0; });
}

// Marks the texels that are reached from the backdrop by a steady rise. Such an edge has the key's hue
// whatever it bounds, and may join paint that has it too.
Gray8Image FindSoftEdges(const Image& picture, const Key& key, const Gray8Image& on_rim) {
  const auto distance = [&](glm::ivec2 at) { return key.DistanceTo(Levels(picture.at(at))); };
  Gray8Image edges(picture.size());
  std::vector<glm::ivec2> pending;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (on_rim.at(x, y) != 0 && distance({x, y}) > kLeastRise) pending.emplace_back(x, y);
    }
  }
  while (!pending.empty()) {
    const glm::ivec2 at = pending.back();
    pending.pop_back();
    for (const glm::ivec2 next : Beside(at)) {
      if (!edges.Contains(next) || distance(next) < distance(at) + kLeastRise) continue;
      edges.at(at) = 1;
      if (std::exchange(edges.at(next), 1) == 0) pending.push_back(next);
    }
  }
  return edges;
}

// Marks solid paint of the key's hue, such as a purple roof. A patch must be thicker than two rims somewhere.
Gray8Image FindHuedPaint(const Image& picture, const Key& key, int rim) {
  const auto distance = [&](size_t i) { return key.DistanceTo(Levels(picture.cells[i])); };
  const auto is_hued = [&](size_t i) { return key.HueOf(Levels(picture.cells[i])) > kVisibleHue; };
  Gray8Image backdrop = FindPlainBackdrop(picture, key, rim);
  const Gray8Image on_rim = Dilated(backdrop, rim);
  const Surroundings around{Dilated(on_rim, 1),
                            Dilated(MaskOf(picture, [&](size_t i) { return distance(i) < 0.12F; }), rim + 3),
                            Dilated(on_rim, 8)};
  Gray8Image hued = MaskOf(picture, [&](size_t i) { return on_rim.cells[i] == 0 && is_hued(i); });
  const Gray8Image is_thin = Dilated(MaskOf(picture, [&](size_t i) { return hued.cells[i] == 0; }), rim);
  Gray8Image paint(picture.size());
  for (int y = 0; y < hued.height; ++y) {
    for (int x = 0; x < hued.width; ++x) {
      if (hued.at(x, y) == 0 || is_thin.at(x, y) != 0) continue;
      const std::vector<glm::ivec2> patch = TakePatch(hued, {x, y});
      if (!IsSolidPaint(patch, picture, key, around, rim)) continue;
      for (const glm::ivec2 at : patch) paint.at(at) = 1;
      MarkGaps(patch, picture, key, around, backdrop);
    }
  }
  if (std::ranges::count(paint.cells, 1) == 0) return paint;
  const Gray8Image soft = FindSoftEdges(picture, key, on_rim);
  paint = MaskOf(picture, [&](size_t i) { return paint.cells[i] != 0 && soft.cells[i] == 0; });
  // The rim beside a patch is the patch's too, as far as the backdrop.
  paint = Dilated(std::move(paint), rim);
  return MaskOf(picture,
                [&](size_t i) { return paint.cells[i] != 0 && backdrop.cells[i] == 0 && is_hued(i); });
}

// Marks the texels that are mostly backdrop, and those that join them through a tint of it, such as a soft
// shadow's. It marks nothing in `paint`.
Gray8Image FindBackdrop(const Image& picture, const Key& key, const Keying& keying, const Gray8Image& paint,
                        float tolerance) {
  const bool follows_tints = key.has_hue() && keying.kept_hue != KeptHue::kAll;
  const float mostly = follows_tints ? kMostlyKey : tolerance + 0.1F;
  const float tinted = follows_tints ? kTinted : mostly;
  Gray8Image mask(picture.size());
  const auto distance = [&](int x, int y) {
    return paint.at(x, y) != 0 ? 1 : key.DistanceTo(Levels(picture.at(x, y)));
  };
  std::vector<glm::ivec2> pending;
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      const float own = distance(x, y);
      mask.at(x, y) = own < mostly ? 1 : 0;
      if (own >= mostly && own < tinted) pending.emplace_back(x, y);
    }
  }
  const auto is_marked = [&](glm::ivec2 at) { return mask.Contains(at) && mask.at(at) != 0; };
  while (!pending.empty()) {
    const glm::ivec2 at = pending.back();
    pending.pop_back();
    if (!mask.Contains(at) || is_marked(at) || distance(at.x, at.y) >= tinted ||
        std::ranges::none_of(Beside(at), is_marked))
      continue;
    mask.at(at) = 1;
    std::ranges::copy(Beside(at), std::back_inserter(pending));
  }
  return mask;
}

// Returns the fraction of the texels more than `rim` from the backdrop that have its hue and are not `paint`.
double HuedShare(const Image& picture, const Key& key, const Gray8Image& paint, int rim) {
  const Gray8Image backdrop = Dilated(
      MaskOf(picture, [&](size_t i) { return key.DistanceTo(Levels(picture.cells[i])) < kNeverPaint; }), rim);
  double inner = 0;
  double hued = 0;
  for (size_t i = 0; i < backdrop.cells.size(); ++i) {
    if (backdrop.cells[i] != 0) continue;
    ++inner;
    if (paint.cells[i] == 0 && key.HueOf(Levels(picture.cells[i])) > 2.5F * kNaturalHue) ++hued;
  }
  return hued / std::max(inner, 1.0);
}

// Takes the backdrop out of a texel, and gives it an alpha. `solid` is the subject's colour nearby, if any.
Rgba Unmixed(Rgba texel, const std::optional<glm::vec3>& solid, const Key& key, float tolerance) {
  const glm::vec3 color = Levels(texel);
  const float whole = solid ? std::max(key.DistanceTo(*solid), tolerance + 0.1F) : 1;
  const float share = std::min(key.DistanceTo(color) / whole, 1.0F);
  const float alpha = (key.DistanceTo(color) - tolerance) / (0.98F * whole - tolerance);
  if (ToLevel(alpha) == 0) return {};
  // The fainter the texel, the more this magnifies its noise.
  const glm::vec3 own = glm::clamp((color - (1 - share) * key.levels()) / share, 0.0F, 255.0F);
  Rgba unmixed =
      EncodeLinear(glm::mix(solid.value_or(own), own, glm::smoothstep(0.2F, 0.8F, share)) / 255.0F);
  unmixed.a = ToLevel(alpha * ShareOf(texel.a));
  return unmixed;
}

// Despills what is near the backdrop or near a thin tint of it, which may be a gap too fine to show the key
// itself. Beside `paint`, that paint's own hue is left.
void DespillEdges(Image& picture, const Key& key, const Gray8Image& mixed, const Gray8Image& paint, int rim) {
  const auto is_tinted = [&](size_t i) {
    return mixed.cells[i] != 0 || (paint.cells[i] == 0 && key.HueOf(Levels(picture.cells[i])) > kVisibleHue);
  };
  const Gray8Image is_spilled = Dilated(MaskOf(picture, is_tinted), 2 * rim);
  // A lossy picture smears the key further in.
  const Gray8Image blurred = Dilated(mixed, 2 * (rim - 1));
  const Gray8Image inner =
      MaskOf(picture, [&](size_t i) { return paint.cells[i] != 0 && blurred.cells[i] == 0; });
  Image nearest = picture;
  for (size_t i = 0; i < inner.cells.size(); ++i) nearest.cells[i].a = inner.cells[i];
  if (std::ranges::count(inner.cells, 1) > 0) BleedColor(nearest, 1);
  const Gray8Image by_paint = Dilated(inner, 3 * rim);
  for (size_t i = 0; i < picture.cells.size(); ++i) {
    if (is_spilled.cells[i] == 0) continue;
    const float own_hue = by_paint.cells[i] != 0 ? key.HueOf(Levels(nearest.cells[i])) : 0;
    picture.cells[i] = key.Despilled(picture.cells[i], std::max(own_hue, kNaturalHue));
  }
}

double CutOut(Image& picture, const Key& key, const Keying& keying) {
  const float tolerance = ToleranceOf(picture, key, keying.is_lossy);
  const int rim = keying.is_lossy ? 2 : 1;
  const bool finds_paint = key.has_hue() && keying.kept_hue == KeptHue::kSolidPaint;
  const Gray8Image paint = finds_paint ? FindHuedPaint(picture, key, rim) : Gray8Image(picture.size());
  const Gray8Image mixed = Dilated(FindBackdrop(picture, key, keying, paint, tolerance), rim);
  Gray8Image is_solid = mixed;
  Image nearest = picture;
  for (size_t i = 0; i < mixed.cells.size(); ++i) nearest.cells[i].a = is_solid.cells[i] = 1 - mixed.cells[i];
  const double hued = key.has_hue() ? HuedShare(picture, key, paint, rim + 1) : 0;
  BleedColor(nearest, 1);
  const Gray8Image is_near = Dilated(std::move(is_solid), rim + 2);
  ParallelFor(picture.height, [&](int y) {
    for (int x = 0; x < picture.width; ++x) {
      if (mixed.at(x, y) == 0) continue;
      const auto solid = is_near.at(x, y) != 0 ? std::optional(Levels(nearest.at(x, y))) : std::nullopt;
      picture.at(x, y) = Unmixed(picture.at(x, y), solid, key, tolerance);
    }
  });
  if (finds_paint) DespillEdges(picture, key, mixed, paint, rim);
  return hued;
}

}  // namespace

std::optional<Rgba> MeasureBackdrop(const Image& picture) {
  const std::vector<Rgba> border = BorderOf(picture);
  std::vector<Rgba> magentas;
  std::ranges::copy_if(border, std::back_inserter(magentas),
                       [magenta = Key(kMagenta)](Rgba texel) { return magenta.HueOf(Levels(texel)) > 110; });
  if (magentas.size() * 8 >= border.size()) return MedianOf(magentas);
  const Rgba median = MedianOf(border);
  const float reach = Key(median).has_hue() ? 32 : 14;
  size_t flat = 0;
  for (size_t i = 1; i < border.size(); ++i) {
    const bool is_smooth = glm::distance(Levels(border[i]), Levels(border[i - 1])) < reach / 3;
    flat += is_smooth && glm::distance(Levels(border[i]), Levels(median)) < reach ? 1 : 0;
  }
  return flat * 10 >= border.size() * 7 ? std::optional(median) : std::nullopt;
}

double Matte(Image& picture, const Keying& keying) {
  const Key key(keying.key);
  if (key.has_hue() || keying.kept_hue == KeptHue::kAll) return CutOut(picture, key, keying);
  const Gray8Image shadows = LiftGrayShadows(picture, key);
  CutOut(picture, key, keying);
  return LayShadows(shadows, picture);
}

void Despill(Image& picture, Rgba key) {
  const Key spill(key);
  for (Rgba& texel : picture.cells) texel = spill.Despilled(texel);
}

std::optional<Rect> BoundsOfPaint(const Image& picture, int least_alpha) {
  return BoundsWhere(Rect::At({0, 0}, picture.size()),
                     [&](int x, int y) { return picture.at(x, y).a >= least_alpha; });
}

Image Trimmed(const Image& picture) {
  constexpr int kFaintest = 32;
  constexpr int kRim = 2;
  std::optional<Rect> used = BoundsOfPaint(picture, 1);
  if (const std::optional<Rect> seen = BoundsOfPaint(picture, kFaintest))
    used = Intersection(*used, seen->Grown(kRim));
  return Cropped(picture, *used);
}

void CalmGround(Image& tile) {
  glm::dvec3 sum(0);
  double weight = 1e-9;
  for (const Rgba texel : tile.cells) {
    sum += DecodeLinear(texel) * ShareOf(texel.a);
    weight += ShareOf(texel.a);
  }
  for (Rgba& texel : tile.cells) {
    const uint8_t alpha = texel.a;
    texel = EncodeLinear(glm::mix(DecodeLinear(texel), glm::vec3(sum / weight), 0.1F));
    texel.a = alpha;
  }
}

}  // namespace kiln::painted
