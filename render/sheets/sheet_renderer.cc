#include "render/sheets/sheet_renderer.h"

#include <glad/gl.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <unordered_set>

#include "render/gl/pass.h"
#include "render/gl/resources.h"

namespace kiln {
namespace {

Gray8Image GlowMask(const Sheet& sheet) {
  Gray8Image mask(sheet.picture.width, sheet.picture.height, 255);
  if (!sheet.options.glow) return mask;
  std::unordered_set<uint32_t> glowing;
  for (const Rgba color : *sheet.options.glow) glowing.insert(KeyOfColor(color));
  for (size_t i = 0; i < mask.cells.size(); ++i) {
    if (!glowing.contains(KeyOfColor(sheet.picture.cells[i]))) mask.cells[i] = 0;
  }
  return mask;
}

Rect InPicture(const SheetQuad& quad, const SheetView& view) {
  const Rect& own = quad.on_screen;
  return {own.x + view.origin.x, own.y + view.origin.y, own.width, own.height};
}

// Which texel lands on the quad's top left, and the steps in the sheet for one across and one down.
void SetTurn(const gl::Program& program, const SheetQuad& quad) {
  const glm::ivec2 size = quad.sheet->options.size;
  constexpr std::array<glm::ivec2, 4> kCorners = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  const glm::ivec2 first = kCorners[quad.turns];
  program.Set("first_texel", glm::vec2(glm::ivec2(quad.frame, quad.row) * size + first * (size - 1)));
  program.Set("steps",
              glm::vec4(kCorners[(quad.turns + 1) % 4] - first, kCorners[(quad.turns + 3) % 4] - first));
}

}  // namespace

absl::StatusOr<SheetRenderer> SheetRenderer::Create(gl::Device& device) {
  KILN_ASSIGN_OR_RETURN(const gl::Program* program, device.resources().GetProgram("sheet", {}));
  return SheetRenderer(program);
}

void SheetRenderer::Draw(std::span<const SheetQuad> quads, Plane plane, const SheetView& view) {
  std::vector<SheetQuad> seen;
  std::ranges::copy_if(quads, std::back_inserter(seen), [&](const SheetQuad& quad) {
    return quad.sheet->options.plane == plane && Overlap(InPicture(quad, view), view.cell);
  });
  if (seen.empty()) return;
  const glm::dvec3 to_viewer = view.projection.TowardsViewer();
  // Those on the ground are level, and the others upright.
  const glm::dvec3 normal = plane == Plane::kGround ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 1, 0);
  std::ranges::stable_sort(seen, {}, [&](const SheetQuad& quad) { return glm::dot(quad.position, normal); });

  glUseProgram(program_->id());
  glBindSamplers(0, 2, nullptr);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  view.light.SetOn(*program_);
  program_->Set("view", glm::vec4(view.origin, view.picture_size));
  program_->Set("depth_of_height", glm::vec2(view.depth_of_height));
  program_->Set("across", glm::vec3(view.projection.ToGame({1, 0}, 0)));
  program_->Set("down", glm::vec3(view.projection.ToGame({0, 1}, 0)));
  program_->Set("along_view", glm::vec3(view.projection.ToGame({0, 0}, 1)));
  program_->Set("normal", glm::vec3(plane == Plane::kGround ? normal : to_viewer));
  for (const SheetQuad& quad : seen) DrawQuad(quad, view);
  glDepthMask(GL_TRUE);
}

const SheetRenderer::Textures& SheetRenderer::TexturesOf(const Sheet& sheet) {
  const auto [entry, is_new] = textures_.try_emplace(&sheet);
  Textures& textures = entry->second;
  if (!is_new) return textures;
  const Image& picture = sheet.picture;
  textures = {gl::Texture("sheet", GL_RGBA8, picture.width, picture.height),
              gl::Texture("sheet glow", GL_R8, picture.width, picture.height)};
  textures.colors.Upload(picture, GL_RGBA, GL_UNSIGNED_BYTE);
  textures.glow.Upload(GlowMask(sheet), GL_RED, GL_UNSIGNED_BYTE);
  return textures;
}

void SheetRenderer::DrawQuad(const SheetQuad& quad, const SheetView& view) {
  const gl::Program& program = *program_;
  const SheetOptions& options = quad.sheet->options;
  const Textures& textures = TexturesOf(*quad.sheet);
  gl::BindTextures({&textures.colors, &textures.glow});
  const Rect whole = InPicture(quad, view);
  const Rect part = Intersection(whole, view.cell);
  program.Set("corners", glm::vec4(part.x, part.y, part.right(), part.bottom()));
  program.Set("placing", glm::vec4(whole.x, whole.y, quad.anchor_on_screen + view.origin));
  program.Set("scale", quad.scale);
  SetTurn(program, quad);
  program.Set("position", glm::vec3(quad.position));
  const bool stands = options.plane == Plane::kBillboard;
  // What hangs below the ground lies just above any sheet on it.
  const double lowest = stands ? quad.floor + 2 * UsualNudge(Plane::kGround) : quad.position.z;
  program.Set("rise", glm::vec2(stands ? 1 / view.projection.px_per_unit : 0, lowest));
  program.Set("emissive", static_cast<float>(options.emissive));
  const glm::dvec3 reach(std::max(whole.width, whole.height) / view.projection.px_per_unit / 2);
  SetLights(program, {view.lamps.begin(), view.lamps.end()}, {quad.position - reach, quad.position + reach});
  quad_.Draw();
}

}  // namespace kiln
