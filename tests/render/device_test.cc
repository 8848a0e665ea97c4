
#include "render/gl/device.h"

#include <iostream>

#include "render/bake/preview.h"
#include "render/core/camera.h"
#include "render/gl/pass.h"
#include "render/self_test.h"
#include "tests/render/shapes.h"
#include "tests/support/driver.h"

namespace kiln {
namespace {

TEST(Camera, PassesItsCheckOnlyWithinATwentiethOfATexel) {
  const Rect window{-40, -90, 100, 120};
  for (const Projection& projection : {Projection(), Projection{64, 32, 39.2}}) {
    Camera camera = Camera::Sheared(projection, window, {});
    EXPECT_TRUE(CheckCamera(camera).ok());
    // Clip space spans the window's 100 texels in 2 units.
    camera.world_to_clip[3][0] += 0.04F / 50;
    EXPECT_TRUE(CheckCamera(camera).ok());
    camera.world_to_clip[3][0] += 0.02F / 50;
    EXPECT_FALSE(CheckCamera(camera).ok());
  }
}

TEST(Device, DrawsItsTestPicture) { EXPECT_EQ(MessageOf(DrawTestPicture(TestDevice())), ""); }

TEST(Device, NamesWhatItHasWhenAskedForAnother) {
  std::cout << "renderer: " << TestDevice().info().renderer << ", OpenGL " << TestDevice().info().version
            << '\n';
  EXPECT_THAT(MessageOf(gl::Device::Open("63").status()), testing::HasSubstr("for --device 63 (device "));
}

TEST(Device, ReportsAMisuseOnce) {
  Must(TestDevice().CheckHealth());
  MisuseOpenGl();
  EXPECT_FALSE(TestDevice().CheckHealth().ok());
  EXPECT_TRUE(TestDevice().CheckHealth().ok());
}

TEST(Pass, ReportsAShaderThatDoesNotCompileEachTimeItIsUsed) {
  const gl::Texture target("target", gl::Format::kRgba8, {4, 4});
  for (int i = 0; i < 2; ++i) {
    gl::Pass pass(TestDevice(), {.colors = {&target}});
    pass.Use({{"rectangle", "painted", {"main ?"}}});
    pass.DrawRectangle();
    EXPECT_THAT(MessageOf(TestDevice().CheckHealth()), testing::HasSubstr("rectangle.vert did not compile"));
  }
  EXPECT_TRUE(TestDevice().CheckHealth().ok());
}

TEST(Pass, LeavesNoStateForTheNext) {
  const gl::Texture target("target", gl::Format::kRgba8, {4, 4});
  {
    gl::Pass pass(TestDevice(), {.colors = {&target}, .clear_color = glm::vec4(0)});
    pass.Use({.shader = {"painted", "painted"}, .writes_color = false});
    pass.Scissor({0, 0, 1, 1});
  }
  const gl::Pass pass(TestDevice(), {.colors = {&target}, .clear_color = glm::vec4(1)});
  std::vector<Rgba> texels;
  target.Read({4, 4}, texels);
  EXPECT_THAT(texels, testing::Each(Rgba{255, 255, 255, 255}));
}

TEST(Device, FailsABakeWhoseContextWasLost) {
  const Surface floor = PoseAtRest(ModelOf({Floor(1)}));
  gl::Device& device = TestDevice();
  WithLostContext([&] { EXPECT_TRUE(absl::IsUnavailable(BakeSprite(device, floor, {}).status())); });
}

TEST(Device, GivesTheSameSpriteWhateverItDrewBefore) {
  const Model sphere = ModelOf({Sphere({0, 1, 0}, 1)});
  const Sprite first = Bake(sphere, {.frames = 4});
  Bake(ModelOf(Cuboid({-2, 0, -2}, {2, 1, 2}), {{.emissive = {1, 0, 0}, .alpha_cutoff = 0.5F}}),
       {.supersample = 3});
  EXPECT_TRUE(Bake(sphere, {.frames = 4}).texels == first.texels);
}

TEST(Preview, ShowsEverySizeOfSpriteWithinBounds) {
  const Rgba magenta{255, 0, 255, 255};
  for (const auto& [frames, width, height] :
       {std::tuple(1, 1, 1), std::tuple(8, 1, 3000), std::tuple(4, 3001, 2), std::tuple(1, 900, 900)}) {
    const SpriteTexel texel{.albedo = magenta, .normal = {128, 128, 255, 255}};
    const Image preview =
        DrawPreview({Sprite{{.frames = frames, .anchor = {width, height}}, {frames * width, height, texel}}});
    EXPECT_LT(std::max(preview.width, preview.height), 4500);
    EXPECT_NE(std::find(preview.cells.begin(), preview.cells.end(), magenta), preview.cells.end());
  }
}

}  // namespace
}  // namespace kiln
