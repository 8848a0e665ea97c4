#include "jobs/town/export.h"

#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "formats/gltf/writer.h"
#include "formats/picture/picture.h"
#include "image/bleed.h"
#include "image/color.h"
#include "render/painted/framing.h"
#include "render/painted/rig.h"
#include "render/painted/shadows.h"

namespace kiln::town {
namespace {

using Json = JsonValue;
using painted::Piece;

constexpr const char* kUnlit = "KHR_materials_unlit";

Json One(const Json& element) {
  Json list = Json::Array();
  list.Append(element);
  return list;
}

Json JsonOf(const glm::dvec3& vector) { return Json::Array({vector.x, vector.y, vector.z}); }
Json JsonOf(const glm::vec4& vector) { return Json::Array({vector.x, vector.y, vector.z, vector.w}); }

glm::vec4 Quaternion(const glm::dvec3& axis, double degrees) {
  return {axis * std::sin(glm::radians(degrees / 2)), std::cos(glm::radians(degrees / 2))};
}

template <typename Vector>
std::span<const float> FloatsOf(const std::vector<Vector>& vectors) {
  return {&vectors[0].x, vectors.size() * Vector::length()};
}

struct Finish {
  bool operator<(const Finish& other) const { return Key() < other.Key(); }
  std::tuple<std::string_view, float, float, float, float> Key() const {
    return {alpha_mode, color.r, color.g, color.b, color.a};
  }

  std::string_view alpha_mode = "OPAQUE";
  glm::vec4 color{1};
};
constexpr Finish kCutOut{"MASK"};

// glTF can only blend, so a card that multiplies becomes a dark one that takes as much light.
Finish FinishOf(const painted::Card& card) {
  if (card.blend != painted::Blend::kMultiply) return {"BLEND", {DecodeSrgb(card.color), card.opacity}};
  const glm::vec3 color = DecodeSrgb(card.color);
  const float least = std::min({color.r, color.g, color.b, 0.999F});
  return {"BLEND", {0.2F * (color - least) / (1 - least), card.opacity * (1 - least)}};
}

class Exporter {
 public:
  Exporter(const painted::Set& set, Context& context) : set_(set), town_(set.town), context_(context) {}

  absl::StatusOr<std::string> Run(Image ground_map) {
    if (town_.sun) painted::DarkenGround(ground_map, painted::StillShadows(set_), *town_.sun);
    Piece terrain = set_.terrain;
    terrain.picture = std::make_shared<Image>(std::move(ground_map));
    KILN_RETURN_IF_ERROR(Place(terrain, {}));
    for (const painted::Proxy& proxy : set_.proxies)
      KILN_RETURN_IF_ERROR(Place(proxy.piece, kCutOut, proxy.origin));
    for (const Piece& row : set_.scenery) KILN_RETURN_IF_ERROR(Place(row, kCutOut));
    for (size_t i = 0; i < set_.waters.size(); ++i)
      KILN_RETURN_IF_ERROR(
          Place(set_.waters[i], {.color = {DecodeSrgb(town_.waters[i].color), 1}}, town_.waters[i].at));
    for (size_t i = 0; i < set_.cards.size(); ++i)
      KILN_RETURN_IF_ERROR(PlaceCard(set_.cards[i], town_.cards[i]));
    for (const painted::Rotor& rotor : set_.rotors) KILN_RETURN_IF_ERROR(PlaceRotor(rotor));
    const painted::Journey journey(set_);
    for (const painted::Magnet& magnet : town_.magnets)
      PlaceCamera(magnet.name, painted::ShotOf(magnet, town_.rig, journey));
    if (town_.magnets.empty()) PlaceCamera("start", painted::FollowedAt(0, town_, journey));
    return glb_.Finish(
        Json::Object({{"asset", Json::Object({{"version", "2.0"}, {"generator", "kiln town"}})},
                      {"extensionsUsed", One(kUnlit)},
                      {"scene", 0},
                      {"scenes", One(Json::Object({{"nodes", std::move(top_nodes_)}}))}}));
  }

 private:
  absl::StatusOr<int> ImageOf(const std::shared_ptr<const Image>& picture) {
    if (images_.contains(picture)) return images_.at(picture);
    const bool is_opaque = std::ranges::all_of(picture->cells, [](Rgba texel) { return texel.a == 255; });
    Image bled = *picture;
    // An engine filters colour without regard to alpha.
    if (!is_opaque) BleedColor(bled, 1);
    KILN_ASSIGN_OR_RETURN(const std::string png, EncodePng(bled, {.opaque = is_opaque}));
    return images_[picture] = glb_.Add(
               "images", Json::Object({{"bufferView", glb_.AddView(png)}, {"mimeType", "image/png"}}));
  }

  int AddTexture(int image, Wrap wrap) {
    // In the order of Wrap.
    constexpr std::array kWraps = {10497, 33071, 33648};
    constexpr int kLinear = 9729;
    constexpr int kTrilinear = 9987;
    const int sampler =
        glb_.Add("samplers", Json::Object({{"magFilter", kLinear},
                                           {"minFilter", kTrilinear},
                                           {"wrapS", kWraps[static_cast<int>(wrap)]},
                                           {"wrapT", kWraps[wrap == Wrap::kRepeat ? 0 : 1]}}));
    return glb_.Add("textures", Json::Object({{"source", image}, {"sampler", sampler}}));
  }

  absl::StatusOr<int> MaterialOf(const Piece& piece, const Finish& finish) {
    KILN_ASSIGN_OR_RETURN(const int image, ImageOf(piece.picture));
    const auto key = std::tuple(image, piece.wrap, finish);
    if (materials_.contains(key)) return materials_.at(key);
    Json material = Json::Object(
        {{"name", piece.name},
         {"pbrMetallicRoughness",
          Json::Object({{"baseColorTexture", Json::Object({{"index", AddTexture(image, piece.wrap)}})},
                        {"baseColorFactor", JsonOf(finish.color)},
                        {"metallicFactor", 0}})},
         {"alphaMode", std::string(finish.alpha_mode)},
         {"doubleSided", true},
         {"extensions", Json::Object({{kUnlit, Json::Object()}})}});
    if (finish.alpha_mode == kCutOut.alpha_mode) material.Set("alphaCutoff", painted::kAlphaTest);
    return materials_[key] = glb_.Add("materials", material);
  }

  // Its mesh lies about `origin`, so that it can be moved in an editor.
  absl::StatusOr<Json> NodeOf(const Piece& piece, const Finish& finish, const glm::vec3& origin) {
    KILN_RETURN_IF_ERROR(context_.Advance(0.5));
    KILN_ASSIGN_OR_RETURN(const int material, MaterialOf(piece, finish));
    std::vector<glm::vec3> positions = piece.positions;
    for (glm::vec3& position : positions) position -= origin;
    Json attributes =
        Json::Object({{"POSITION", glb_.AddFloats(FloatsOf(positions), 3, GlbWriter::kVertices)},
                      {"TEXCOORD_0", glb_.AddFloats(FloatsOf(piece.uvs), 2, GlbWriter::kVertices)}});
    const Json primitive = Json::Object({{"attributes", std::move(attributes)},
                                         {"indices", glb_.AddIndices(piece.triangles)},
                                         {"material", material}});
    context_.Count("triangles", static_cast<double>(piece.triangles.size()) / 3);
    const int mesh = glb_.Add("meshes", Json::Object({{"name", piece.name}, {"primitives", One(primitive)}}));
    return Json::Object({{"name", piece.name}, {"mesh", mesh}, {"translation", JsonOf(glm::dvec3(origin))}});
  }

  void AddToScene(const Json& node) { top_nodes_.Append(glb_.Add("nodes", node)); }

  absl::Status Place(const Piece& piece, const Finish& finish, const glm::vec3& origin = glm::vec3(0)) {
    KILN_ASSIGN_OR_RETURN(const Json node, NodeOf(piece, finish, origin));
    AddToScene(node);
    return absl::OkStatus();
  }

  absl::Status PlaceCard(const Piece& piece, const painted::Card& card) {
    KILN_ASSIGN_OR_RETURN(Json node, NodeOf(piece, FinishOf(card), card.at));
    node.Set(
        "extras",
        Json::Object({{"blend", piece.name},
                      {"color", fmt::format("#{:02x}{:02x}{:02x}", card.color.r, card.color.g, card.color.b)},
                      {"opacity", card.opacity}}));
    AddToScene(node);
    return absl::OkStatus();
  }

  absl::Status PlaceRotor(const painted::Rotor& rotor) {
    KILN_ASSIGN_OR_RETURN(const Json node, NodeOf(rotor.piece, {}, glm::vec3(0)));
    const int sails = glb_.Add("nodes", node);
    AddToScene(Json::Object({{"name", "hub"},
                             {"translation", JsonOf(rotor.hub)},
                             {"rotation", JsonOf(Quaternion({0, 1, 0}, rotor.sails.turn))},
                             {"children", One(sails)}}));
    const double rate = rotor.sails.turns_per_minute;
    if (std::abs(rate) < 1e-3) return absl::OkStatus();
    std::vector<float> times;
    std::vector<glm::vec4> turns;
    for (int quarter = 0; quarter <= 4; ++quarter) {
      times.push_back(static_cast<float>(15 * quarter / std::abs(rate)));
      turns.push_back(Quaternion({0, 0, 1}, std::copysign(90 * quarter, rate)));
    }
    const Json sampler = Json::Object({{"input", glb_.AddFloats(times, 1, GlbWriter::kNoTarget)},
                                       {"output", glb_.AddFloats(FloatsOf(turns), 4, GlbWriter::kNoTarget)}});
    const Json channel =
        Json::Object({{"sampler", 0}, {"target", Json::Object({{"node", sails}, {"path", "rotation"}})}});
    glb_.Add("animations",
             Json::Object({{"name", "sails"}, {"samplers", One(sampler)}, {"channels", One(channel)}}));
    return absl::OkStatus();
  }

  void PlaceCamera(const std::string& name, const painted::Shot& shot) {
    Json lens = Json::Object({{"yfov", glm::radians(town_.rig.lens)},
                              {"znear", shot.distance / 100},
                              {"zfar", shot.distance * 20}});
    const int camera = glb_.Add(
        "cameras", Json::Object({{"name", name}, {"type", "perspective"}, {"perspective", std::move(lens)}}));
    AddToScene(Json::Object({{"name", "shot " + name},
                             {"camera", camera},
                             {"translation", JsonOf(painted::View(town_.rig, shot, 1).eye)},
                             {"rotation", JsonOf(Quaternion({1, 0, 0}, -shot.pitch))}}));
  }

  const painted::Set& set_;
  const painted::Town& town_;
  Context& context_;
  GlbWriter glb_;
  Json top_nodes_ = Json::Array();
  std::map<std::shared_ptr<const Image>, int> images_;
  std::map<std::tuple<int, Wrap, Finish>, int> materials_;
};

}  // namespace

absl::StatusOr<std::string> ExportTown(const painted::Set& set, Image ground_map, Context& context) {
  return Exporter(set, context).Run(std::move(ground_map));
}

}  // namespace kiln::town
