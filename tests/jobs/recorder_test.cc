// Frames whose light is known, through the recorder and back.
#include "jobs/kit/recording/recorder.h"

#include <glm/geometric.hpp>

#include "formats/picture/picture.h"
#include "image/color.h"
#include "kiln/v1/recording.pb.h"
#include "tests/support/folder.h"

namespace kiln {
namespace {

RecordingSettings Settings(const std::string& name, glm::ivec2 size, bool transparent) {
  v1::Recording recording;
  recording.set_name(name);
  recording.set_width(size.x);
  recording.set_height(size.y);
  recording.set_zoom(1);
  recording.set_transparent(transparent);
  return Must(SettingsOf(recording));
}

Image RecordStill(const Grid<glm::vec4>& light, bool transparent) {
  const TestFolder folder;
  OutputTree outputs(folder.path());
  const auto produce = [&](const FrameSink& sink) { return sink({light}); };
  Must(RecordFrames(Settings("a.png", {light.width, light.height}, transparent), produce, outputs));
  return Must(DecodePicture(Must(ReadFile(folder / outputs.entries().at("a.png").sha256))));
}

TEST(Recorder, HalfOpaqueWhiteOnNothingHasStraightAlpha) {
  const Image picture = RecordStill({2, 2, glm::vec4(0.5)}, /*transparent=*/true);
  EXPECT_TRUE(picture.at(1, 1) == (Rgba{255, 255, 255, 128}));
}

TEST(Recorder, GlowOverSmokeLaidOverGrayIsCloseToADirectRender) {
  constexpr glm::vec3 kGray(0.2158F);
  // The smoke thickens from left to right, and the glow brightens from top to bottom.
  Grid<glm::vec4> clear(32, 32);
  Grid<glm::vec4> direct(32, 32);
  for (int i = 0; i < 32 * 32; ++i) {
    const glm::vec2 share = glm::vec2(i % 32, i / 32) / 31.0F;
    const glm::vec3 light =
        glm::vec3(0.05, 0.04, 0.04) * share.x + glm::vec3(3, 1.2, 0.2) * share.y * share.y;
    clear.cells[i] = {light, share.x};
    direct.cells[i] = {light + kGray * (1 - share.x), 1};
  }
  const Image layer = RecordStill(clear, /*transparent=*/true);
  const Image expected = RecordStill(direct, /*transparent=*/false);
  EXPECT_EQ(layer.at(0, 0).a, 0);
  for (size_t i = 0; i < layer.cells.size(); ++i) {
    const float alpha = static_cast<float>(layer.cells[i].a) / 255;
    const Rgba laid = EncodeSrgb(DecodeSrgb(layer.cells[i]) * alpha + kGray * (1 - alpha));
    const Rgba wanted = expected.cells[i];
    ASSERT_LT(glm::length(glm::vec3(laid.r - wanted.r, laid.g - wanted.g, laid.b - wanted.b)), 3) << i;
  }
}

TEST(Recorder, AFailureMidwayLeavesNoFile) {
  for (const char* name : {"a.mp4", "a.webm", "a.gif"}) {
    const TestFolder folder;
    OutputTree outputs(folder.path());
    const auto produce = [](const FrameSink& sink) {
      for (int i = 0; i < 10; ++i) KILN_RETURN_IF_ERROR(sink({{16, 16, glm::vec4(1)}}));
      return absl::CancelledError("");
    };
    EXPECT_TRUE(absl::IsCancelled(RecordFrames(Settings(name, {16, 16}, false), produce, outputs))) << name;
    EXPECT_THAT(outputs.entries(), testing::IsEmpty());
    EXPECT_THAT(folder.Files(), testing::IsEmpty());
  }
}

TEST(Recorder, AnEncodersErrorStopsTheDrawing) {
  const TestFolder folder;
  OutputTree outputs(folder.Write("a file, not a folder", ""));
  int drawn = 0;
  const auto produce = [&](const FrameSink& sink) {
    for (; drawn < 1000; ++drawn) KILN_RETURN_IF_ERROR(sink({{16, 16}}));
    return absl::OkStatus();
  };
  EXPECT_FALSE(RecordFrames(Settings("%d.png", {16, 16}, false), produce, outputs).ok());
  EXPECT_LT(drawn, 10);
}

}  // namespace
}  // namespace kiln
