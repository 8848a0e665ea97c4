#include "render/bake/layers.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "image/color.h"
#include "render/bake/framing.h"

namespace kiln {
namespace {

constexpr double kTopLevel = 65535;

double NearnessOfLevel(uint16_t level, const SpriteFacts& sprite) {
  return sprite.depth_range > 0 ? (2 * level / kTopLevel - 1) * sprite.depth_range
                                : level / kTopLevel * sprite.height_range;
}

// Returns a texel of one sprite as a sprite with wider ranges would store it.
SpriteTexel InRangesOf(const SpriteFacts& to, SpriteTexel texel, const SpriteFacts& from) {
  for (uint16_t* level : {&texel.height, &texel.height_back})
    *level = static_cast<uint16_t>(std::lround(*level * from.height_range / to.height_range));
  for (uint16_t* level : {&texel.depth, &texel.depth_back}) {
    if (to.depth_range > 0)
      *level = static_cast<uint16_t>(
          std::lround((NearnessOfLevel(*level, from) / to.depth_range + 1) * kTopLevel / 2));
  }
  if (from.emissive_scale != to.emissive_scale)
    texel.emissive = EncodeSrgb(DecodeSrgb(texel.emissive) * (from.emissive_scale / to.emissive_scale));
  texel.tint = {};
  return texel;
}

// As in one bake of both, a ray leaves where it leaves the last of them.
void Overlay(SpriteTexel texel, bool is_nearer, SpriteTexel& under) {
  if (under.covered()) {
    texel.height_back = under.height_back = std::min(texel.height_back, under.height_back);
    texel.depth_back = under.depth_back = std::min(texel.depth_back, under.depth_back);
  }
  texel.shadow = under.shadow;
  if (is_nearer) under = texel;
}

// Pixel art takes each texel's height from only some of its subsamples, and outlines it beyond its edge.
// Specks and lines of the body therefore show through a layer that fits closely. This raises the layer over
// them.
void CoverSpecksOfBody(const DepthMap& body, int frame, std::span<const glm::ivec2> hidden, Sprite& layer) {
  constexpr double kDeepestSpeck = 4;
  constexpr std::array<glm::ivec2, 4> kSteps = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const double texel_depth =
      glm::dot(layer.projection.TowardsViewer(), layer.projection.DepthAxis()) / layer.projection.Scale();
  const auto is_inner = [&](glm::ivec2 place) {
    return std::ranges::all_of(
        kSteps, [&](glm::ivec2 step) { return layer.FromAnchor(frame, place + step).covered(); });
  };
  const auto is_hidden = [&](glm::ivec2 place) {
    return layer.FromAnchor(frame, place).is_behind_body && is_inner(place);
  };
  std::vector<glm::ivec2> specks;
  for (const glm::ivec2 place : hidden) {
    if (body.At(frame, place) - Nearness(layer.FromAnchor(frame, place), layer) > kDeepestSpeck * texel_depth)
      continue;
    bool is_in_block = false;
    int shown = 0;
    for (size_t i = 0; i < kSteps.size(); ++i) {
      const glm::ivec2 one = place + kSteps[i];
      const glm::ivec2 turn = kSteps[(i + 1) % kSteps.size()];
      is_in_block = is_in_block || (is_hidden(one) && is_hidden(place + turn) && is_hidden(one + turn));
      shown += layer.FromAnchor(frame, one).covered() && !layer.FromAnchor(frame, one).is_behind_body ? 1 : 0;
    }
    if (shown > 0 && !is_in_block) specks.push_back(place);
  }
  for (const glm::ivec2 place : specks) {
    SpriteTexel& texel = layer.at(frame, place.x + layer.anchor.x, place.y + layer.anchor.y);
    const double share = layer.depth_range > 0 ? (body.At(frame, place) / layer.depth_range + 1) / 2
                                               : body.At(frame, place) / layer.height_range;
    if (share * kTopLevel + 2 > kTopLevel) continue;
    (layer.depth_range > 0 ? texel.depth : texel.height) = static_cast<uint16_t>(share * kTopLevel + 2);
    texel.is_behind_body = false;
  }
}

// Returns by how many texels `a` is in front of `b` more than behind it.
int Lead(const LayerPatch& a, const LayerPatch& b) {
  int lead = 0;
  size_t j = 0;
  for (size_t i = 0; i < a.places.size() && j < b.places.size(); ++i) {
    while (j + 1 < b.places.size() && b.places[j] < a.places[i]) ++j;
    if (a.places[i] == b.places[j] && a.nearnesses[i] != b.nearnesses[j])
      lead += a.nearnesses[i] > b.nearnesses[j] ? 1 : -1;
  }
  return lead;
}

}  // namespace

double DepthMap::At(int frame, glm::ivec2 place) const {
  const int width = levels.width / facts.frames;
  place += facts.anchor;
  if (place.x < 0 || place.y < 0 || place.x >= width || place.y >= levels.height) return -HUGE_VAL;
  // A covered texel may be at level 0 too, but then nothing can lie behind it.
  const uint16_t level = levels.at(frame * width + place.x, place.y);
  return level == 0 ? -HUGE_VAL : NearnessOfLevel(level, facts);
}

double Nearness(const SpriteTexel& texel, const SpriteFacts& sprite) {
  return texel.covered() ? NearnessOfLevel(sprite.depth_range > 0 ? texel.depth : texel.height, sprite)
                         : -HUGE_VAL;
}

void MarkBehindBody(const DepthMap& body, Sprite& layer) {
  layer.has_cut = true;
  for (int frame = 0; frame < layer.frames; ++frame) {
    std::vector<glm::ivec2> hidden;
    for (int y = 0; y < layer.frame_height(); ++y) {
      for (int x = 0; x < layer.frame_width(); ++x) {
        SpriteTexel& texel = layer.at(frame, x, y);
        const glm::ivec2 place = glm::ivec2(x, y) - layer.anchor;
        if (!texel.covered() || body.At(frame, place) <= Nearness(texel, layer)) continue;
        texel.is_behind_body = true;
        hidden.push_back(place);
      }
    }
    if (layer.is_pixel_art) CoverSpecksOfBody(body, frame, hidden, layer);
  }
}

Sprite CutOut(Sprite layer) {
  for (SpriteTexel& texel : layer.texels.cells) {
    if (texel.is_behind_body) texel = {.shadow = texel.shadow};
  }
  return layer;
}

Sprite Dress(std::span<const Sprite* const> pieces) {
  SpriteFacts facts = pieces.front()->facts();
  Rect window = pieces.front()->Window();
  for (const Sprite* piece : pieces) {
    window = Union(window, piece->Window());
    facts.height_range = std::max(facts.height_range, piece->height_range);
    facts.depth_range = std::max(facts.depth_range, piece->depth_range);
    facts.emissive_scale = std::max(facts.emissive_scale, piece->emissive_scale);
  }
  facts.anchor = -window.corner();
  facts.tints.clear();
  Sprite whole{facts, {window.width * facts.frames, window.height}};
  Grid<double> nearest(whole.texels.width, whole.texels.height, -HUGE_VAL);
  for (const Sprite* piece : pieces) {
    const glm::ivec2 shift = whole.anchor - piece->anchor;
    for (int y = 0; y < piece->texels.height; ++y) {
      for (int x = 0; x < piece->texels.width; ++x) {
        const SpriteTexel& texel = piece->texels.at(x, y);
        const glm::ivec2 place =
            shift + glm::ivec2(x + x / piece->frame_width() * (window.width - piece->frame_width()), y);
        whole.texels.at(place).shadow |= texel.shadow;
        if (!texel.covered()) continue;
        const double nearness = Nearness(texel, *piece);
        Overlay(InRangesOf(whole, texel, *piece), nearness >= nearest.at(place), whole.texels.at(place));
        nearest.at(place) = std::max(nearest.at(place), nearness);
      }
    }
  }
  return whole;
}

LayerPatch PatchOf(const Sprite& layer, int frame) {
  LayerPatch patch;
  for (int y = 0; y < layer.frame_height(); ++y) {
    for (int x = 0; x < layer.frame_width(); ++x) {
      const SpriteTexel& texel = layer.at(frame, x, y);
      if (!texel.covered() || texel.is_behind_body) continue;
      patch.places.push_back((y - layer.anchor.y) * 4 * kMaxFrameSide + x - layer.anchor.x);
      patch.nearnesses.push_back(static_cast<float>(Nearness(texel, layer)));
    }
  }
  return patch;
}

// The next to be drawn is always the one that the rest would wrongly cover least.
std::vector<int> DrawingOrder(std::span<const LayerPatch> patches) {
  const int count = static_cast<int>(patches.size());
  Grid<int> leads(count, count);
  std::vector<int> covered(count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < a; ++b) {
      const int lead = Lead(patches[a], patches[b]);
      covered[a] += leads.at(a, b) = std::max(lead, 0);
      covered[b] += leads.at(b, a) = std::max(-lead, 0);
    }
  }
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (auto next = order.begin(); next != order.end(); ++next) {
    const auto best =
        std::ranges::min_element(next, order.end(), {}, [&](int patch) { return covered[patch]; });
    std::rotate(next, best, best + 1);
    for (int patch = 0; patch < count; ++patch) covered[patch] -= leads.at(patch, *next);
  }
  return order;
}

}  // namespace kiln
