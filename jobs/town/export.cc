// Exports a town as glTF.
#include <fmt/core.h>
#include <glm/trigonometric.hpp>

#include "formats/gltf/writer.h"
#include "formats/picture/picture.h"
#include "image/bleed.h"
#include "image/color.h"
#include "jobs/town/steps.h"
#include "render/painted/framing.h"
#include "render/painted/rig.h"
#include "render/painted/shadows.h"

namespace kiln::town {
namespace {

using painted::Piece;

glm::vec4 Quaternion(const glm::dvec3& axis, double degrees) {
  return {axis * std::sin(glm::radians(degrees / 2)), std::cos(glm::radians(degrees / 2))};
}

// glTF can only blend, so a card that multiplies becomes a dark one that takes away as much light.
glm::vec4 BlendedColorOf(const painted::Card& card) {
  const glm::vec3 color = DecodeSrgb(card.color);
  if (card.blend != painted::Blend::kMultiply) return {color, card.opacity};
  const float least = std::min({color.r, color.g, color.b, 0.999F});
  return {0.2F * (color - least) / (1 - least), card.opacity * (1 - least)};
}

class Exporter {
 public:
  Exporter(const painted::Set& set, Context& context) : set_(set), town_(set.town), context_(context) {}

  absl::StatusOr<std::string> Run(Image ground_map) {
    if (town_.sun) painted::DarkenGround(ground_map, painted::StillShadows(set_), *town_.sun);
    Piece terrain = set_.terrain;
    terrain.picture = std::make_shared<Image>(std::move(ground_map));
    KILN_RETURN_IF_ERROR(Place(terrain, {}));
    const Material cut_out{.alpha_cutoff = painted::kAlphaTest};
    for (const painted::Proxy& proxy : set_.proxies)
      KILN_RETURN_IF_ERROR(Place(proxy.piece, cut_out, proxy.origin));
    for (const Piece& row : set_.scenery) KILN_RETURN_IF_ERROR(Place(row, cut_out));
    for (size_t i = 0; i < set_.waters.size(); ++i)
      KILN_RETURN_IF_ERROR(
          Place(set_.waters[i], {.base_color = {DecodeSrgb(town_.waters[i].color), 1}}, town_.waters[i].at));
    for (size_t i = 0; i < set_.cards.size(); ++i)
      KILN_RETURN_IF_ERROR(PlaceCard(set_.cards[i], town_.cards[i]));
    for (const painted::Rotor& rotor : set_.rotors) KILN_RETURN_IF_ERROR(PlaceRotor(rotor));
    const painted::Journey journey(set_);
    for (const painted::Magnet& magnet : town_.magnets)
      PlaceCamera(magnet.name, painted::ShotOf(magnet, town_.rig, journey));
    if (town_.magnets.empty()) PlaceCamera("start", painted::FollowedAt(0, town_, journey));
    return writer_.FinishGlb();
  }

 private:
  absl::StatusOr<int> ImageOf(const std::shared_ptr<const Image>& picture) {
    if (images_.contains(picture)) return images_.at(picture);
    const bool is_opaque = std::ranges::all_of(picture->cells, [](Rgba texel) { return texel.a == 255; });
    Image bled = *picture;
    // An engine filters colour without regard to alpha.
    if (!is_opaque) BleedColor(bled, 1);
    KILN_ASSIGN_OR_RETURN(const std::string png, EncodePng(bled, {.opaque = is_opaque}));
    return images_[picture] = writer_.EmbedPng(png);
  }

  // Returns the index of a piece's material. `material` gives only its colour and its use of alpha. Pieces
  // that look alike share one.
  absl::StatusOr<int> MaterialOf(const Piece& piece, Material material) {
    KILN_ASSIGN_OR_RETURN(const int image, ImageOf(piece.picture));
    const glm::vec4 color = material.base_color;
    const MaterialKey key(image, piece.wrap, material.blends, material.alpha_cutoff,
                          {color.r, color.g, color.b, color.a});
    if (materials_.contains(key)) return materials_.at(key);
    material.name = piece.name;
    material.metallic = 0;
    material.unlit = true;
    material.maps[kBaseMap].sampling = {piece.wrap,
                                        piece.wrap == Wrap::kRepeat ? Wrap::kRepeat : Wrap::kClamp};
    return materials_[key] = writer_.AddMaterial(material, {{kBaseMap, image}});
  }

  // The node's mesh lies about `origin`, so that it can be moved in an editor.
  absl::StatusOr<gltf::Writer::Node> NodeOf(const Piece& piece, const Material& material,
                                            const glm::vec3& origin) {
    KILN_RETURN_IF_ERROR(context_.Advance(0.5));
    Primitive primitive{
        .indices = piece.triangles, .positions = piece.positions, .uv_sets = {{0, piece.uvs}}};
    KILN_ASSIGN_OR_RETURN(primitive.material, MaterialOf(piece, material));
    for (glm::vec3& position : primitive.positions) position -= origin;
    context_.Count("triangles", static_cast<double>(piece.triangles.size()) / 3);
    return gltf::Writer::Node{
        .name = piece.name, .mesh = writer_.AddMesh(piece.name, {&primitive, 1}), .translation = origin};
  }

  absl::Status Place(const Piece& piece, const Material& material, const glm::vec3& origin = glm::vec3(0)) {
    KILN_ASSIGN_OR_RETURN(const gltf::Writer::Node node, NodeOf(piece, material, origin));
    writer_.AddToScene(node);
    return absl::OkStatus();
  }

  absl::Status PlaceCard(const Piece& piece, const painted::Card& card) {
    KILN_ASSIGN_OR_RETURN(gltf::Writer::Node node,
                          NodeOf(piece, {.base_color = BlendedColorOf(card), .blends = true}, card.at));
    const std::string color = fmt::format("#{:02x}{:02x}{:02x}", card.color.r, card.color.g, card.color.b);
    node.extras.emplace(
        JsonValue::Object({{"blend", piece.name}, {"color", color}, {"opacity", card.opacity}}));
    writer_.AddToScene(node);
    return absl::OkStatus();
  }

  absl::Status PlaceRotor(const painted::Rotor& rotor) {
    KILN_ASSIGN_OR_RETURN(const gltf::Writer::Node node, NodeOf(rotor.piece, {}, glm::vec3(0)));
    const int sails = writer_.AddNode(node);
    writer_.AddToScene({.name = "hub",
                        .translation = rotor.hub,
                        .rotation = Quaternion({0, 1, 0}, rotor.sails.turn),
                        .children = {sails}});
    const double rate = rotor.sails.turns_per_minute;
    if (std::abs(rate) < 1e-3) return absl::OkStatus();
    std::vector<float> times;
    std::vector<glm::vec4> turns;
    for (int quarter = 0; quarter <= 4; ++quarter) {
      times.push_back(static_cast<float>(15 * quarter / std::abs(rate)));
      turns.push_back(Quaternion({0, 0, 1}, std::copysign(90 * quarter, rate)));
    }
    writer_.AddRotationClip("sails", sails, times, turns);
    return absl::OkStatus();
  }

  void PlaceCamera(const std::string& name, const painted::Shot& shot) {
    const int camera = writer_.AddPerspectiveCamera(name, glm::radians(town_.rig.lens), shot.distance / 100,
                                                    shot.distance * 20);
    writer_.AddToScene({.name = "shot " + name,
                        .camera = camera,
                        .translation = painted::CameraOf(town_.rig, shot, 1).eye,
                        .rotation = Quaternion({1, 0, 0}, -shot.pitch)});
  }

  // The picture, its wrapping, whether it blends, the alpha cut-off and the colour.
  using MaterialKey = std::tuple<int, Wrap, bool, std::optional<float>, std::array<float, 4>>;

  const painted::Set& set_;
  const painted::Town& town_;
  Context& context_;
  gltf::Writer writer_{"kiln town"};
  std::map<std::shared_ptr<const Image>, int> images_;
  std::map<MaterialKey, int> materials_;
};

}  // namespace

absl::StatusOr<std::string> ExportTown(const painted::Set& set, Image ground_map, Context& context) {
  return Exporter(set, context).Run(std::move(ground_map));
}

}  // namespace kiln::town
