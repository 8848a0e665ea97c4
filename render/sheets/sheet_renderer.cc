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

// Returns the matrix that takes an offset in pixels and levels to one in the game.
glm::mat3 ViewToGame(const Projection& projection) {
  return glm::dmat3(projection.AtLevel({1, 0}, 0), projection.AtLevel({0, 1}, 0),
                    projection.AtLevel({0, 0}, 1));
}

SheetUniforms UniformsOfQuad(const SheetQuad& quad, const Camera& camera) {
  constexpr std::array<glm::ivec2, 4> kCorners = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  const SheetOptions& options = quad.sheet->options;
  const glm::ivec2 first = kCorners[quad.turns];
  const bool stands = options.plane == Plane::kBillboard;
  const Projection& projection = camera.projection;
  const bool is_level = !projection.HeightGivesPosition();
  // What hangs below the ground lies just above any sheet on it.
  const double clearance = DefaultNudge(Plane::kGround) * (stands ? 2 : 1);
  const double lowest = is_level                    ? -HUGE_VAL
                        : stands || options.heights ? quad.floor + clearance
                                                    : quad.position.z;
  const bool rises = stands && !is_level && projection.Pitch() < Projection::kSteepestPitch + 1e-3;
  return {.corner = quad.on_screen.corner() - camera.window.corner(),
          .anchor = quad.anchor_on_screen - camera.window.corner(),
          .scale = quad.scale,
          .first_texel = glm::ivec2(quad.frame, quad.row) * options.size + first * (options.size - 1),
          .step_across = kCorners[(quad.turns + 1) % 4] - first,
          .step_down = kCorners[(quad.turns + 3) % 4] - first,
          .origin = quad.position,
          .origin_level = static_cast<float>(glm::dot(quad.position, projection.DepthAxis())),
          .view_to_game = ViewToGame(projection),
          .rise = static_cast<float>(rises ? 1 / projection.px_per_unit : 0),
          .lowest = static_cast<float>(lowest),
          .height_range = options.heights.value_or(glm::dvec2(0)) * static_cast<double>(quad.scale),
          .normal = stands ? camera.back : glm::dvec3(0, 0, 1),
          .emissive = static_cast<float>(options.emissive),
          .self_lit = options.is_self_lit && options.emissive > 0 ? 1.0F : 0};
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
  const glm::dvec3 normal =
      plane == Plane::kGround ? glm::dvec3(0, 0, 1) : glm::dvec3(glm::dvec2(view.camera.back), 0);
  std::ranges::stable_sort(seen, {}, [&](const SheetQuad& quad) { return glm::dot(quad.position, normal); });

  pass.Scissor(view.cell);
  for (const SheetQuad& quad : seen) {
    const Textures& textures = TexturesOf(*quad.sheet);
    gl::Pipeline pipeline{.shader = {"rectangle", "sheet"},
                          .depth_test = gl::DepthTest::kGreaterOrEqual,
                          .writes_depth = false,
                          .blend = gl::Blend::kOver};
    if (quad.sheet->options.heights) pipeline.shader.defines = {"HEIGHTS"};
    pass.Use(pipeline, view.camera.Uniforms());
    const Rect area = InPicture(quad, view);
    const glm::dvec3 reach(std::max(area.width, area.height) / view.camera.projection.Scale() / 2);
    quad.sheet->options.heights ? pass.Bind({&textures.colors, &textures.glow, &textures.heights})
                                : pass.Bind({&textures.colors, &textures.glow});
    pass.Set(RectangleUniforms{{area.x, area.y, area.right(), area.bottom()}});
    pass.Set(UniformsOfQuad(quad, view.camera));
    pass.Set(ToonLightUniforms(view.sky,
                               ToonLightsOn({quad.position - reach, quad.position + reach}, view.lights)));
    pass.DrawRectangle();
  }
}

const SheetRenderer::Textures& SheetRenderer::TexturesOf(const Sheet& sheet) {
  const auto [entry, is_new] = textures_.try_emplace(&sheet);
  if (!is_new) return entry->second;
  entry->second = {{"sheet", gl::Format::kRgba8, sheet.picture},
                   {"sheet glow", gl::Format::kR8, GlowMask(sheet)}};
  if (sheet.options.heights) entry->second.heights = {"sheet heights", gl::Format::kR16Uint, sheet.heights};
  return entry->second;
}

}  // namespace kiln
