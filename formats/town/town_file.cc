#include "formats/town/town_file.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/town/terrain_file.h"

namespace kiln::town {
namespace {

using limits::kTownItems;
using limits::kTownReach;
using limits::kTownSteps;
using painted::Solid;
using painted::Structure;

// If the pitch changes by more degrees than this, paintings visibly disagree with their proxies.
constexpr double kMostPitchChange = 5;

void ReadPitch(const JsonNode& node, double& pitch) { ReadInto(node, pitch, 1, 85); }

painted::Rig ReadRig(const JsonNode& node) {
  painted::Rig rig;
  ReadPitch(node["pitch"], rig.pitch);
  ReadLength(node["distance"], rig.distance, 1);
  ReadInto(node["lens"], rig.lens, 0.5, 90);
  ReadInto(node["follow"], rig.follow_rate, 0.01, 1000);
  ReadPoint(node["offset"], rig.offset);
  ReadInto(node["reveal_turn"], rig.reveal_turn, -360, 360);
  node.WarnOfUnreadKeys();
  return rig;
}

std::optional<painted::Sun> ReadSun(const JsonNode& node) {
  painted::Sun sun;
  if (node.IsBool()) return node.Bool(true) ? std::optional(sun) : std::nullopt;
  ReadPoint(node["from"], sun.from);
  if (sun.from.y <= 0.1 * glm::length(sun.from))
    node["from"].Error("out-of-range", "the sun must be over 6 degrees high; raise its y");
  ReadInto(node["shadow"], sun.shadow);
  ReadInto(node["softness"], sun.softness, 0, 2);
  node.WarnOfUnreadKeys();
  return sun;
}

Solid ReadSolid(const JsonNode& node) {
  Solid solid;
  ReadInto(node["shape"].Required(), solid.shape, painted::kShapeNames);
  constexpr const char* kForm = "[width, height, depth]";
  const JsonNode size = node["size"].Required();
  const bool may_omit_depth = solid.shape != painted::Shape::kBox && solid.shape != painted::Shape::kGable;
  if (size.IsArray() && size.Count() == 2 && may_omit_depth) {
    glm::dvec2 sides(1);
    ReadNumbers(size, sides, kForm, kLeastLength);
    solid.size = {sides.x, sides.y, sides.x};
  } else {
    ReadNumbers(size, solid.size, kForm, kLeastLength);
  }
  ReadPoint(node["at"], solid.at);
  node["turn"].IsNumber() ? ReadInto(node["turn"], solid.turn.y, -360, 360)
                          : ReadPoint(node["turn"], solid.turn);
  ReadInto(node["taper"], solid.taper, 0, 10);
  if (node["taper"] && solid.shape != painted::Shape::kCylinder)
    node["taper"].Warning("ignored-option", R"(only a "cyl" tapers)");
  solid.is_lifted = node["lift"].Bool(false);
  node.WarnOfUnreadKeys();
  return solid;
}

painted::Sails ReadSails(const JsonNode& node) {
  painted::Sails sails;
  ReadPoint(node["hub"].Required(), sails.hub);
  ReadInto(node["radius"], sails.radius, kLeastLength, 100);
  ReadInto(node["blades"], sails.blades, 1, 16);
  ReadInto(node["turn"], sails.turn, -360, 360);
  ReadInto(node["rpm"], sails.turns_per_minute, -600, 600);
  ReadInto(node["cloth"], sails.cloth);
  ReadInto(node["wood"], sails.wood);
  node.WarnOfUnreadKeys();
  return sails;
}

painted::Stand ReadStand(const JsonNode& node) {
  painted::Stand stand;
  if (!node.Required().IsArray() || node.Count() != 3) {
    ReadPoint(node, stand.plan);
    return stand;
  }
  glm::dvec3 point(0);
  ReadPoint(node, point);
  return {{point.x, point.z}, point.y};
}

painted::Card ReadCard(const JsonNode& node) {
  painted::Card card;
  ReadInto(node["blend"], card.blend, painted::kBlendNames);
  if (card.blend == painted::Blend::kHaze) card.fade = painted::Fade::kUp;
  ReadInto(node["fade"], card.fade, painted::kFadeNames);
  ReadInto(node["color"], card.color);
  ReadInto(node["opacity"], card.opacity, 0, 1);
  ReadPoint(node["at"].Required(), card.at);
  ReadSize(node["size"].Required(), card.size);
  ReadInto(node["tip"], card.tip, -90, 90);
  node.WarnOfUnreadKeys();
  return card;
}

painted::Shrink ReadShrink(const JsonNode& node, double full_height) {
  painted::Shrink shrink;
  ReadPoint(node["towards"].Required(), shrink.towards);
  ReadLength(node["from"], shrink.from, 0);
  ReadLength(node["to"], shrink.to, 0);
  if (shrink.to >= shrink.from) node.Error("out-of-range", R"("from" must be further than "to")");
  if (node["height"]) shrink.share = node["height"].Number(1, kLeastLength, 100) / full_height;
  node.WarnOfUnreadKeys();
  return shrink;
}

painted::Region ReadBoundedRegion(const JsonNode& node) {
  painted::Region region = ReadRegion(node);
  if (region.kind == painted::Region::kEverywhere)
    node.Error("missing-value", R"(say where, with "rect", "disc" or "path")");
  return region;
}

painted::Walkway ReadWalkway(const JsonNode& node) {
  painted::Walkway walkway{ReadBoundedRegion(node)};
  for (const JsonNode& height : ListOf(node["deck"], kTownSteps))
    walkway.deck.push_back(height.Required().Number(0, -kTownReach, kTownReach));
  node.WarnOfUnreadKeys();
  return walkway;
}

// Reads the name of a structure or a magnet, which also names its output files.
std::string ReadName(const JsonNode& node, std::set<std::string>& taken) {
  std::string name(node.Required().Text("?"));
  if (!node.IsText()) return name;
  if (!IsPortableFileName(name) || name.find('%') != std::string::npos) {
    node.Error(
        "bad-name",
        R"(a name is also a file's, so it needs 1 to 200 bytes, no dot first, and none of / \ : * ? " < > | %)");
  } else if (!taken.insert(FoldPath(name)).second) {
    node.Error("duplicate-output", fmt::format(R"(an earlier one is named "{}" too; rename one)", name));
  }
  return name;
}

class Reader {
 public:
  explicit Reader(const JsonNode& root) : root_(root), pictures_(root["folder"]) {}

  TownFile Run() && {
    town_.rig = ReadRig(root_["camera"]);
    ReadInto(root_["sky"], town_.sky);
    town_.sun = ReadSun(root_["sun"]);
    town_.terrain = ReadTerrain(root_["terrain"], pictures_);
    for (const JsonNode& node : ListOf(root_["structures"], kTownItems)) AddStructure(node);
    NameStructures();
    for (const JsonNode& node : ListOf(root_["props"], kTownItems)) AddProps(node);
    for (const JsonNode& node : ListOf(root_["flats"], kTownSteps)) AddScenery(node);
    for (const JsonNode& node : ListOf(root_["water"], kTownSteps)) AddWater(node);
    for (const JsonNode& node : ListOf(root_["cards"], kTownSteps)) town_.cards.push_back(ReadCard(node));
    ReadTraveller(root_["traveller"]);
    for (const JsonNode& node : ListOf(root_["walkable"], kTownSteps))
      town_.walkways.push_back(ReadWalkway(node));
    for (const JsonNode& node : ListOf(root_["obstacles"], kTownSteps)) {
      town_.obstacles.push_back(ReadBoundedRegion(node));
      node.WarnOfUnreadKeys();
    }
    for (const JsonNode& node : ListOf(root_["magnets"], kTownSteps)) AddMagnet(node);
    root_.WarnOfUnreadKeys();
    file_.pictures = pictures_.list();
    return std::move(file_);
  }

 private:
  // Reads the keys that structures and props share.
  Structure ReadPainted(const JsonNode& node) {
    Structure structure{.painting = pictures_.Add(node["painting"].Required(), /*is_cut_out=*/true)};
    ReadInto(node["tip"], structure.tip, -45, 45);
    structure.is_mirrored = node["mirror"].Bool(false);
    structure.casts_shadow = node["shadow"].Bool(true);
    return structure;
  }

  std::string StemOfPainting(const Structure& structure) const {
    if (structure.painting == painted::kNoPicture) return "";
    return std::string(StemOf(WithForwardSlashes(pictures_.list()[structure.painting].reference)));
  }

  void AddStructure(const JsonNode& node) {
    Structure structure = ReadPainted(node);
    if (node["name"]) structure.name = ReadName(node["name"], structure_names_);
    structure.stand = ReadStand(node["at"]);
    structure.blocks = node["blocks"].Bool(true);
    for (const JsonNode& solid : ListOf(node["solids"].Required(), limits::kTownSolids))
      structure.solids.push_back(ReadSolid(solid));
    if (node["solids"].IsArray() && node["solids"].Count() == 0)
      node["solids"].Error("missing-value", "a structure needs a solid to carry its painting");
    if ((solids_ += std::ssize(structure.solids)) > kTownItems)
      root_["structures"].Error("too-large", fmt::format("they have over {} solids in all", kTownItems));
    if (node["sails"]) structure.sails = ReadSails(node["sails"]);
    node.WarnOfUnreadKeys();
    town_.structures.push_back(std::move(structure));
    file_.structures.push_back(node.place());
  }

  // Names each unnamed structure after its painting, with a number if that name is taken.
  void NameStructures() {
    std::map<std::string, int> counts;
    for (Structure& structure : town_.structures) {
      if (!structure.name.empty()) continue;
      const std::string stem = Printable(StemOfPainting(structure), 180);
      do {
        structure.name = ++counts[stem] == 1 ? stem : fmt::format("{}_{}", stem, counts[stem]);
      } while (!structure_names_.insert(FoldPath(structure.name)).second);
    }
  }

  void AddProps(const JsonNode& node) {
    Structure prop = ReadPainted(node);
    prop.name = StemOfPainting(prop);
    prop.is_prop = true;
    const double height = node["height"].Required().Number(1, kLeastLength, kTownReach);
    const double vary = node["vary"].Number(0, 0, 0.9);
    const JsonNode at = node["at"];
    node.WarnOfUnreadKeys();
    const bool is_list = at.IsArray() && (at.Count() == 0 || at.At(0).IsArray());
    for (const JsonNode& place : is_list ? ListOf(at, kTownItems) : std::vector{at}) {
      if (++props_ > kTownItems)
        return root_["props"].Error("too-large", fmt::format("there are over {} in all", kTownItems));
      prop.stand = ReadStand(place);
      // The height varies by the prop's place, so that adding a prop changes no other.
      const glm::ivec2 seed = prop.stand.plan * 10.0;
      const double own = height * (1 + vary * (2 * ShareOfPlace(seed.x, seed.y, 3) - 1));
      prop.solids = {{.shape = painted::Shape::kFlat, .size = {own, own, 1}}};
      town_.structures.push_back(prop);
      file_.structures.push_back(place.place());
    }
  }

  void AddScenery(const JsonNode& node) {
    painted::Scenery& row = town_.scenery.emplace_back();
    row.painting = pictures_.Add(node["painting"].Required(), /*is_cut_out=*/true);
    ReadPoint(node["at"].Required(), row.at);
    ReadLength(node["height"], row.height);
    ReadInto(node["copies"], row.copies, 1, 1000);
    node.WarnOfUnreadKeys();
  }

  void AddWater(const JsonNode& node) {
    painted::Water& water = town_.waters.emplace_back();
    ReadPoint(node["at"].Required(), water.at);
    ReadSize(node["size"].Required(), water.size);
    ReadInto(node["tip"], water.tip, -45, 45);
    water.tile = pictures_.Add(node["tile"], /*is_cut_out=*/false);
    if (!node["tile"]) water.color = {96, 156, 184, 255};
    ReadInto(node["color"], water.color);
    ReadLength(node["repeat"], water.repeat);
    ReadPoint(node["drift"], water.drift);
    node.WarnOfUnreadKeys();
  }

  void ReadTraveller(const JsonNode& node) {
    painted::Traveller& traveller = town_.traveller;
    traveller.painting = pictures_.Add(node["painting"], /*is_cut_out=*/true);
    ReadInto(node["poses"], traveller.poses, 1, 64);
    ReadInto(node["height"], traveller.height, kLeastLength, 100);
    ReadInto(node["speed"], traveller.speed, 0.01, 1000);
    ReadLength(node["stride"], traveller.stride);
    ReadInto(node["repeat"], traveller.repeat, painted::kRepeatNames);
    if (node["shrink"]) traveller.shrink = ReadShrink(node["shrink"], traveller.height);
    for (const JsonNode& stop : ListOf(node["route"], kTownSteps)) {
      painted::Waypoint& waypoint = traveller.route.emplace_back();
      ReadPoint((stop.IsObject() ? stop["at"] : stop).Required(), waypoint.at);
      file_.waypoints.push_back(stop.place());
      if (!stop.IsObject()) continue;
      ReadInto(stop["wait"], waypoint.wait_seconds, 0, limits::kRecordingSeconds);
      stop.WarnOfUnreadKeys();
    }
    node.WarnOfUnreadKeys();
  }

  void AddMagnet(const JsonNode& node) {
    const painted::Rig& rig = town_.rig;
    painted::Magnet magnet{
        .name = ReadName(node["name"], magnet_names_), .distance = rig.distance, .pitch = rig.pitch};
    ReadPoint(node["at"].Required(), magnet.at);
    ReadLength(node["inner"], magnet.inner, 0);
    ReadLength(node["outer"], magnet.outer);
    if (magnet.outer <= magnet.inner)
      node.Error("out-of-range",
                 fmt::format(R"("outer", {}, must be more than "inner", {})", magnet.outer, magnet.inner));
    if (node["look"]) ReadPoint(node["look"], magnet.look.emplace(0));
    ReadLength(node["distance"], magnet.distance, 1);
    ReadPitch(node["pitch"], magnet.pitch);
    if (const double change = std::abs(magnet.pitch - rig.pitch); change > kMostPitchChange + 1e-9)
      node["pitch"].Warning(
          "off-pitch",
          fmt::format(
              "this is {:.3g} degrees from the camera's {}, for which all is painted; keep it within {}",
              change, rig.pitch, kMostPitchChange));
    node.WarnOfUnreadKeys();
    town_.magnets.push_back(std::move(magnet));
    file_.magnets.push_back(node.place());
  }

  JsonNode root_;
  PictureNames pictures_;
  TownFile file_;
  painted::Town& town_ = file_.town;
  // The names that are taken, in lower case.
  std::set<std::string> structure_names_;
  std::set<std::string> magnet_names_;
  int64_t solids_ = 0;
  int props_ = 0;
};

}  // namespace

std::optional<TownFile> ReadTownFile(std::string_view bytes, const std::string& path, Problems& problems) {
  const auto json = JsonDocument::Parse(bytes, path, problems);
  if (!json) return std::nullopt;
  const JsonNode root = json->root();
  TownFile file = Reader(root.Required()).Run();
  constexpr std::array kSubjects = {"structures", "props", "flats", "terrain", "traveller"};
  if (root.IsObject() && std::ranges::none_of(kSubjects, [&](const char* key) { return bool{root[key]}; }))
    root.Error("missing-value", "it has nothing to show; `kiln init town` writes a town to start from");
  return file;
}

}  // namespace kiln::town
