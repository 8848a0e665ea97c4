#include "render/sheets/sheet_renderer.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <unordered_set>

#include "shaders/uniforms.h"

namespace kiln {
namespace {

Gray8Image GlowMask(const Sheet& sheet) {
  if (!sheet.options.glow) return {sheet.picture.width, sheet.picture.height, 255};
  std::unordered_set<uint32_t> glowing;
  for (const Rgba color : *sheet.options.glow) glowing.insert(KeyOfColor(color));
  return Transformed(sheet.picture,
                     [&](Rgba color) -> uint8_t { return glowing.contains(KeyOfColor(color)) ? 255 : 0; });
}

Rect InPicture(const SheetQuad& quad, const SheetView& view) {
  return quad.on_screen.Moved(-view.camera.window.corner());
}

SheetUniforms UniformsOfQuad(const SheetQuad& quad, const Camera& camera) {
  constexpr std::array<glm::ivec2, 4> kCorners = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  const SheetOptions& options = quad.sheet->options;
  const glm::ivec2 first = kCorners[quad.turns];
  const bool stands = options.plane == Plane::kBillboard;
  // What hangs below the ground lies just above any sheet on it.
  const double lowest = stands ? quad.floor + 2 * DefaultNudge(Plane::kGround) : quad.position.z;
  return {.corner = quad.on_screen.corner() - camera.window.corner(),
          .anchor = quad.anchor_on_screen - camera.window.corner(),
          .scale = quad.scale,
          .first_texel = glm::ivec2(quad.frame, quad.row) * options.size + first * (options.size - 1),
          .step_across = kCorners[(quad.turns + 1) % 4] - first,
          .step_down = kCorners[(quad.turns + 3) % 4] - first,
          .origin = quad.position,
          .rise = static_cast<float>(stands ? 1 / camera.projection.px_per_unit : 0),
          .lowest = static_cast<float>(lowest),
          .normal = stands ? camera.back : glm::dvec3(0, 0, 1),
          .emissive = static_cast<float>(options.emissive)};
}

}  // namespace

void SheetRenderer::Draw(gl::Pass& pass, std::span<const SheetQuad> quads, Plane plane,
                         const SheetView& view) {
  std::vector<SheetQuad> seen;
  std::ranges::copy_if(quads, std::back_inserter(seen), [&](const SheetQuad& quad) {
    return quad.sheet->options.plane == plane && Overlap(InPicture(quad, view), view.cell);
  });
  if (seen.empty()) return;
  // Those on the ground are level, and the others upright.
  const glm::dvec3 normal = plane == Plane::kGround ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 1, 0);
  std::ranges::stable_sort(seen, {}, [&](const SheetQuad& quad) { return glm::dot(quad.position, normal); });

  pass.Use({.shader = {"rectangle", "sheet"},
            .depth_test = gl::DepthTest::kGreaterOrEqual,
            .writes_depth = false,
            .blend = gl::Blend::kOver},
           view.camera.Uniforms());
  pass.Scissor(view.cell);
  for (const SheetQuad& quad : seen) {
    const Textures& textures = TexturesOf(*quad.sheet);
    const Rect area = InPicture(quad, view);
    const glm::dvec3 reach(std::max(area.width, area.height) / view.camera.projection.px_per_unit / 2);
    pass.Bind({&textures.colors, &textures.glow});
    pass.Set(RectangleUniforms{{area.x, area.y, area.right(), area.bottom()}});
    pass.Set(UniformsOfQuad(quad, view.camera));
    pass.Set(ToonLightUniforms(view.sky, view.lights, {quad.position - reach, quad.position + reach}));
    pass.DrawRectangle();
  }
}

const SheetRenderer::Textures& SheetRenderer::TexturesOf(const Sheet& sheet) {
  const auto [entry, is_new] = textures_.try_emplace(&sheet);
  if (is_new)
    entry->second = {{"sheet", gl::Format::kRgba8, sheet.picture},
                     {"sheet glow", gl::Format::kR8, GlowMask(sheet)}};
  return entry->second;
}

}  // namespace kiln
