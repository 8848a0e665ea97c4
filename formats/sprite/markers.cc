#include "formats/sprite/markers.h"

#include <fmt/core.h>

#include <array>

#include "base/numbers.h"
#include "formats/document/json_values.h"
#include "formats/sheet/options.h"
#include "render/bake/tints.h"
#include "render/pixel/ramps.h"

namespace kiln {
namespace {

JsonValue PointJson(const glm::dvec3& point) {
  return JsonValue::Array({Rounded(point.x, 4), Rounded(point.y, 4), Rounded(point.z, 4)}).OnOneLine();
}

JsonValue TintJson(const SpriteTint& tint) {
  JsonValue json = JsonValue::Object({{"name", tint.name}, {"color", HexOf(tint.color)}});
  if (!tint.ramp.empty()) json.Set("ramp", JsonValue::ArrayOf(tint.ramp, HexOf));
  return json.OnOneLine();
}

JsonValue BoundsJson(const HitBox::Bounds& bounds) {
  const Rect& rect = bounds.on_screen;
  return JsonValue::Object({{"rect", JsonValue::Array({rect.x, rect.y, rect.width, rect.height})},
                            {"min", PointJson(bounds.in_game.low)},
                            {"max", PointJson(bounds.in_game.high)}})
      .OnOneLine();
}

template <typename Marker, typename Value>
JsonValue ByNode(const std::vector<Marker>& markers, std::vector<Value> Marker::*values,
                 JsonValue (*convert)(const Value&)) {
  JsonValue json = JsonValue::Object();
  for (const Marker& marker : markers) json.Set(marker.node, JsonValue::ArrayOf(marker.*values, convert));
  return json;
}

// Returns the elements of a list that must have one for each frame.
std::vector<JsonNode> PerFrame(const JsonNode& list, int frames) {
  const bool fits = ExpectLength(list.Required(), frames, frames,
                                 fmt::format("it must have an entry for each of the {} frames", frames));
  return fits ? list.Elements() : std::vector<JsonNode>();
}

glm::dvec3 ReadGamePoint(const JsonNode& node) { return ReadVector(node.Required(), glm::dvec3(0)); }

SpriteTint ReadTint(const JsonNode& node, bool is_pixel_art) {
  SpriteTint tint{std::string(node["name"].Required().Text())};
  ReadInto(node["color"].Required(), tint.color);
  // A ramp has a tone for lines, one for each band, and a highlight.
  if (is_pixel_art &&
      ExpectLength(node["ramp"].Required(), 3, pixel::kMostBands + 2, "it must list the ramp's colours")) {
    for (const JsonNode& color : node["ramp"].Elements())
      ReadInto(color.Required(), tint.ramp.emplace_back());
  }
  node.WarnOfUnreadKeys();
  return tint;
}

HitBox::Bounds ReadBounds(const JsonNode& node) {
  const glm::ivec4 rect = glm::clamp(ReadVector(node["rect"].Required(), glm::dvec4(0)), -1e6, 1e6);
  const HitBox::Bounds bounds{{ReadGamePoint(node["min"]), ReadGamePoint(node["max"])},
                              {rect.x, rect.y, rect.z, rect.w}};
  node.WarnOfUnreadKeys();
  return bounds;
}

}  // namespace

void WriteMarkers(const SpriteFacts& facts, JsonValue& json) {
  if (!facts.tints.empty()) json.Set("tints", JsonValue::ArrayOf(facts.tints, TintJson));
  if (!facts.sockets.empty()) {
    json.Set("sockets", ByNode(facts.sockets, &Socket::places, PointJson));
    json.Set("socket_directions", ByNode(facts.sockets, &Socket::directions, PointJson));
  }
  if (!facts.hit_boxes.empty()) json.Set("hit_boxes", ByNode(facts.hit_boxes, &HitBox::facings, BoundsJson));
}

void ReadMarkers(const JsonNode& root, SpriteFacts& facts) {
  if (root["tints"] && ExpectLength(root["tints"], 1, kMostTintRules,
                                    fmt::format("it must list 1 to {} tints", kMostTintRules))) {
    for (const JsonNode& node : root["tints"].Elements())
      facts.tints.push_back(ReadTint(node, facts.is_pixel_art));
  }
  const JsonNode directions = root["socket_directions"];
  for (const JsonNode& places : root["sockets"].Members()) {
    Socket& socket = facts.sockets.emplace_back(Socket{std::string(places.key())});
    for (const JsonNode& place : PerFrame(places, facts.frames))
      socket.places.push_back(ReadGamePoint(place));
    for (const JsonNode& way : PerFrame(directions[socket.node], facts.frames))
      socket.directions.push_back(ReadGamePoint(way));
  }
  for (const JsonNode& list : root["hit_boxes"].Members()) {
    HitBox& box = facts.hit_boxes.emplace_back(HitBox{std::string(list.key())});
    if (list.Count() == 0) continue;
    for (const JsonNode& bounds : PerFrame(list, facts.frames)) box.facings.push_back(ReadBounds(bounds));
  }
}

}  // namespace kiln
