#include "render/effects/art_builder.h"

#include <glm/matrix.hpp>

#include <algorithm>

#include "render/effects/art.h"

namespace kiln {
namespace {

using Colors = EffectPaint::Colors;

size_t FrameOf(const LiveLayer& layer, const LayerArt& art, const Showing& showing) {
  const auto frames = static_cast<float>(art.frames.size());
  const float fps = layer["fps"];
  if (fps == 0 && art.frame_ends.empty())
    return static_cast<size_t>(std::min(showing.t * frames, frames - 1));
  const float seconds = fps > 0 ? frames / fps : art.frame_ends.back();
  // The layer's own showing fits whole cycles into a loop.
  const float cycles = showing.is_particle ? showing.age / seconds : layer.Cycles(1 / seconds);
  const float share = glm::fract(cycles + 1e-5F);
  const size_t frame =
      fps > 0 ? static_cast<size_t>(share * frames)
              : std::ranges::upper_bound(art.frame_ends, share * seconds) - art.frame_ends.begin();
  return std::min(frame, art.frames.size() - 1);
}

}  // namespace

Parameter TonesParameter() {
  return Parameter::Switch("tones",
                           "Cuts it into the palette's tones by its brightness, with white as the core");
}

std::vector<Parameter> WithPictureParameters(std::vector<Parameter> own) {
  own.insert(
      own.end(),
      {Parameter::File("picture", "A picture, a grid of frames, or an animated GIF, PNG or WebP"),
       Parameter::Count("columns", 1, 1, 256, "Of a grid, whose frames are read row by row"),
       Parameter::Count("rows", 1, 1, 256, "Of a grid"),
       Parameter::Count("frames", 0, 0, 4096,
                        "How many of a grid's cells to play. 0 takes all but clear ones at the end."),
       {"fps", 0, 0, 240, "With 0, a grid plays once over the life, and an animated picture at its own pace"},
       TonesParameter(),
       Parameter::Switch("add", "Adds its own colours as light, for a picture drawn on black"),
       Parameter::Switch("pixelated", "Keeps its pixels square, where they would be blended")});
  return own;
}

bool ArtBuilder::has_picture() const { return layer_.layer.art && !layer_.layer.art->frames.empty(); }
bool ArtBuilder::is_flipbook() const { return layer_.layer.art->frames.size() > 1; }
bool ArtBuilder::has_model() const { return layer_.layer.art && layer_.layer.art->model; }

float ArtBuilder::aspect() const {
  const Image& frame = *layer_.layer.art->frames.front();
  return static_cast<float>(frame.width) / static_cast<float>(frame.height);
}

void ArtBuilder::UsePicture(const Showing& showing, Wrap along) const {
  const LayerArt& art = *layer_.layer.art;
  const bool is_pixelated = layer_.Is("pixelated");
  const bool adds = layer_.Is("add") && !layer_.layer.solid;
  shape_.UsePaint({.colors = layer_.Is("tones") ? Colors::kCutIntoTones
                             : adds             ? Colors::kOwnAdded
                                                : Colors::kOwn,
                   .picture = art.frames[FrameOf(layer_, art, showing)],
                   .sampling = {along, Wrap::kClamp, is_pixelated, !is_pixelated},
                   .is_on_black = !art.has_alpha && layer_.Is("tones")});
}

void ArtBuilder::Picture(const Showing& showing, absl::FunctionRef<glm::vec3(glm::vec2)> corner_at) const {
  UsePicture(showing, Wrap::kClamp);
  const auto point_at = [&](glm::vec2 uv) {
    return Point{.position = corner_at(glm::vec2(2 * uv.x - 1, 1 - 2 * uv.y) * shape_.FadeScale()),
                 .grain = Grain{uv},
                 .uv = uv};
  };
  shape_.Patch(1, 1, [&](float u, float v) { return point_at({u, v}); });
}

void ArtBuilder::Model(const glm::vec3& origin, const glm::mat3& axes) const {
  const Surface& model = *layer_.layer.art->model;
  const glm::mat3 reach = axes * shape_.FadeScale();
  // These cofactors turn normals rightly under any scale, even one that flattens the model.
  const glm::mat3 to_normal =
      glm::mat3(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1])) *
      (glm::determinant(axes) < 0 ? -1.0F : 1);
  const bool in_tones = layer_.Is("tones");
  for (const Part& part : model.parts) {
    const Material& material = model.materials[part.material];
    const TextureMap& map = material.maps[kBaseMap];
    const float glow = material.maps[kEmissiveMap].image
                           ? 0
                           : material.emissive_strength *
                                 std::max({material.emissive.r, material.emissive.g, material.emissive.b});
    shape_.UsePaint({.colors = in_tones ? Colors::kCutIntoTones : Colors::kOwn,
                     .picture = map.image,
                     .sampling = map.sampling},
                    std::min(glow, 1.0F));
    const bool has_uvs = !part.uvs[kBaseMap].empty();
    shape_.Mesh(part.indices, part.positions.size(), [&](size_t i) {
      const glm::vec3 normal = UnitOr(to_normal * part.normals[i], kUp);
      const glm::vec2 uv = has_uvs ? part.uvs[kBaseMap][i] : glm::vec2(0);
      // Only a mask of the layer's own can have been drawn to fit the model.
      const bool is_mask_mapped = has_uvs && layer_.layer.art->mask;
      return Point{.position = origin + reach * part.positions[i],
                   .tone = in_tones ? shape_.ShadeOf(normal) : 0,
                   .normal = normal,
                   .grain = is_mask_mapped ? std::optional(Grain{uv}) : std::nullopt,
                   .uv = uv,
                   .color = material.base_color * (part.colors.empty() ? glm::vec4(1) : part.colors[i])};
    });
  }
}

std::vector<ArtBuilder::Rung> ArtBuilder::RungsOf(std::span<const Knot> knots) const {
  const std::vector<glm::vec3> widths = shape_.WidthsOf(knots);
  std::vector<Rung> rungs;
  for (size_t i = 0; i < knots.size(); ++i) {
    const glm::vec3& middle = knots[i].position;
    rungs.push_back({layer_.view.AboveGround(middle + widths[i] / 2.0F, middle.z),
                     layer_.view.AboveGround(middle - widths[i] / 2.0F, middle.z)});
  }
  return rungs;
}

void ArtBuilder::Band(const Showing& showing, std::span<const Rung> rungs, float tiles, float scrolled,
                      bool has_edge) const {
  has_picture() ? UsePicture(showing, tiles > 1 || scrolled != 0 ? Wrap::kRepeat : Wrap::kClamp)
                : shape_.UsePaint({});
  const int pieces = static_cast<int>(rungs.size()) - 1;
  shape_.Patch(pieces, 4, [&](float u, float v) {
    const Rung& rung = rungs[std::lround(u * static_cast<float>(pieces))];
    const glm::vec2 uv(1 - (1 - u) * tiles + scrolled, v);
    Point point{.position = glm::mix(rung.top, rung.bottom, v), .grain = Grain{uv}, .uv = uv};
    if (has_picture()) return point;
    const float cool = has_edge ? v : std::abs(2 * v - 1);
    // A dark lip outside the hot edge sets it off by day.
    point.tone = has_edge && v == 0 ? 2.4F : 3.9F * cool - (has_edge ? 1.1F : 0.2F) + 2 * (1 - u) * (1 - u);
    // The mask is drawn out along the band, which tears it into streaks.
    point.grain = {
        {0.25F * uv.x + 0.75F * scrolled, 0.9F * v}, 1.15F * (1 - u) + 0.55F * cool - 0.6F, 0, true};
    return point;
  });
}

}  // namespace kiln
