// The FBX reader's syntax, nodes, meshes and materials.
#include <absl/strings/escaping.h>

#include "tests/jobs/fbx_files.h"
#include "tests/jobs/imported_models.h"

namespace kiln::fbx {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kBlender = "Creator: \"Blender (stable FBX IO) - 4.2.0\"\n";

class Fbx : public ImportedModel {
 protected:
  bool Read() { return Load("m.fbx", file.Text()); }

  // Where a node with those properties puts its quad's corner (1, 1, 0).
  glm::vec3 CornerWith(const std::string& properties) {
    file = {};
    file.Quad(file.Node("quad", properties));
    return Read() ? Points()[2] : glm::vec3(NAN);
  }

  // Returns the id of the material of a new quad.
  int Paint(const std::string& properties, const std::string& layers = "") {
    const int node = file.Node("quad");
    file.Quad(node, layers);
    return file.Material(node, properties);
  }

  std::vector<std::string> DrawnNodes() const {
    std::vector<std::string> names;
    for (const Node& node : model.nodes) {
      if (node.mesh != kNone) names.push_back(node.name);
    }
    return names;
  }

  File file;
};

TEST_F(Fbx, IsTheSameInTextAndInEveryBinaryForm) {
  const int node = file.Node("arm:left", Prop("Lcl Translation", "1, 2.5, -3"));
  file.Quad(node);
  file.Animate(node, "Lcl Translation", "X", {{0, 1}, {1, 1}, kUserCubic, {4, -4, 0, 0}});
  const std::string text = file.Text();
  for (const std::string& form :
       {text, "\xEF\xBB\xBF" + text, BinaryWriter(text, 7400, false).bytes,
        BinaryWriter(text, 7700, false).bytes, BinaryWriter(text, 7500, true).bytes}) {
    ASSERT_TRUE(Load("m.fbx", form)) << Message();
    EXPECT_THAT(DrawnNodes(), ElementsAre("arm:left"));
    EXPECT_THAT(Points()[2], IsAt(2, 3.5, -3));
    // 1 + 4t - 4t² has those slopes.
    EXPECT_THAT(Flatten(model, Player(model, model.clips.at(0), false).At(0.5)).parts[0].positions[0],
                IsAt(2, 2.5, -3));
  }
}

TEST_F(Fbx, ThatIsCutAnywhereIsRefused) {
  Paint(Prop("DiffuseColor", "1,0,0"));
  for (const std::string& whole : {file.Text(), BinaryWriter(file.Text(), 7400, false).bytes}) {
    for (size_t size = 1; size + 1 < whole.size(); size += 3) {
      EXPECT_FALSE(Load("m.fbx", whole.substr(0, size))) << size;
      EXPECT_EQ(problems.list().at(0).code, "bad-model");
    }
  }
}

TEST_F(Fbx, ThatIsZeroedAtAnObjectIsRefused) {
  Paint("");
  std::string bytes = BinaryWriter(file.Text(), 7400, false).bytes;
  // A record's header has 13 bytes before its name.
  bytes.replace(bytes.find("Material") - 13, 21, 21, '\0');
  EXPECT_FALSE(Load("m.fbx", bytes));
  EXPECT_THAT(Message(), HasSubstr("part of it is zeroed"));
}

TEST_F(Fbx, NamesTheLineOfItsDamage) {
  EXPECT_FALSE(Load("m.fbx", "FBXHeaderExtension: {\n  FBXVersion: 7400\n  oops\n}\n"));
  EXPECT_THAT(Places(problems), ElementsAre("error bad-model line 3"));
  file.Add("Geometry", "", "Mesh", Array("Vertices", {0, 0, 0}) + Array("PolygonVertexIndex", {0, 1, -3}),
           file.Node("a"));
  EXPECT_FALSE(Read());
  EXPECT_THAT(Message(), HasSubstr("a face uses point 1 of 1"));
}

TEST_F(Fbx, OfVersion6IsRefusedAsOld) {
  EXPECT_FALSE(Load("m.fbx", "FBXHeaderExtension: {\nFBXVersion: 6100\n}\nConnections: {\n}\n"));
  EXPECT_THAT(Message(), HasSubstr("FBX 6.1 is an old format version"));
}

TEST_F(Fbx, HasLimits) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "A: {";
  EXPECT_FALSE(Load("m.fbx", deep));
  EXPECT_THAT(Places(problems), ElementsAre("error too-large line 1"));
  file.Add("Geometry", "", "Mesh", "Vertices: *4000000000 {\na: 0\n}\n", file.Node("a"));
  EXPECT_FALSE(Read());
  EXPECT_THAT(Places(problems), ElementsAre("error too-large "));
}

TEST_F(Fbx, NodesInACircleAreAnError) {
  const int first = file.Node("first");
  file.Connect(first, file.Node("second", "", first));
  EXPECT_FALSE(Read());
  EXPECT_THAT(Message(), HasSubstr("go round in a circle"));
}

TEST_F(Fbx, TurnsAndScalesAboutPivots) {
  const std::string turn = Prop("Lcl Rotation", "0,0,90");
  EXPECT_THAT(CornerWith(turn), IsAt(-1, 1, 0));
  EXPECT_THAT(CornerWith(turn + Prop("RotationPivot", "1,0,0")), IsAt(0, 0, 0));
  EXPECT_THAT(CornerWith(turn + Prop("RotationOffset", "5,0,0")), IsAt(4, 1, 0));
  EXPECT_THAT(CornerWith(Prop("Lcl Scaling", "3,3,3") + Prop("ScalingPivot", "1,0,0")), IsAt(1, 3, 0));
  EXPECT_THAT(CornerWith(turn + Prop("ScalingOffset", "1,0,0")), IsAt(-1, 2, 0));
}

TEST_F(Fbx, TurnsInEveryOrder) {
  // Quarter turns take (x, y, z) to (x, -z, y) about x, to (z, y, -x) about y, and to (-y, x, z) about z.
  for (int order = 0; order < 6; ++order) {
    glm::vec3 point(1, 1, 0);
    for (const char axis : std::string_view(std::array{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}[order])) {
      const auto [x, y, z] = std::array{point.x, point.y, point.z};
      point = axis == 'x' ? glm::vec3(x, -z, y) : axis == 'y' ? glm::vec3(z, y, -x) : glm::vec3(-y, x, z);
    }
    EXPECT_THAT(CornerWith(Prop("Lcl Rotation", "90,90,90") + Prop("RotationOrder", std::to_string(order))),
                IsNearPoint(point));
  }
}

TEST_F(Fbx, HasPreAndPostRotationOnlyWhenTheyAreActive) {
  const std::string turns = Prop("PreRotation", "90,0,0") + Prop("PostRotation", "0,0,90");
  // The post-rotation is undone first, which gives (1, -1, 0).
  EXPECT_THAT(CornerWith(turns + Prop("RotationActive", "1")), IsAt(1, 0, -1));
  EXPECT_THAT(CornerWith(turns + Prop("RotationActive", "0")), IsAt(1, 1, 0));
}

TEST_F(Fbx, InheritsScaleInThreeWays) {
  // The child's quad is turned to put its corner at (-1, 1), and its origin is stretched from x = 1 to 3.
  const std::vector<glm::vec3> corners = {{2, 3, 0}, {0, 1, 0}, {2, 1, 0}};
  for (int mode = 0; mode < 3; ++mode) {
    file = {};
    file.Quad(file.Node("child",
                        Prop("Lcl Translation", "1,0,0") + Prop("Lcl Rotation", "0,0,90") +
                            Prop("InheritType", std::to_string(mode)),
                        file.Node("parent", Prop("Lcl Scaling", "3,1,1"))));
    ASSERT_TRUE(Read());
    EXPECT_THAT(Points()[2], IsNearPoint(corners[mode])) << mode;
  }
}

TEST_F(Fbx, GeometricTransformsDoNotReachChildren) {
  const int parent =
      file.Node("parent", Prop("GeometricTranslation", "0,0,7") + Prop("GeometricScaling", "2,2,2"));
  file.Connect(file.Quad(parent), file.Node("child", "", parent));
  ASSERT_TRUE(Read());
  EXPECT_EQ(model.meshes.size(), 1);
  EXPECT_THAT(Points(), testing::AllOf(Contains(IsAt(2, 2, 7)), Contains(IsAt(1, 1, 0))));
}

TEST_F(Fbx, IsConvertedToMetresWithYUp) {
  file.settings = Prop("UnitScaleFactor", "2.54") + Prop("UpAxis", "2") + Prop("FrontAxis", "1") +
                  Prop("FrontAxisSign", "-1");
  file.Quad(file.Node("quad", Prop("Lcl Translation", "100,200,300")));
  ASSERT_TRUE(Read());
  EXPECT_THAT(Points()[0], IsAt(2.54, 7.62, -5.08));
}

TEST_F(Fbx, DrawsNoHiddenNodeLaterLevelOrHull) {
  const int hidden = file.Node("hidden", Prop("Visibility", "0"));
  const int levels = file.Add("Model", "levels", "LodGroup", "");
  const int layer = file.Add("CollectionExclusive", "layer", "DisplayLayer", Props(Prop("Show", "0")));
  const int in_layer = file.Node("in layer");
  file.Connect(in_layer, layer);
  for (const int node :
       {hidden, in_layer, file.Node("below", "", hidden), file.Node("shown", Prop("Show", "0")),
        file.Node("on its own", Prop("Visibility Inheritance", "0"), hidden), file.Node("near", "", levels),
        file.Node("far", "", levels), file.Node("oak_LOD2"), file.Node("Ski_Lodge"),
        file.Node("Ski_Lodge_LOD1"), file.Node("oak_LOD1"), file.Node("UCX_oak_00"), file.Node("set:UBX_oak"),
        file.Node("oak-colonly")}) {
    file.Quad(node);
    file.Texture(file.Material(node, ""), "DiffuseColor", fmt::format("{}.png", node));
  }
  parts.skip_missing = true;
  ASSERT_TRUE(Read());
  EXPECT_THAT(DrawnNodes(), testing::UnorderedElementsAre("on its own", "near", "oak_LOD1", "Ski_Lodge"));
  EXPECT_EQ(PoseAtRest(model).TriangleCount(), 8);
  EXPECT_EQ(problems.list().size(), 4);
  EXPECT_EQ(OutlineModel(file.Text(), "m.fbx", nullptr).pictures.size(), 4);
}

TEST_F(Fbx, ThatDrawsNothingSaysWhy) {
  file.Quad(file.Node("UCX_crate"));
  EXPECT_FALSE(Read());
  EXPECT_THAT(Message(), HasSubstr("collision hulls (UCX_crate)"));
}

TEST_F(Fbx, NurbsSurfacesAreAnErrorButRigControlsAreNot) {
  file.Quad(file.Node("quad"));
  file.Add("Geometry", "", "NurbsCurve", "", file.Node("control"));
  EXPECT_TRUE(Read());
  EXPECT_THAT(problems.list(), IsEmpty());
  file.Add("Geometry", "", "NurbsSurface", "", file.Node("dome"));
  EXPECT_FALSE(Read());
  EXPECT_THAT(Message(), HasSubstr("\"dome\" is a NurbsSurface"));
}

TEST_F(Fbx, GivesEachFaceItsMaterialAndLeavesOutHoles) {
  const int node = file.Node("strip");
  file.Add("Geometry", "", "Mesh",
           Array("Vertices", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0}) +
               Array("PolygonVertexIndex", {0, 1, -3, 1, 3, -3, 2, 3, -5}) +
               Layer("Material", "ByPolygon", Array("Materials", {2, 0, 1})) +
               Layer("Hole", "ByPolygon", Array("Hole", {0, 1, 0})),
           node);
  // The first fills two slots.
  file.Connect(file.Material(node, Prop("DiffuseColor", "1,0,0")), node);
  file.Material(node, Prop("DiffuseColor", "0,1,0") + Prop("DiffuseFactor", "0.5"));
  ASSERT_TRUE(Read());
  const Surface surface = PoseAtRest(model);
  ASSERT_EQ(surface.parts.size(), 2);
  EXPECT_THAT(surface.parts[0].positions, ElementsAre(IsAt(0, 1, 0), IsAt(1, 1, 0), IsAt(0, 2, 0)));
  EXPECT_THAT(surface.materials[0].base_color, IsAt(1, 0, 0));
  EXPECT_THAT(surface.materials[1].base_color, IsAt(0, 0.5, 0));
}

TEST_F(Fbx, VertexColoursAreSrgbButFromMaya) {
  Paint(Prop("DiffuseColor", "0.8,0.8,0.8"),
        Layer("Color", "ByVertice",
              Array("Colors", {1, 1, 1, 1, 0.5, 0, 1, 0}) + Array("ColorIndex", {0, 1, 0, -1})));
  ASSERT_TRUE(Read());
  EXPECT_THAT(PoseAtRest(model).parts[0].colors[1], IsNearPoint(glm::vec4(0.214, 0, 1, 1)));
  EXPECT_THAT(material().base_color, IsAt(1, 1, 1));
  file.header = "SceneInfo: {\n" + Props(Prop("Original|ApplicationName", "\"Maya\"")) + "}\n";
  ASSERT_TRUE(Read());
  EXPECT_THAT(PoseAtRest(model).parts[0].colors[1], IsAt(0.5, 0, 1));
}

TEST_F(Fbx, KeepsEmissionOpacityAndBlendersMetal) {
  Paint(Prop("EmissiveColor", "1,0.2,0") + Prop("EmissiveFactor", "5") + Prop("ReflectionFactor", "0.75") +
        Prop("ShininessExponent", "25") + Prop("TransparencyFactor", "0.5") +
        Prop("TransparentColor", "0.5,0.5,0.5"));
  ASSERT_TRUE(Read());
  EXPECT_THAT(material().emissive, IsAt(1, 0.2, 0));
  EXPECT_EQ(material().emissive_strength, 5);
  EXPECT_EQ(material().roughness, 0.5);
  EXPECT_EQ(material().metallic, 0);
  EXPECT_TRUE(material().blends);
  EXPECT_EQ(material().base_color.a, 0.75);
  file.header = kBlender;
  ASSERT_TRUE(Read());
  EXPECT_EQ(material().metallic, 0.75);
  EXPECT_EQ(material().base_color.a, 0.5);
  file.header = "Creator: \"Blender (stable FBX IO) - 2.78 (sub 0) - 3.7.7\"\n";
  ASSERT_TRUE(Read());
  EXPECT_EQ(material().metallic, 0);
}

TEST_F(Fbx, ReadsPhysicalMaterialsAndPacksTheirPictures) {
  files = {{"metal.png", PngOf({200, 200, 200, 255})}, {"gloss.png", PngOf({55, 55, 55, 255})}};
  const int paint =
      Paint(Prop("DiffuseColor", "1,1,1") + Prop("3dsMax|Parameters|base_color", "0.2,0.4,0.6,1") +
            Prop("3dsMax|Parameters|base_weight", "0.5") + Prop("3dsMax|Parameters|roughness_inv", "1") +
            Prop("3dsMax|Parameters|base_color_map_on", "0"));
  file.Texture(paint, "3dsMax|Parameters|base_color_map", "switched off.png");
  file.Texture(paint, "3dsMax|Parameters|metalness_map", "metal.png");
  file.Texture(paint, "3dsMax|Parameters|roughness_map", "gloss.png");
  ASSERT_TRUE(Read()) << Message();
  EXPECT_THAT(material().base_color, IsAt(0.1, 0.2, 0.3));
  EXPECT_EQ(material().maps[kMetalRoughMap].image->at(0, 0), (Rgba{255, 200, 200, 255}));
  EXPECT_EQ(material().metallic * material().roughness, 1);
}

TEST_F(Fbx, PlacesAPicture) {
  files["a.png"] = PngOf({1, 2, 3, 255});
  const auto corner_with = [&](const std::string& header, const std::string& placement) {
    file = {};
    file.header = header;
    file.Texture(Paint("", Layer("UV", "AllSame", "Name: \"second\"\n" + Array("UV", {0.25, 0}))),
                 "DiffuseColor", "a.png", placement);
    return Read() ? PoseAtRest(model).parts[0].uvs[kBaseMap][2] : glm::vec2(NAN);
  };
  // These are for the corner at (1, 1), and have v running down.
  EXPECT_THAT(corner_with("", Prop("Scaling", "4,2,1") + Prop("Translation", "0.5,0.25,0")),
              IsAt(4.5, -1.25));
  EXPECT_THAT(corner_with("", Prop("Rotation", "0,0,90")), IsAt(-1, 0));
  EXPECT_THAT(corner_with("", Prop("UVSet", "\"second\"")), IsAt(0.25, 1));
  EXPECT_THAT(corner_with(kBlender, Prop("Scaling", "0.25,0.5,1") + Prop("Rotation", "0,0,-1.570796")),
              IsAt(-2, -3));
}

TEST_F(Fbx, FindsAPictureThatIsEmbeddedForAnotherTexture) {
  const std::string png = PngOf({9, 8, 7, 255});
  file.Add("Video", "", "Clip",
           fmt::format("Filename: \"C:\\a.png\"\nContent: ,\n\"{}\",\n\"{}\"\n",
                       absl::Base64Escape(png.substr(0, 10)), absl::Base64Escape(png.substr(10))));
  file.Add("Texture", "", "", "FileName: \"C:\\a.png\"\n", Paint(""), "DiffuseColor");
  ASSERT_TRUE(Read()) << Message();
  EXPECT_EQ(material().maps[kBaseMap].image->at(0, 0), (Rgba{9, 8, 7, 255}));
  EXPECT_THAT(OutlineModel(file.Text(), "m.fbx", nullptr).references, IsEmpty());
}

TEST_F(Fbx, AMissingPictureIsAnErrorUnlessSkipped) {
  file.Texture(Paint(Prop("DiffuseColor", "1,0,0")), "DiffuseColor", "maps\\gone.png");
  EXPECT_FALSE(Read());
  EXPECT_THAT(Message(),
              testing::AllOf(HasSubstr("gone.png\" of the material \"paint\""), HasSubstr("--skip-missing")));
  parts.skip_missing = true;
  ASSERT_TRUE(Read());
  EXPECT_EQ(problems.list().at(0).severity, Severity::kWarning);
  EXPECT_THAT(material().base_color, IsAt(1, 0, 0));
}

TEST_F(Fbx, OneLayerOfColourIsReadButABlendOfTwoIsAnError) {
  files["a.png"] = PngOf({1, 2, 3, 255});
  const int layers = file.Add("LayeredTexture", "mix", "", "", Paint(""), "DiffuseColor");
  file.Texture(layers, "", "a.png");
  ASSERT_TRUE(Read());
  EXPECT_NE(material().maps[kBaseMap].image, nullptr);
  file.Texture(layers, "", "a.png");
  EXPECT_FALSE(Read());
  EXPECT_THAT(Message(), HasSubstr("is a blend of 2 layers"));
}

}  // namespace
}  // namespace kiln::fbx
