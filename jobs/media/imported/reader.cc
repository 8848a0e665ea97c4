#include "jobs/media/imported/reader.h"

#include <assimp/scene.h>
#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "jobs/limits.h"
#include "jobs/media/imported/materials.h"
#include "jobs/media/imported/scene.h"
#include "jobs/media/model_outline.h"

namespace kiln {
namespace {

glm::vec3 ToVector(const aiVector3D& v) { return {v.x, v.y, v.z}; }
glm::dmat4 ToMatrix(const aiMatrix4x4& rows) { return glm::transpose(glm::make_mat4(&rows.a1)); }

// FBX says which way is up and front, and how many centimetres its unit is. OBJ says nothing.
glm::dmat4 ToMetresWithYUp(const aiScene& scene) {
  glm::dmat4 matrix(1);
  if (scene.mMetaData == nullptr) return matrix;
  double centimetres = 100;
  if (float single = 0; !scene.mMetaData->Get("UnitScaleFactor", centimetres) &&
                        scene.mMetaData->Get("UnitScaleFactor", single)) {
    centimetres = single;
  }
  glm::dmat3 axes(0);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = row;
    int32_t sign = 1;
    scene.mMetaData->Get(name, axis);
    scene.mMetaData->Get(name + "Sign", sign);
    axes[std::clamp(axis, 0, 2)][row++] = sign < 0 ? -1 : 1;
  }
  return (glm::determinant(axes) == 0 ? glm::dmat3(1) : axes) * (centimetres > 0 ? centimetres / 100 : 1);
}

template <typename Key, typename Numbers>
void AddCurve(Curve curve, const Key* keys, unsigned count, double ticks_per_second,
              const Numbers& numbers_of, Clip& clip) {
  for (const Key& key : std::span(keys, count)) {
    const auto time = static_cast<float>(key.mTime / ticks_per_second);
    if (!std::isfinite(time) || (!curve.times.empty() && time < curve.times.back())) continue;
    curve.times.push_back(time);
    for (const float number : numbers_of(key.mValue)) curve.values.push_back(number);
  }
  if (!curve.times.empty()) clip.curves.push_back(std::move(curve));
}

class Converter {
 public:
  Converter(const aiScene& scene, const ModelFile& file, PictureCache& pictures, Problems& problems)
      : scene_(scene), file_(file), pictures_(pictures), problems_(problems) {}

  Model Convert() && {
    AddNode({.local = ToMetresWithYUp(scene_)});
    // Breadth first, so that depth costs no stack.
    std::vector<std::pair<const aiNode*, int>> sources = {{scene_.mRootNode, 0}};
    for (size_t i = 0; i < sources.size(); ++i) {
      const aiNode& source = *sources[i].first;
      const int index = AddNode({source.mName.C_Str(), sources[i].second, ToMatrix(source.mTransformation)});
      for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
        sources.emplace_back(child, index);
      }
    }
    if (file_.parts.meshes != ModelParts::Meshes::kSkipped) {
      model_.meshes.resize(scene_.mNumMeshes);
      model_.skins.resize(scene_.mNumMeshes);
      for (size_t i = 0; i < sources.size(); ++i) AddMeshes(*sources[i].first, static_cast<int>(i) + 1);
    }
    for (unsigned i = 0; i < scene_.mNumAnimations; ++i) AddClip(*scene_.mAnimations[i]);
    model_.scenes = {{0}};
    return std::move(model_);
  }

 private:
  int AddNode(Node node) {
    const int index = static_cast<int>(model_.nodes.size());
    node.rest = Trs::Of(node.local);
    by_name_.emplace(node.name, index);
    model_.nodes.push_back(std::move(node));
    model_.order.push_back(index);
    return index;
  }

  // Each mesh has a skin of its own, and so a node of its own.
  void AddMeshes(const aiNode& source, int parent) {
    for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
      const aiMesh& mesh = *scene_.mMeshes[index];
      triangles_ += mesh.mNumFaces;
      vertices_ += mesh.mNumVertices;
      if (triangles_ > limits::kModelTriangles || vertices_ > limits::kModelVertices) {
        return problems_.Error("too-large", {file_.path},
                               fmt::format("it passes {} triangles or {} vertices; simplify or split it",
                                           limits::kModelTriangles, limits::kModelVertices));
      }
      if (model_.meshes[index].primitives.empty()) {
        ConvertMesh(mesh, model_.meshes[index], model_.skins[index]);
      }
      const int number = static_cast<int>(index);
      AddNode({.parent = parent, .mesh = number, .skin = mesh.HasBones() ? number : kNone});
    }
  }

  void ConvertMesh(const aiMesh& source, Mesh& mesh, Skin& skin) {
    Primitive primitive;
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      if (face.mNumIndices == 3) {
        primitive.indices.insert(primitive.indices.end(), face.mIndices, face.mIndices + 3);
      }
    }
    if (primitive.indices.empty()) {
      return problems_.Warning("not-triangles", {file_.path},
                               "points and lines have no surface to bake, and were skipped");
    }
    primitive.material = MaterialFor(source);
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
      primitive.positions.push_back(ToVector(source.mVertices[i]));
      if (source.HasNormals()) primitive.normals.push_back(ToVector(source.mNormals[i]));
      if (source.HasTextureCoords(0)) {
        primitive.uv_sets[0].emplace_back(ToVector(source.mTextureCoords[0][i]));
      }
      // Beside a picture, they are more often masks for some shader than colours.
      if (source.HasVertexColors(0) && !model_.materials[primitive.material].maps[kBaseMap].image) {
        primitive.colors.push_back(glm::make_vec4(&source.mColors[0][i].r));
      }
    }
    if (source.HasBones()) primitive.influences.push_back(ConvertBones(source, skin));
    mesh.primitives.push_back(std::move(primitive));
  }

  Influences ConvertBones(const aiMesh& source, Skin& skin) {
    Influences influences{std::vector(source.mNumVertices, glm::ivec4(0)),
                          std::vector(source.mNumVertices, glm::vec4(0))};
    std::vector<int> used(source.mNumVertices);
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
      const auto node = by_name_.find(bone->mName.C_Str());
      if (node == by_name_.end()) continue;
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight.mVertexId >= used.size() || used[weight.mVertexId] == 4) continue;
        influences.joints[weight.mVertexId][used[weight.mVertexId]] = static_cast<int>(skin.joints.size());
        influences.weights[weight.mVertexId][used[weight.mVertexId]++] = weight.mWeight;
      }
      skin.joints.push_back(node->second);
      skin.inverse_binds.emplace_back(ToMatrix(bone->mOffsetMatrix));
    }
    return influences;
  }

  int MaterialFor(const aiMesh& mesh) {
    const bool has_uvs = mesh.HasTextureCoords(0);
    const auto [entry, is_new] =
        materials_.try_emplace({mesh.mMaterialIndex, has_uvs}, model_.materials.size());
    if (!is_new) return entry->second;
    Material material =
        ImportMaterial(*scene_.mMaterials[mesh.mMaterialIndex], scene_, file_, pictures_, problems_);
    for (TextureMap& map : material.maps) {
      if (has_uvs || !map.image) continue;
      problems_.Warning("no-uvs", {file_.path},
                        fmt::format("the part \"{}\" has a textured material but no texture coordinates, so "
                                    "it is baked without the picture; unwrap it",
                                    mesh.mName.C_Str()));
      if (&map == &material.maps[kEmissiveMap]) material.emissive = glm::vec3(0);
      map = {};
    }
    model_.materials.push_back(std::move(material));
    return entry->second;
  }

  void AddClip(const aiAnimation& source) {
    Clip& clip = model_.clips.emplace_back(
        Clip{ClipName(source.mName.C_Str(), model_.clips.size(), scene_.mNumAnimations, file_.path)});
    if (!file_.parts.WantsClip(clip.name)) return;
    const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25;
    const auto of_vector = [](const aiVector3D& v) { return std::array{v.x, v.y, v.z}; };
    const auto of_rotation = [](const aiQuaternion& q) { return std::array{q.x, q.y, q.z, q.w}; };
    for (const aiNodeAnim* channel : std::span(source.mChannels, source.mNumChannels)) {
      const auto node = by_name_.find(channel->mNodeName.C_Str());
      if (node == by_name_.end()) continue;
      using enum Curve::Property;
      AddCurve({node->second, kTranslation}, channel->mPositionKeys, channel->mNumPositionKeys, rate,
               of_vector, clip);
      AddCurve({node->second, kRotation}, channel->mRotationKeys, channel->mNumRotationKeys, rate,
               of_rotation, clip);
      AddCurve({node->second, kScale}, channel->mScalingKeys, channel->mNumScalingKeys, rate, of_vector,
               clip);
    }
    if (source.mNumMorphMeshChannels == 0) return;
    problems_.Warning(
        "unsupported-extension", {file_.path},
        fmt::format("the blend shapes of \"{}\" were left out; export it as glTF to keep them", clip.name));
  }

  const aiScene& scene_;
  const ModelFile& file_;
  PictureCache& pictures_;
  Problems& problems_;
  Model model_;
  std::map<std::string, int> by_name_;
  // By Assimp's index, and whether the part has texture coordinates.
  std::map<std::pair<unsigned, bool>, int> materials_;
  int64_t triangles_ = 0;
  int64_t vertices_ = 0;
};

}  // namespace

Model ImportModel(const ModelFile& file, PictureCache& pictures, Problems& problems) {
  const std::shared_ptr<const aiScene> scene = LoadScene(file, problems);
  return scene ? Converter(*scene, file, pictures, problems).Convert() : Model();
}

}  // namespace kiln
