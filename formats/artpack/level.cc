#include "formats/artpack/level.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/artpack/manifest.h"
#include "formats/document/json.h"
#include "formats/model/reader.h"
#include "render/geometry/pose.h"

namespace kiln::art {
namespace {

constexpr int kDeepestNode = 64;

void Unsupported(const JsonNode& node, const std::string& what, const std::string& remedy) {
  node.Error("unsupported-model", fmt::format("the game does not read {}; {}", what, remedy));
}

// Finds the features that the client lacks, in the parts of a glTF that it would draw.
class Inspector {
 public:
  Inspector(const PackSource& source, const Level& level, JsonNode root, Problems& problems)
      : source_(source), level_(level), root_(std::move(root)), problems_(problems) {}

  LevelFacts Run() {
    facts_.files = {level_.file.path};
    facts_.lists_all_files = true;
    for (const JsonNode& extension : root_["extensionsRequired"].Elements()) {
      Unsupported(extension, "a model that requires " + Printable(extension.Text(), 100),
                  "export it without that");
    }
    for (const JsonNode& buffer : root_["buffers"].Elements()) {
      const NamedFile file = FileOf(buffer);
      if (!file.path.empty()) facts_.files.push_back(file.path);
      if (!file.path.empty()) source_.Holds(file, problems_);
    }
    level_.is_skin ? InspectSkin() : WalkScene();
    return facts_;
  }

  // Returns the accessors that the client always reads, but Kiln's reader skips when it loads no pictures.
  std::vector<int> PictureAccessors() const { return {picture_accessors_.begin(), picture_accessors_.end()}; }

 private:
  // Returns the element of the root's `array` that `reference` indexes, or an absent node.
  JsonNode Follow(const JsonNode& reference, const char* array) const {
    return root_[array].At(reference.IndexInto(root_[array]).value_or(-1));
  }

  // Returns the file that a buffer or an image names.
  NamedFile FileOf(const JsonNode& holder) const {
    const JsonNode uri = holder["uri"];
    if (!uri || uri.Text().starts_with("data:")) {
      Unsupported(uri ? uri : holder, "embedded data",
                  "export it as .gltf with separate .bin and .png files");
      return {};
    }
    const std::optional<std::string> path = FollowUri(level_.file.path, uri.Text());
    if (!path)
      uri.Error("outside-pack", fmt::format("\"{}\" is not within the pack; copy the file in, and name it "
                                            "from the model",
                                            Printable(uri.Text(), 300)));
    return {path.value_or(""), uri.place()};
  }

  // Visits the last node first, as the client does.
  void WalkScene() {
    if (!root_["scenes"]) Unsupported(root_, "nodes that are in no scene", "export it with one");
    const JsonNode scene = root_["scenes"].At(root_["scene"].IndexInto(root_["scenes"]).value_or(0));
    std::vector<std::pair<JsonNode, int>> pending;
    for (const JsonNode& top : scene["nodes"].Elements()) pending.emplace_back(Follow(top, "nodes"), 0);
    std::set<std::string> seen;
    while (!pending.empty()) {
      const auto [node, depth] = pending.back();
      pending.pop_back();
      if (!node || !seen.insert(node.place().where).second) continue;
      if (depth == kDeepestNode + 1)
        Unsupported(node, fmt::format("nodes more than {} deep", kDeepestNode), "flatten them");
      for (const JsonNode& child : node["children"].Elements())
        pending.emplace_back(Follow(child, "nodes"), depth + 1);
      const JsonNode mesh = Follow(node["mesh"], "meshes");
      if (!seen.insert(mesh.place().where).second) continue;
      for (const JsonNode& primitive : mesh["primitives"].Elements()) InspectPrimitive(primitive);
    }
  }

  void InspectSkin() {
    std::vector<JsonNode> bodies = root_["nodes"].Elements();
    std::erase_if(bodies, [](const JsonNode& node) { return !node["mesh"]; });
    const auto body =
        std::ranges::find_if(bodies, [](const JsonNode& node) { return static_cast<bool>(node["skin"]); });
    if (body == bodies.end())
      return Unsupported(root_, "a skin with no skinned mesh", "export it with its armature");
    for (const JsonNode& other : bodies) {
      if (&other == &*body) continue;
      other.Warning("ignored-mesh", "the game draws only a skin's first skinned mesh; join this one to it");
    }
    InspectAccessor(Follow((*body)["skin"], "skins")["inverseBindMatrices"], /*holds_matrices=*/true);
    for (const JsonNode& primitive : Follow((*body)["mesh"], "meshes")["primitives"].Elements()) {
      InspectPrimitive(primitive);
      const JsonNode attributes = primitive["attributes"];
      if (!attributes["JOINTS_0"] || !attributes["WEIGHTS_0"])
        Unsupported(attributes, "part of a skin with no joints or weights", "bind it to the armature");
      for (const char* name : {"JOINTS_0", "WEIGHTS_0"}) InspectAccessor(attributes[name]);
    }
    InspectAnimations();
  }

  void InspectAnimations() const {
    std::map<std::string, Place> unmatched = level_.clips;
    int number = 0;
    for (const JsonNode& animation : root_["animations"].Elements()) {
      unmatched.erase(std::string(animation["name"].Text(fmt::format("animation {}", number++))));
      for (const JsonNode& channel : animation["channels"].Elements()) {
        // The client plays no morph targets.
        if (channel["target"]["path"].Text() == "weights") continue;
        const JsonNode samplers = animation["samplers"];
        const JsonNode sampler = samplers.At(channel["sampler"].IndexInto(samplers).value_or(-1));
        for (const char* name : {"input", "output"}) InspectAccessor(sampler[name]);
      }
    }
    for (const auto& [name, place] : unmatched) {
      problems_.Warning(
          "unknown-clip", place,
          fmt::format(R"("{}" has no animation "{}", so the game plays another; correct the name)",
                      Printable(level_.file.path, 300), Printable(name, 100)));
    }
  }

  void InspectPrimitive(const JsonNode& primitive) {
    const JsonNode attributes = primitive["attributes"];
    const bool is_triangles = primitive["mode"].Number(4) == 4;
    if (!is_triangles)
      Unsupported(primitive["mode"], "points, lines, strips or fans", "export plain triangles");
    if (!attributes["POSITION"]) Unsupported(attributes, "a primitive with no positions", "remove it");
    for (const char* name : {"POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0", "TANGENT"})
      InspectAccessor(attributes[name]);
    for (const char* name : {"TEXCOORD_0", "TANGENT"}) {
      if (const auto index = attributes[name].IndexInto(root_["accessors"]))
        picture_accessors_.insert(*index);
    }
    InspectAccessor(primitive["indices"]);
    const JsonNode corners = primitive["indices"] ? primitive["indices"] : attributes["POSITION"];
    if (is_triangles && Follow(corners, "accessors")["count"].Integer(0, INT32_MAX).value_or(0) % 3 != 0) {
      corners.Error("bad-accessor", "its count does not make whole triangles; export the model again");
    }
    const JsonNode uvs = Follow(attributes["TEXCOORD_0"], "accessors");
    if (uvs && (uvs["type"].Text() != "VEC2" ||
                uvs["count"].Number(0) != Follow(attributes["POSITION"], "accessors")["count"].Number(0))) {
      attributes["TEXCOORD_0"].Error("bad-accessor",
                                     "it is not a VEC2 for each position; export the model again");
    }
    InspectMaterial(Follow(primitive["material"], "materials"));
  }

  void InspectAccessor(const JsonNode& reference, bool holds_matrices = false) const {
    const JsonNode accessor = Follow(reference, "accessors");
    if (!accessor) return;
    if (accessor["sparse"]) Unsupported(accessor["sparse"], "sparse accessors", "export it without them");
    if (!accessor["bufferView"])
      Unsupported(accessor, "an accessor with no buffer view", "export it uncompressed");
    if (!holds_matrices && accessor["type"].Text().starts_with("MAT"))
      Unsupported(accessor["type"], "matrices here", "export it again");
  }

  void InspectMaterial(const JsonNode& material) {
    const JsonNode pbr = material["pbrMetallicRoughness"];
    const std::string_view mode = material["alphaMode"].Text();
    if (mode == "BLEND")
      material["alphaMode"].Warning("drawn-opaque", "the game draws BLEND as opaque; use MASK to cut it out");
    Recipe color{.is_color = true};
    if (mode == "MASK") color.cutoff = material["alphaCutoff"].Number(0.5);
    UsePicture(pbr["baseColorTexture"], {color});
    UsePicture(material["normalTexture"], {.is_normal = true});
    UsePicture(pbr["metallicRoughnessTexture"], {});
    UsePicture(material["occlusionTexture"], {});
  }

  void UsePicture(const JsonNode& info, PictureUse use) {
    if (!info) return;
    if (info["texCoord"].Number(0) != 0)
      Unsupported(info["texCoord"], "a second set of UVs", "move the picture to the first");
    if (const JsonNode transform = info["extensions"]["KHR_texture_transform"]) {
      transform.Warning("ignored-transform",
                        "the game reads no glTF extension; apply this transform to the UVs");
    }
    const JsonNode texture = Follow(info["index"].Required(), "textures");
    if (texture && !texture["source"])
      Unsupported(texture, "a texture with no source", "export its picture as PNG");
    const JsonNode image = Follow(texture["source"], "images");
    const NamedFile file = image ? FileOf(image) : NamedFile();
    if (file.path.empty()) return;
    use.recipe.paths[kBaseColor] = file.path;
    use.recipe.is_views = level_.views > 0;
    use.named_at = file.named_at;
    facts_.pictures.push_back(std::move(use));
  }

  const PackSource& source_;
  const Level& level_;
  JsonNode root_;
  Problems& problems_;
  LevelFacts facts_;
  std::set<int> picture_accessors_;
};

}  // namespace

LevelFacts ReadLevel(const PackSource& source, const Level& level, Problems& problems) {
  LevelFacts facts{{level.file.path}};
  const std::string path = source.TreePathOf(level.file.path);
  const std::optional<std::string> bytes =
      source.Holds(level.file, problems) ? source.tree().Read(path, problems) : std::nullopt;
  if (!bytes) return facts;
  if (bytes->starts_with("glTF")) {
    problems.Error(
        "unsupported-model", level.file.named_at,
        "the game does not read binary glTF; export it as .gltf with separate .bin and .png files");
    return facts;
  }
  const std::unique_ptr<JsonDocument> json = JsonDocument::ParseStrictly(*bytes, path, problems);
  if (!json) return facts;
  Inspector inspector(source, level, json->root(), problems);
  facts = inspector.Run();
  if (problems.has_errors()) return facts;
  PictureCache unused;
  ModelParts parts{.pictures = false, .accessors = inspector.PictureAccessors()};
  if (level.is_skin) parts.clips = {"*"};
  if (const std::optional<Model> model = ReadModel({source.tree(), path, *bytes, parts}, unused, problems)) {
    const Surface surface = PoseAtRest(*model);
    facts.triangles = surface.TriangleCount();
    facts.bounds = surface.Bounds();
  }
  return facts;
}

}  // namespace kiln::art
