#include <fmt/core.h>

#include <numbers>

#include "formats/limits.h"
#include "tests/jobs/imported_models.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n";
const std::string kFace = "f 1/1 2/2 3/3\n";

class Obj : public ImportedModel {
 protected:
  bool Read(const std::string& text) { return Load("m.obj", text); }

  bool ReadPainted(const std::string& statements, const std::string& comment = "") {
    files["m.mtl"] = comment + "newmtl paint\n" + statements;
    return Read("mtllib m.mtl\n" + kCorners + "usemtl paint\n" + kFace);
  }
};

TEST_F(Obj, IsTheSameHoweverItIsTyped) {
  for (const char* text :
       {"v 0 0 0\rv 1 0 0\rv 1 1 0\rf 1 2 3", "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nf 1 2 3\r\n",
        "# C:\\art\\\n  v\t0 0 0 1\nv +1. 0 -0 # east\nv 1e0 \\\n 1 0\nf -3// -2/0/ -1\n",
        "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 1 1 0\n"}) {
    ASSERT_TRUE(Read(text)) << Message();
    EXPECT_THAT(Points(), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 0), IsAt(1, 1, 0))) << text;
  }
}

TEST_F(Obj, NamesTheLineOfAFault) {
  for (const auto& [line, words] :
       std::map<std::string, std::string>{{"v 0,5 1 1\n", "\"0,5\" is not a number"},
                                          {"v 1 2\n", "too few numbers"},
                                          {"f 1 2 9\n", "point 9 of 3"},
                                          {"f 1/4 2 3\n", "texture coordinate 4 of 3"},
                                          {"f 1 2 -4\n", "\"-4\" is not the number of a point"},
                                          {"surf 0 1 0 1 1 2 3\n", "free-form"}}) {
    EXPECT_FALSE(Read(fmt::format("{}{}{}", kCorners, line, kFace)));
    EXPECT_EQ(problems.list().at(0).place.where, "line 7");
    EXPECT_THAT(Message(), HasSubstr(words));
  }
}

TEST_F(Obj, RefusesAFaceWithTooManyCorners) {
  std::string face = "f";
  for (uint32_t i = 0; i <= limits::kFaceCorners; ++i) face += " 1";
  EXPECT_FALSE(Read(kCorners + face));
  EXPECT_THAT(Places(problems), ElementsAre("error too-large line 7"));
}

TEST_F(Obj, SmoothsAGroupThatHasNoNormals) {
  const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
  const auto first_normal = [&](const std::string& faces) {
    return Read(points + faces) ? PoseAtRest(model).parts[0].normals[0] : glm::vec3(NAN);
  };
  constexpr float kHalf = std::numbers::sqrt2 / 2;
  EXPECT_THAT(first_normal("s 1\nf 1 2 3\nf 1 4 2\n"), IsAt(0, kHalf, kHalf));
  EXPECT_THAT(first_normal("s 1\nf 1 2 3\ns 2\nf 1 4 2\n"), IsAt(0, 0, 1));
  EXPECT_THAT(first_normal("s off\nf 1 2 3\nf 1 4 2\n"), IsAt(0, 0, 1));
}

TEST_F(Obj, ReadsSrgbVertexColoursInThreeForms) {
  for (const char* points :
       {"v 0 0 0 0.502 0 1\nv 1 0 0\nv 1 1 0\n", "v 0 0 0 128 0 255\nv 1 0 0 0 0 0\nv 1 1 0 0 0 0\n",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\n#MRGB ff8000ffff000000\n#MRGB ffffffff\n"}) {
    ASSERT_TRUE(Read(std::string(points) + "f 1 2 3\n"));
    EXPECT_THAT(PoseAtRest(model).parts[0].colors.at(0), IsAt(0.216, 0, 1)) << points;
    EXPECT_EQ(material().metallic, 0);
    EXPECT_THAT(material().base_color, IsAt(1, 1, 1));
  }
}

TEST_F(Obj, ABlackPartIsBlackUnlessNothingIsPainted) {
  const std::string black = "o black\nv 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 1 1 0 0 0 0\nf 1 2 3\n";
  ASSERT_TRUE(Read(black + "o red\nv 0 1 0 1 0 0\nf 1 3 4\n"));
  EXPECT_THAT(model.meshes.at(0).primitives.at(0).colors.at(0), IsAt(0, 0, 0));
  ASSERT_TRUE(Read(black));
  EXPECT_THAT(model.meshes.at(0).primitives.at(0).colors, IsEmpty());
}

TEST_F(Obj, APointTooLargeForANumberIsAnError) {
  EXPECT_TRUE(Read("v 1e-999 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n"));
  EXPECT_FALSE(Read("v 1e999 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n"));
  EXPECT_THAT(Places(problems), ElementsAre("error not-finite line 4"));
}

TEST_F(Obj, DrawsNoLaterLevelOrHullAndListsOnlyWhatIsDrawn) {
  files["m.mtl"] = "newmtl near\nKd 1 0 0\nnewmtl far\nmap_Kd far.png\n";
  const std::string text = "mtllib m.mtl\n" + kCorners + "o oak_LOD0\ng trunk\nusemtl near\n" + kFace +
                           "o oak_card_LOD1\nusemtl far\n" + kFace + "o UCX_oak\n" + kFace;
  ASSERT_TRUE(Read(text)) << Message();
  EXPECT_EQ(PoseAtRest(model).TriangleCount(), 1);
  const ModelOutline outline =
      OutlineModel(text, "m.obj", [&](const std::string& name) { return files[name]; });
  EXPECT_THAT(outline.references, ElementsAre("m.mtl"));
  EXPECT_THAT(outline.node_names, ElementsAre("UCX_oak", "oak_LOD0", "oak_card_LOD1", "trunk"));
}

TEST_F(Obj, ReadsAMaterialsFactors) {
  ASSERT_TRUE(ReadPainted("Kd 0.25\nKe 5 1 0\nPr 0.3\nNs 1000\nPm 0.5\nd 0.1\nTr 0.5\n"));
  EXPECT_THAT(material().base_color, IsNearPoint(glm::vec4(0.25, 0.25, 0.25, 0.1)));
  EXPECT_THAT(material().emissive * material().emissive_strength, IsAt(5, 1, 0));
  EXPECT_FLOAT_EQ(material().roughness, 0.3);
  EXPECT_EQ(material().metallic, 0.5);
  EXPECT_TRUE(material().blends);
  ASSERT_TRUE(ReadPainted("Ka 0.75 0.75 0.75\nillum 3\n", "# Blender 3.4.1 MTL File\n"));
  EXPECT_EQ(material().metallic, 0.75);
  ASSERT_TRUE(ReadPainted("Ks 0.25 0.25 0.25\nPr 0\nTf 1 1 1\nKd 255 128 0\n", "# Blender 3.4.1 MTL File\n"));
  EXPECT_EQ(material().specular, 0.25);
  EXPECT_EQ(material().transmission, 1);
  EXPECT_THAT(material().base_color, IsAt(1, 0.216, 0));
  EXPECT_FALSE(ReadPainted("Kd 0,5 0,5 0,5\n"));
  EXPECT_EQ(problems.list().at(0).place.file, "m.mtl");
}

TEST_F(Obj, FacesWithNoMaterialHaveGltfsDefaultUnlessThereIsOnlyOneToMean) {
  files["m.mtl"] = "newmtl paint\nKd 0 1 0\n";
  ASSERT_TRUE(Read("mtllib m.mtl\n" + kCorners + kFace + "usemtl paint\n" + kFace));
  EXPECT_THAT(material().base_color, IsAt(1, 1, 1));
  EXPECT_EQ(material().metallic, 1);
  ASSERT_TRUE(Read("mtllib m.mtl\n" + kCorners + kFace));
  EXPECT_THAT(material().base_color, IsAt(0, 1, 0));
}

TEST_F(Obj, PlacesAPictureAndItsMask) {
  files = {{"two words.png", PngOf({1, 2, 3, 255})}, {"mask.png", PngOf({77, 77, 77, 255})}};
  const std::string options = " -blendu off -s 4 2 -o 0.5 0.25 0 -clamp on ";
  ASSERT_TRUE(ReadPainted("map_Kd" + options + "two words.png\nmap_d" + options + "mask.png\n")) << Message();
  EXPECT_THAT(PoseAtRest(model).parts[0].uvs[kBaseMap][2], IsAt(4.5, -1.25));
  EXPECT_EQ(material().maps[kBaseMap].sampling.wrap_u, Wrap::kClamp);
  EXPECT_EQ(material().maps[kBaseMap].image->at(1, 1), (Rgba{1, 2, 3, 77}));
}

TEST_F(Obj, AMaskThatIsNearlyBlackCutsAndAGreyOneBlends) {
  files = {{"dark.png", PngOf({16, 16, 16, 255})}, {"grey.png", PngOf({77, 77, 77, 255})}};
  ASSERT_TRUE(ReadPainted("map_Tr dark.png\n"));
  EXPECT_EQ(material().alpha_cutoff, 0.5F);
  EXPECT_FALSE(material().blends);
  ASSERT_TRUE(ReadPainted("map_d grey.png\n"));
  EXPECT_TRUE(material().blends);
  EXPECT_FALSE(ReadPainted("map_Kd -mm 0 0.3 grey.png\n"));
}

TEST_F(Obj, AnAdjustedPictureIsAnErrorEvenAfterAPlainUseOfIt) {
  files = {{"a.png", PngOf({1, 2, 3, 255})},
           {"m.mtl", "newmtl plain\nmap_Kd a.png\nnewmtl dim\nmap_Kd -mm 0 0.3 a.png\n"}};
  EXPECT_FALSE(Read("mtllib m.mtl\n" + kCorners + "usemtl plain\n" + kFace + "usemtl dim\n" + kFace));
  EXPECT_THAT(Places(problems), ElementsAre("error unsupported-feature line 3"));
}

TEST_F(Obj, VertexColoursShowWhenThePictureIsSkipped) {
  files["m.mtl"] = "newmtl paint\nmap_Kd gone.png\n";
  parts.skip_missing = true;
  ASSERT_TRUE(Read("mtllib m.mtl\n" + kCorners + "#MRGB ffff0000ffff0000ffff0000\nusemtl paint\n" + kFace));
  EXPECT_THAT(PoseAtRest(model).parts[0].colors.at(0), IsAt(1, 0, 0));
}

TEST_F(Obj, AnInsideOutShellIsAnOutlineOnlyAroundABody) {
  files["m.mtl"] = "newmtl body\nnewmtl hull\n";
  const auto culls_hull_at = [&](int x) {
    const std::string body =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl body\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    const std::string hull = fmt::format("v {0} -1 -1\nv 9 -1 -1\nv {0} 9 -1\nv {0} -1 9\nusemtl hull\n", x);
    EXPECT_TRUE(Read("mtllib m.mtl\n" + body + hull + "f 5 6 7\nf 5 8 6\nf 5 7 8\nf 6 8 7\n"));
    return PoseAtRest(model).materials.back().culls_back_faces;
  };
  EXPECT_TRUE(culls_hull_at(-1));
  EXPECT_FALSE(culls_hull_at(5));
}

TEST_F(Obj, AMissingLibraryOrMaterialIsAnErrorOnlyIfAFaceNeedsIt) {
  EXPECT_TRUE(Read("mtllib gone.mtl\n" + kCorners + "usemtl (null)\n" + kFace));
  EXPECT_THAT(problems.list(), IsEmpty());
  EXPECT_FALSE(Read("mtllib gone.mtl\n" + kCorners + "usemtl paint\n" + kFace));
  EXPECT_THAT(Places(problems), ElementsAre("error missing-file "));
  EXPECT_FALSE(Read(kCorners + "usemtl paint\n" + kFace));
  EXPECT_THAT(Message(), HasSubstr("has no mtllib"));
  files["a b.mtl"] = "newmtl other\n";
  files["c.mtl"] = "newmtl paint\nKd 0 1 0\n";
  EXPECT_FALSE(Read("mtllib a b.mtl\n" + kCorners + "usemtl paint\n" + kFace));
  EXPECT_THAT(Places(problems), ElementsAre("error unknown-material line 9"));
  ASSERT_TRUE(Read("mtllib a b.mtl c.mtl\n" + kCorners + "usemtl paint\n" + kFace));
  EXPECT_THAT(material().base_color, IsAt(0, 1, 0));
}

}  // namespace
}  // namespace kiln
