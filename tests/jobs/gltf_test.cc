#include <absl/strings/escaping.h>
#include <glm/glm.hpp>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <regex>

#include "formats/model/reader.h"
#include "formats/picture/picture.h"
#include "render/geometry/pose.h"
#include "tests/jobs/inputs.h"

namespace kiln {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using Edits = std::vector<std::pair<std::string, std::string>>;

template <typename T>
std::string Bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// One textured quad. Its four vertices interleave a position and a normalised 16-bit UV, and six indices
// follow.
constexpr std::string_view kQuad = R"({
  "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
  "nodes": [{"name": "root", "children": [1]}, {"name": "quad", "mesh": 0}],
  "meshes": [{"name": "sign", "primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
  "materials": [{"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
  "textures": [{"source": 0}], "images": [{"uri": "paint.png"}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 12, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"},
    {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16}, {"buffer": 0, "byteOffset": 64, "byteLength": 6}],
  "buffers": [{"uri": "quad.bin", "byteLength": 70}]
})";

std::string QuadData(float first_x = 0) {
  std::string data;
  for (const auto& [x, y] : {std::pair(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    data += Bytes<float>({data.empty() ? first_x : static_cast<float>(x), static_cast<float>(y), 0});
    data += Bytes<uint16_t>({static_cast<uint16_t>(65535 * x), static_cast<uint16_t>(65535 * y)});
  }
  return data + Bytes<uint8_t>({0, 1, 2, 2, 1, 3});
}

std::string Edited(const Edits& edits) {
  std::string text(kQuad);
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

std::string AsGlb() {
  const std::string json = Edited({{R"("uri": "quad.bin", )", ""}});
  const std::string chunks = Bytes<uint32_t>({static_cast<uint32_t>(json.size()), 0x4E4F534A}) + json +
                             Bytes<uint32_t>({70, 0x004E4942}) + QuadData();
  return "glTF" + Bytes<uint32_t>({2, static_cast<uint32_t>(12 + chunks.size())}) + chunks;
}

struct Reading {
  explicit Reading(const std::string& file, const std::string& data = QuadData()) {
    const TestFolder folder;
    PictureCache pictures;
    const std::string picture = Must(EncodePng(Image(2, 2, {10, 20, 30, 40})));
    model = ReadModel(TreeOf(folder, {{"m.gltf", file}, {"quad.bin", data}, {"paint.png", picture}}),
                      "m.gltf", {}, pictures, problems);
    if (model) surface = PoseAtRest(*model);
  }

  Problems problems;
  std::optional<Model> model;
  Surface surface;
};

TEST(Gltf, ReadsTheSameQuadFromEveryContainer) {
  const std::string embedded =
      Edited({{"quad.bin", "data:application/octet-stream;base64," + absl::Base64Escape(QuadData())}});
  for (const std::string& file : {std::string(kQuad), AsGlb(), embedded}) {
    const Reading read(file);
    ASSERT_THAT(Places(read.problems), IsEmpty());
    const Primitive& quad = read.model->meshes[0].primitives[0];
    EXPECT_THAT(quad.indices, ElementsAre(0, 1, 2, 2, 1, 3));
    EXPECT_EQ(quad.positions[3], glm::vec3(1, 1, 0));
    EXPECT_EQ(quad.uv_sets.at(0)[1], glm::vec2(1, 0));
    EXPECT_EQ(read.surface.materials[0].maps[kBaseMap].image->at(1, 1), (Rgba{10, 20, 30, 40}));
  }
}

TEST(Gltf, StripsAndFansKeepTheirWinding) {
  const Reading strip(Edited({{R"("indices": 2)", R"("mode": 5)"}}));
  EXPECT_THAT(strip.surface.parts.at(0).normals,
              testing::AllOf(testing::SizeIs(6), testing::Each(glm::vec3(0, 0, 1))));
  const Reading fan(
      Edited({{R"("indices": 2)", R"("indices": 2, "mode": 6)"}, {R"("count": 6)", R"("count": 4)"}}),
      QuadData().replace(64, 4, Bytes<uint8_t>({0, 1, 3, 2})));
  EXPECT_THAT(fan.surface.parts.at(0).normals,
              testing::AllOf(testing::SizeIs(6), testing::Each(glm::vec3(0, 0, 1))));
}

TEST(Gltf, SparseValuesReplaceTheirElements) {
  // The last index, 3, picks the vertex, and the second position, (1, 0, 0), is its value.
  const Reading read(Edited({{R"("type": "VEC3")", R"("type": "VEC3", "sparse": {"count": 1,
      "indices": {"bufferView": 1, "byteOffset": 5, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 16}})"}}));
  EXPECT_EQ(read.model.value().meshes[0].primitives[0].positions[3], glm::vec3(1, 0, 0));
}

TEST(Gltf, ComposesScaleThenRotationThenTranslation) {
  const Reading read(
      Edited({{R"("name": "root")",
               R"("translation": [10, 0, 0], "rotation": [0, 0, 0.7071, 0.7071], "scale": [2, 3, 1])"}}));
  EXPECT_LT(glm::distance(read.surface.Bounds().low, {7, 0, 0}), 1e-6);
  EXPECT_LT(glm::distance(read.surface.Bounds().high, {10, 2, 0}), 1e-6);
}

TEST(Gltf, ReadsMaterialExtensions) {
  const Reading read(Edited(
      {{R"("name": "paint")", R"("alphaMode": "BLEND", "alphaCutoff": 0.9, "emissiveFactor": [1, 0.5, 0],
      "extensions": {"KHR_materials_specular": {"specularFactor": 0.5}, "KHR_materials_emissive_strength": {"emissiveStrength": 6}})"},
       {R"({"index": 0})", R"({"index": 0, "extensions": {"KHR_texture_transform":
          {"offset": [0, 5], "rotation": 1.57079632679, "scale": [2, 1], "texCoord": 3}}})"},
       {"TEXCOORD_0", "TEXCOORD_3"}}));
  const Material& material = read.surface.materials.at(0);
  EXPECT_EQ(material.Cutoff(), 0.5F);
  EXPECT_EQ(material.specular, 0.25F);
  EXPECT_EQ(material.emissive * material.emissive_strength, glm::vec3(6, 3, 0));
  // (1, 0) is doubled, turned up the picture, and moved.
  EXPECT_LT(glm::distance(read.surface.parts[0].uvs[kBaseMap][1], {0, 3}), 1e-6);
}

TEST(Gltf, DrawsOnlyTheDefaultScene) {
  const Reading read(Edited({{R"("scene": 0, "scenes": [)", R"("scene": 1, "scenes": [{"nodes": [2]}, )"},
                             {R"("mesh": 0})", R"("mesh": 0}, {"mesh": 0, "translation": [9, 9, 9]})"}}));
  EXPECT_EQ(read.surface.Bounds().high, glm::dvec3(1, 1, 0));
}

TEST(Gltf, WarnsAndGoesOn) {
  const Reading no_uvs(Edited({{R"(, "TEXCOORD_0": 1)", ""}}));
  EXPECT_THAT(Places(no_uvs.problems), ElementsAre("warning no-uvs /meshes/0/primitives/0"));
  EXPECT_THAT(no_uvs.problems.list()[0].message, testing::HasSubstr("\"sign\""));
  EXPECT_EQ(no_uvs.surface.TriangleCount(), 2);

  const Reading lines(
      Edited({{R"("primitives": [)", R"("primitives": [{"attributes": {"POSITION": 0}, "mode": 1}, )"}}));
  EXPECT_THAT(Places(lines.problems), ElementsAre("warning not-triangles /meshes/0/primitives/0"));
  EXPECT_EQ(lines.surface.TriangleCount(), 2);
}

TEST(Gltf, NeverGuessesSilently) {
  for (const auto& [from, to, problem] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {R"("count": 6)", R"("count": 5)", "bad-accessor /meshes/0/primitives/0"},
           {R"("POSITION": 0)", R"("POSITION": 0, "_ID": 1, "COLOR0": 0)",
            "unknown-key /meshes/0/primitives/0/attributes/COLOR0"},
           {R"("name": "root")", R"("rotation": [0, 90, 0, 1])", "bad-value /nodes/0/rotation"},
           {R"("name": "root")", R"("scale": [2, 2, 2], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1])",
            "bad-value /nodes/0/scale"},
           {R"({"source": 0}])", R"({"source": 0, "sampler": 0}], "samplers": [{"wrapS": 5}])",
            "bad-value /samplers/0/wrapS"},
           {R"("name": "paint")", R"("extensions": {"KHR_material_unlit": {}})",
            "unknown-key /materials/0/extensions/KHR_material_unlit"},
           {R"("name": "paint")", R"("extensions": {"KHR_materials_specular": {"factor": 0}})",
            "unknown-key /materials/0/extensions/KHR_materials_specular/factor"}}) {
    EXPECT_THAT(Places(Reading(Edited({{from, to}})).problems), ElementsAre("warning " + problem));
  }
}

TEST(Gltf, PointsAtEachFault) {
  for (const auto& [from, to, problem] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {R"("2.0")", R"("1.0")", "not-gltf /asset/version"},
           {R"("scene": 0)", R"("extensionsRequired": ["VENDOR_magic"])",
            "unsupported-extension /extensionsRequired/0"},
           {R"("2.0")", R"("2.0", "minVersion": "2.5")", "not-gltf /asset/minVersion"},
           {R"("name": "root")", R"("matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1])",
            "bad-value /nodes/0/matrix"},
           {R"("scene": 0)", R"("scene": 1)", "bad-index /scene"},
           {R"("mesh": 0)", R"("mesh": -1)", "out-of-range /nodes/1/mesh"},
           {R"("mesh": 0)", R"("mesh": 0, "children": [0])", "bad-hierarchy /nodes/0"},
           {R"("children": [1])", R"("children": [1, 1])", "bad-hierarchy /nodes/0/children/1"},
           {R"("mesh": 0)", R"("mesh": 0, "scale": [1, 1])", "wrong-type /nodes/1/scale"},
           {R"("material": 0)", R"("material": 1)", "bad-index /meshes/0/primitives/0/material"},
           {R"("POSITION": 0)", R"("POSITION": 1)",
            "bad-accessor /meshes/0/primitives/0/attributes/POSITION"},
           {R"("count": 4, "type": "VEC3")", R"("count": 5, "type": "VEC3")", "out-of-bounds /accessors/0"},
           {R"("count": 4, "type": "VEC3")", R"("count": 3, "type": "VEC3")",
            "out-of-bounds /meshes/0/primitives/0/indices"},
           {R"("count": 4, "type": "VEC2")", R"("count": 3, "type": "VEC2")",
            "bad-accessor /meshes/0/primitives/0/attributes/TEXCOORD_0"},
           {R"("bufferView": 0, "componentType": 5126, "count": 4)",
            R"("componentType": 5126, "count": 1e12)", "too-large /accessors/0"},
           {"5121", "5126", "bad-accessor /accessors/2/componentType"},
           {R"("byteStride": 16)", R"("byteStride": 4)", "out-of-bounds /accessors/0"},
           {R"("byteOffset": 64)", R"("byteOffset": 65)", "out-of-bounds /bufferViews/1"},
           {R"("byteOffset": 64)", R"("byteOffset": 18446744073709551615)",
            "out-of-range /bufferViews/1/byteOffset"},
           {R"("byteLength": 70)", R"("byteLength": 71)", "out-of-bounds /buffers/0"},
           {R"("byteOffset": 64)", R"("extensions": {"EXT_meshopt_compression":
               {"buffer": 0, "byteLength": 70, "count": 6, "byteStride": 3, "mode": "TRIANGLES"}})",
            "bad-data /bufferViews/1/extensions/EXT_meshopt_compression"},
           {R"("indices": 2)", R"("extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}})",
            "bad-data /meshes/0/primitives/0/extensions/KHR_draco_mesh_compression"},
           {"quad.bin", "gone.bin", "missing-file /buffers/0/uri"},
           {"quad.bin", "data:application/octet-stream;base64,@@", "bad-data /buffers/0/uri"},
           {"paint.png", "quad.bin", "bad-picture /images/0"}}) {
    const Reading read(Edited({{from, to}}));
    EXPECT_THAT(Places(read.problems), Contains("error " + problem)) << to;
    EXPECT_FALSE(read.model);
  }
  EXPECT_THAT(Places(Reading(std::string(kQuad), QuadData(NAN)).problems),
              ElementsAre("error not-finite /meshes/0/primitives/0/attributes/POSITION"));
}

TEST(Gltf, ReportsEveryFaultAtOnce) {
  const Reading read(
      Edited({{"quad.bin", "gone.bin"}, {"paint.png", "gone.png"}, {R"("name": "root")", R"("scale": 2)"}}));
  EXPECT_EQ(read.problems.list().size(), 3);
}

TEST(Gltf, CountsInstancesAgainstTheLimitBeforeDrawingThem) {
  const Reading read(
      Edited({{R"("mesh": 0)",
               R"("mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 3}}})"},
              {R"("SCALAR"})", R"("SCALAR"}, {"componentType": 5126, "count": 2600000, "type": "VEC3"})"}}));
  EXPECT_THAT(Places(read.problems), ElementsAre("error too-large /nodes/1"));
}

TEST(Gltf, RefusesJointsThatTheSkinLacks) {
  // The first position's and UV's bytes serve as joints and weights: the second vertex weighs joint 128.
  const Reading read(
      Edited({{R"("mesh": 0)", R"("mesh": 0, "skin": 0)"},
              {R"("scene": 0)", R"("skins": [{"joints": [0]}])"},
              {R"("POSITION": 0)", R"("POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 3)"},
              {R"("SCALAR"})",
               R"("SCALAR"}, {"bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC4"})"}}));
  EXPECT_THAT(Places(read.problems), ElementsAre("error bad-index /nodes/1/skin"));
}

TEST(Gltf, RefusesEveryTruncation) {
  const std::string glb = AsGlb();
  for (size_t size = 0; size < glb.size(); ++size) {
    std::string cut = glb.substr(0, size);
    // Also with a header that owns up to the shorter length.
    if (size % 2 == 0 && size >= 12) cut.replace(8, 4, Bytes<uint32_t>({static_cast<uint32_t>(size)}));
    ASSERT_TRUE(Reading(cut).problems.has_errors()) << size;
  }
}

RC_GTEST_PROP(Gltf, AnyNumbersGiveAnErrorOrASoundModel, ()) {
  std::string text(kQuad);
  for (int edits = *rc::gen::inRange(1, 4); edits > 0; --edits) {
    const std::regex number(R"([ \[](\d+)[,\]}])");
    const std::vector<std::smatch> found{std::sregex_iterator(text.begin(), text.end(), number), {}};
    const std::smatch& match = found[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, found.size()))];
    text.replace(match.position(1), match.length(1),
                 *rc::gen::element<std::string>("0", "1", "2", "3", "5", "64", "-1", "5120", "5125",
                                                "4294967296", "null", "[]"));
  }
  const Reading read(text);
  RC_ASSERT(read.model.has_value() != read.problems.has_errors());
  for (const Part& part : read.surface.parts) {
    for (const uint32_t index : part.indices) RC_ASSERT(index < part.positions.size());
    RC_ASSERT(part.normals.size() == part.positions.size());
  }
}

TEST(Picture, SurvivesARoundTripWithStraightAlpha) {
  Image picture(3, 1);
  picture.cells = {{255, 255, 255, 128}, {200, 100, 50, 1}, {9, 8, 7, 0}};
  EXPECT_TRUE(Must(DecodePicture(Must(EncodePng(picture)))) == picture);
  EXPECT_EQ(Must(DecodePicture(Must(EncodePng(Gray16Image(1, 1, 0x8080))))).at(0, 0),
            (Rgba{128, 128, 128, 255}));
}

TEST(PictureCache, KeepsOnlyThePreviousModelsPictures) {
  PictureCache cache;
  const auto read_model = [&](uint8_t red) -> std::weak_ptr<const Image> {
    const auto picture = Must(cache.Decode(Must(EncodePng(Image(1, 1, {red, 0, 0, 255})))));
    cache.EndModel();
    return picture;
  };
  const std::weak_ptr<const Image> first = read_model(1);
  const std::weak_ptr<const Image> again = read_model(1);
  ASSERT_FALSE(first.expired());
  EXPECT_EQ(again.lock(), first.lock());
  EXPECT_EQ(read_model(2).lock()->at(0, 0).r, 2);
  EXPECT_TRUE(first.expired());
}

TEST(Picture, RefusesEveryTruncationThatLosesTexels) {
  Image picture(16, 16);
  for (size_t i = 0; i < picture.cells.size(); ++i) {
    picture.cells[i] = {static_cast<uint8_t>(i * i), 0, 0, 255};
  }
  const std::string png = Must(EncodePng(picture));
  for (size_t size = 0; size < png.size(); ++size) {
    // libpng prints each failure too.
    testing::internal::CaptureStderr();
    const absl::StatusOr<Image> decoded = DecodePicture(png.substr(0, size));
    testing::internal::GetCapturedStderr();
    ASSERT_TRUE(!decoded.ok() || *decoded == picture) << size;
  }
}

}  // namespace
}  // namespace kiln
