#include "image/mipmaps.h"
#include "render/bake/reduce.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

MATCHER_P(IsAbout, want, "is within a level of " + testing::PrintToString(want)) {
  return std::abs(arg.r - want.r) <= 1 && std::abs(arg.g - want.g) <= 1 && std::abs(arg.b - want.b) <= 1 &&
         arg.a == want.a;
}

TextureMap MapOf(int width, std::vector<Rgba> texels, Sampling sampling = {}) {
  Image image(width, static_cast<int>(texels.size()) / width);
  image.cells = std::move(texels);
  return {.image = std::make_shared<const Image>(std::move(image)), .sampling = sampling};
}

Sprite BakeFloor(const Material& material, float side = 2) {
  return Bake(ModelOf({Floor(side)}, {material}));
}

// Linear 0.5 is sRGB 188, and 0.25 is 137.
TEST(Material, FactorsLandInTheirChannels) {
  const Sprite sprite =
      BakeFloor({.base_color = {1, 0.5, 0.25, 1}, .metallic = 0.2F, .roughness = 0.6F, .specular = 0.4F});
  EXPECT_EQ(TexelAt(sprite, 0, 0).albedo, (Rgba{255, 188, 137, 255}));
  EXPECT_EQ(TexelAt(sprite, 0, 0).material, (Rgba{51, 153, 102, 255}));
  EXPECT_EQ(TexelAt(sprite, 0, 0).emissive, (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(sprite.emissive_scale, 0);
}

TEST(Material, MapsMultiplyTheirFactors) {
  Material material{.base_color = {0.5, 1, 1, 1}, .metallic = 0.5F, .emissive = {1, 1, 0.5}};
  material.maps[kBaseMap] = MapOf(1, {{188, 100, 0, 0}});
  material.maps[kMetalRoughMap] = MapOf(1, {{9, 60, 200, 255}});
  material.maps[kEmissiveMap] = MapOf(1, {{30, 0, 255, 255}});
  material.maps[kSpecularMap] = MapOf(1, {{0, 0, 0, 100}});
  const SpriteTexel texel = TexelAt(BakeFloor(material), 0, 0);
  EXPECT_THAT(texel.albedo, IsAbout(Rgba{137, 100, 0, 255}));
  EXPECT_THAT(texel.material, IsAbout(Rgba{100, 60, 50, 255}));
  EXPECT_THAT(texel.emissive, IsAbout(Rgba{30, 0, 188, 255}));
}

TEST(Material, EmissionIsAShareOfTheLargestStrength) {
  const Sprite sprite =
      Bake(ModelOf({Quad({0, 0, 0}, {1, 0, 0}, {0, 0, -1}, 0), Quad({-1, 0, 1}, {1, 0, 0}, {0, 0, -1}, 1),
                    Quad({0, 0, 1}, {1, 0, 0}, {0, 0, -1}, 2)},
                   {{.emissive = {1, 0.5, 0}, .emissive_strength = 8},
                    {.emissive = {0, 0, 1}, .emissive_strength = 2},
                    {.emissive_strength = 99}}));
  EXPECT_EQ(sprite.emissive_scale, 8);
  EXPECT_EQ(TexelAt(sprite, 16, 0).emissive, (Rgba{255, 188, 0, 255}));
  EXPECT_EQ(TexelAt(sprite, -16, 0).emissive, (Rgba{0, 0, 137, 255}));
  EXPECT_EQ(TexelAt(sprite, 0, 16).emissive, (Rgba{0, 0, 0, 255}));
}

TEST(Material, UnlitEmitsItsColourWithVertexColours) {
  Primitive floor = Floor(1);
  floor.colors.assign(4, {0.5, 1, 1, 1});
  const Sprite sprite =
      Bake(ModelOf({floor}, {{.base_color = {1, 0.25, 0, 1}, .emissive = glm::vec3(1), .unlit = true}}));
  EXPECT_EQ(TexelAt(sprite, 0, 0).emissive, (Rgba{188, 137, 0, 255}));
}

TEST(Texture, LiesUprightAndWrapsAsAsked) {
  const Rgba red{255, 0, 0, 255};
  const Rgba blue{0, 0, 255, 255};
  // The texture's top row lies to the north. With v doubled, the floor's southern half is beyond its edge.
  for (const auto& [wrap, third, fourth] :
       {std::tuple(Wrap::kRepeat, red, blue), std::tuple(Wrap::kClamp, blue, blue),
        std::tuple(Wrap::kMirror, blue, red)}) {
    Material material;
    material.maps[kBaseMap] = MapOf(1, {red, blue}, {.wrap_v = wrap, .nearest = true});
    material.maps[kBaseMap].uv_transform[1][1] = 2;
    const Sprite sprite = BakeFloor(material, 4);
    EXPECT_EQ(TexelAt(sprite, 24, -24).albedo, red);
    EXPECT_EQ(TexelAt(sprite, 8, -8).albedo, blue);
    EXPECT_EQ(TexelAt(sprite, -8, 8).albedo, third);
    EXPECT_EQ(TexelAt(sprite, -24, 24).albedo, fourth);
  }
}

TEST(NormalMap, RedPointsRightAndGreenUpThePicture) {
  // (0.6, 0, 0.8) and (0, -0.6, 0.8), also with the texture mirrored.
  for (const auto& [texel, mirror, want] :
       {std::tuple(Rgba{204, 128, 230, 255}, 1.0F, glm::dvec3(0.6, 0, 0.8)),
        std::tuple(Rgba{128, 51, 230, 255}, 1.0F, glm::dvec3(0, 0.6, 0.8)),
        std::tuple(Rgba{51, 128, 230, 255}, -1.0F, glm::dvec3(0.6, 0, 0.8)),
        std::tuple(Rgba{128, 51, 230, 255}, -1.0F, glm::dvec3(0, 0.6, 0.8))}) {
    Material material;
    material.maps[kNormalMap] = MapOf(1, {texel});
    material.maps[kNormalMap].uv_transform[0][0] = mirror;
    EXPECT_LT(DegreesFrom(TexelAt(BakeFloor(material), 0, 0), want), 1);
  }
}

TEST(NormalMap, TiltsAwayFromTheViewerOnlyUntilTheReflectionGrazes) {
  // 60 degrees to the north-west. The view is 45 degrees up, so the limit is half of that.
  Material material;
  material.maps[kNormalMap] = MapOf(1, {{49, 206, 191, 255}});
  const double slope = std::tan(glm::radians(22.5)) / std::numbers::sqrt2;
  EXPECT_LT(DegreesFrom(TexelAt(BakeFloor(material), 0, 0), {-slope, -slope, 1}), 1);
}

TEST(CutOut, OpensHolesInBothPassesAndLeavesNoDarkRim) {
  const Rgba yellow{255, 220, 0, 255};
  Material leaf{.alpha_cutoff = 0.5F};
  leaf.maps[kBaseMap] = MapOf(2, {yellow, {0, 0, 0, 0}}, {.wrap_u = Wrap::kClamp});
  const Sprite alone = BakeFloor(leaf);
  EXPECT_NEAR(CoveredTexels(alone), 2 * 512, 32);
  for (const SpriteTexel& texel : alone.texels.cells) {
    if (!texel.covered()) continue;
    ASSERT_THAT(texel.albedo, IsAbout(yellow));
  }

  const Sprite roofed = Bake(ModelOf({Floor(2), Quad({-4, 1, 4}, {8, 0, 0}, {0, 0, -8}, 1)}, {leaf, {}}));
  EXPECT_EQ(TexelAt(roofed, -8, -8).height_back, 0);
  EXPECT_EQ(TexelAt(roofed, 8, 8).height_back, 65535);
}

TEST(CutOut, KeepsItsCoverageWhenFarMinified) {
  // Three quarters of a fine pattern are kept, each only just. Any mipmap's alpha would be under the cut-off.
  std::vector<Rgba> texels(size_t{1024} * 1024, {0, 255, 0, 140});
  for (size_t i = 0; i < texels.size(); ++i) {
    if ((i * 2654435761U >> 16) % 4 == 0) texels[i].a = 0;
  }
  Material leaf{.alpha_cutoff = 0.5F};
  leaf.maps[kBaseMap] = MapOf(1024, texels, {.nearest = true});
  EXPECT_GT(CoveredTexels(BakeFloor(leaf, 1)), 0.85 * 512);
}

TEST(Mipmaps, AverageInLinearLightAndCoverOddEdges) {
  const Image picture = *MapOf(3, {{0, 0, 0, 255}, {0, 0, 0, 255}, {255, 255, 255, 255}}).image;
  EXPECT_EQ(BuildMipmaps(picture, TextureUse::kData).back().at(0, 0), (Rgba{85, 85, 85, 255}));
  EXPECT_EQ(BuildMipmaps(picture, TextureUse::kColor).back().at(0, 0), (Rgba{156, 156, 156, 255}));
}

TEST(Reduce, AveragesOnlyCoveredSubsamplesAndNeedsHalf) {
  // Two texels of 2 x 2. The first has two subsamples covered, and the second one.
  const Subsample white{{65535, 65535, 65535}, {32767, 0, 0}, {255, 0, 100, 0}};
  const Subsample black{{0, 0, 0}, {0, 0, 32767}, {0, 0, 200, 0}};
  const Subsamples subsamples{.window = {0, 0, 2, 1},
                              .factor = 2,
                              .front = {0.5, 0, 0.5, 0, 0, 0.75, 0, 0},
                              .back = {0.25, 0, 0, 0, 0, 1, 0, 0},
                              .surface = {white, white, white, white, white, black, white, white}};
  Sprite sprite{{.height_range = 4}, {2, 1}};
  Reduce(SumTexels(subsamples), subsamples.factor, Camera::Sheared({}, subsamples.window, {0, 4}), 0, sprite);
  EXPECT_EQ(sprite.texels.at(0, 0), (SpriteTexel{.albedo = {188, 188, 188, 255},
                                                 .normal = {218, 128, 218, 255},
                                                 .material = {128, 0, 150, 255},
                                                 .emissive = {0, 0, 0, 255},
                                                 .height = 49151,
                                                 .height_back = 16384}));
  EXPECT_EQ(sprite.texels.at(1, 0), SpriteTexel());
}

}  // namespace
}  // namespace kiln
