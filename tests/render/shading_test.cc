// The physical model gives one answer in a preview, an atlas and a scene.
#include "render/bake/atlas.h"
#include "render/bake/lit_view.h"
#include "render/scene/scene_movie.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

// Returns a sprite's frame as each of the three shows it, with the scene's shadows and outline turned off.
std::array<Image, 3> LitThreeWays(const Sprite& sprite) {
  const Scene scene{.outline = 0, .figures = {{{{sprite}}}}, .placements = {{.shadow = false}}};
  const glm::ivec2 size(256);
  Image in_scene;
  Must(RenderFrames(TestDevice(), *Must(NewSceneMovie(TestDevice(), scene, {size})), 0, 1,
                    [&](const Frame& frame) {
                      in_scene = ToneMapFrame(frame);
                      return absl::OkStatus();
                    }));
  const auto crop = [&](const Image& whole, glm::ivec2 corner) {
    Image part(sprite.frame_width(), sprite.frame_height());
    for (int y = 0; y < part.height; ++y)
      std::copy_n(&whole.at(corner.x, corner.y + y), part.width, &part.at(0, y));
    return part;
  };
  return {DrawLitView(sprite, 0, sprite.Window()),
          crop(Must(DrawAtlas(std::array{AtlasFrame{&sprite, 0}})).lit, glm::ivec2(kAtlasPadding)),
          crop(in_scene, size / 2 - sprite.anchor)};
}

int LevelsApart(Rgba a, Rgba b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

TEST(Shading, ALevelFloorHasTheColourThatNoonGivesOnPaper) {
  // At noon the sun is (0.86, 0.79, 0.64), 55 degrees up in the south, and the sky is (0.36, 0.43, 0.58).
  const std::vector<std::pair<Material, Rgba>> cases = {
      // 0.5 * (sky + sun * sin 55) = (0.532, 0.539, 0.552).
      {{.base_color = {0.5, 0.5, 0.5, 1}, .metallic = 0, .specular = 0}, {193, 194, 196}},
      // Rough metal keeps 0.2 of that. It mirrors 0.712 of (1.2 sky + 0.25 sun) and 0.288 of the ground's
      // (0.25, 0.24,
      // 0.21), and the sun adds sin 55 / 3.732 of its light, all times 0.5. The sum is (0.467, 0.483, 0.515).
      {{.base_color = {0.5, 0.5, 0.5, 1}, .metallic = 1}, {182, 185, 190}},
      // Emission of (5, 1, 0) is divided by its peak, and pales by 0.6 * 4 / 8, to (1, 0.44, 0.3).
      {{.base_color = {0, 0, 0, 1},
        .metallic = 0,
        .specular = 0,
        .emissive = {1, 0.2, 0},
        .emissive_strength = 5},
       {255, 177, 149}}};
  for (const auto& [material, expected] : cases) {
    const Sprite sprite = Bake(ModelOf({Floor(1)}, {material}));
    for (const Image& picture : LitThreeWays(sprite))
      EXPECT_LE(LevelsApart(picture.at(sprite.anchor.x, sprite.anchor.y), expected), 1) << +expected.r;
  }
}

TEST(Shading, EveryTexelOfAShinyGlowingBallAgrees) {
  for (const Projection& projection : {Projection(), Projection::Dimetric(64)}) {
    for (const float metallic : {0.0F, 1.0F}) {
      const Material shiny{
          .base_color = {0.9, 0.5, 0.2, 1}, .metallic = metallic, .roughness = 0.2F, .emissive = {0, 0, 0.3}};
      const Sprite sprite = Bake(ModelOf({Sphere({0, 1, 0}, 1)}, {shiny}), {.projection = projection});
      const auto [preview, atlas, scene] = LitThreeWays(sprite);
      for (size_t i = 0; i < scene.cells.size(); ++i) {
        if (!sprite.texels.cells[i].covered()) continue;
        ASSERT_EQ(preview.cells[i], atlas.cells[i]);
        ASSERT_LE(LevelsApart(preview.cells[i], scene.cells[i]), 1);
      }
    }
  }
}

}  // namespace
}  // namespace kiln
