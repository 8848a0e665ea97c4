#include <gmock/gmock.h>

#include "formats/gltf/writer.h"
#include "formats/model/reader.h"
#include "formats/picture/picture.h"
#include "tests/jobs/inputs.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class GltfWriterTest : public testing::Test {
 protected:
  void AddLeaf(int picture) {
    triangle_.material = writer_.AddMaterial(leaf_, {{kBaseMap, picture}, {kNormalMap, picture}});
    writer_.AddToScene(
        {.name = "leaf", .mesh = writer_.AddMesh("leaf", {&triangle_, 1}), .translation = {1, 2, 3}});
  }

  void ExpectLeaf(const std::string& path, const Files& files) const {
    const TestFolder folder;
    PictureCache pictures;
    Problems problems;
    const std::optional<Model> model = ReadModel(TreeOf(folder, files), path, {}, pictures, problems);
    EXPECT_THAT(Places(problems), IsEmpty());
    ASSERT_TRUE(model);
    EXPECT_EQ(model->nodes.at(0).rest.translation, glm::dvec3(1, 2, 3));
    const Primitive& read = model->meshes.at(0).primitives.at(0);
    EXPECT_EQ(std::tie(read.indices, read.positions, read.normals, read.tangents, read.colors, read.uv_sets),
              std::tie(triangle_.indices, triangle_.positions, triangle_.normals, triangle_.tangents,
                       triangle_.colors, triangle_.uv_sets));
    const auto factors = [](const Material& each) {
      return std::tie(each.name, each.base_color, each.metallic, each.roughness, each.emissive,
                      each.normal_scale, each.alpha_cutoff, each.one_sided, each.maps[kBaseMap].sampling);
    };
    const Material& material = model->materials.at(read.material);
    EXPECT_EQ(factors(material), factors(leaf_));
    EXPECT_EQ(material.maps[kNormalMap].image->at(1, 1).b, 30);
  }

  gltf::Writer writer_{"test"};
  const std::string png_ = Must(EncodePng(Image(2, 2, {10, 20, 30, 40})));
  const Material leaf_{.name = "leaf",
                       .base_color = {0.25, 0.5, 0.75, 1},
                       .metallic = 0,
                       .roughness = 0.5,
                       .emissive = {0, 0.5, 0},
                       .normal_scale = 2,
                       .alpha_cutoff = 0.35F,
                       .maps = {TextureMap{.sampling = {Wrap::kMirror, Wrap::kClamp, true, false}}}};
  Primitive triangle_{.indices = {0, 1, 2},
                      .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                      .normals = std::vector(3, glm::vec3(0, 0, 1)),
                      .tangents = std::vector(3, glm::vec4(1, 0, 0, -1)),
                      .colors = std::vector(3, glm::vec4(1, 0.5, 0.25, 1)),
                      .uv_sets = {{0, {{0, 1}, {1, 1}, {0, 0}}}}};
};

TEST_F(GltfWriterTest, WritesAGlbThatReadsBack) {
  AddLeaf(writer_.EmbedPng(png_));
  ExpectLeaf("leaf.glb", {{"leaf.glb", writer_.FinishGlb()}});
}

TEST_F(GltfWriterTest, WritesAGltfThatNamesItsFiles) {
  AddLeaf(writer_.LinkPicture("maps/old leaf.png"));
  const gltf::SeparateFiles files = writer_.FinishGltf("leaf.bin");
  EXPECT_THAT(files.gltf, HasSubstr("\"maps/old%20leaf.png\""));
  ExpectLeaf("leaf.gltf", {{"leaf.gltf", files.gltf}, {"leaf.bin", files.bin}, {"maps/old leaf.png", png_}});
}

}  // namespace
}  // namespace kiln
