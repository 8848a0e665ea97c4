#include <glad/gl.h>

#include <iostream>

#include "render/bake/camera.h"
#include "render/bake/preview.h"
#include "render/self_test.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

TEST(Camera, PassesItsCheckOnlyWithinATwentiethOfATexel) {
  const Rect window{-40, -90, 100, 120};
  for (const Projection& projection : {Projection(), Projection{64, 32, 39.2}}) {
    glm::mat4 camera = GameToClip(projection, window, {});
    EXPECT_TRUE(CheckCamera(camera, projection, window).ok());
    // Clip space spans the window's 100 texels in 2 units.
    camera[3][0] += 0.04F / 50;
    EXPECT_TRUE(CheckCamera(camera, projection, window).ok());
    camera[3][0] += 0.02F / 50;
    EXPECT_FALSE(CheckCamera(camera, projection, window).ok());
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
  glEnable(0xBAD);
  EXPECT_FALSE(TestDevice().CheckHealth().ok());
  EXPECT_TRUE(TestDevice().CheckHealth().ok());
}

TEST(Device, FailsABakeWhoseContextWasLost) {
  const Surface floor = PoseAtRest(ModelOf({Floor(1)}));
  gl::Device& device = TestDevice();
  const auto real =
      std::exchange(glad_glGetGraphicsResetStatus, []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET; });
  const absl::Status status = BakeSprite(device, floor, {}).status();
  glad_glGetGraphicsResetStatus = real;
  EXPECT_TRUE(absl::IsUnavailable(status));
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
