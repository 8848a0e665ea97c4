// Reads and writes layers.json, which lists a figure's layers, skins and outfits. See docs/layers.md.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/document/json.h"
#include "formats/document/json_writer.h"

namespace kiln {

inline constexpr const char* kLayerIndex = "layers.json";

// The layers to draw on a body, and the skin of all of them.
struct Attire {
  // Returns the folders of the body and then of each layer, from the figure's own.
  std::vector<std::string> Folders() const;

  // It is empty for the figure's own colours.
  std::string skin;
  std::vector<std::string> layers;
};

struct LayerIndex {
  struct Layer {
    std::string name;
    // The layers that are left out while this one is worn.
    std::vector<std::string> hides;
  };

  struct Outfit {
    std::string name;
    // The names of layers, and of at most one skin.
    std::vector<std::string> wears;
  };

  // For one clip, or for a still with no name: the layers' numbers from back to front, by step and facing.
  struct Order {
    std::string clip;
    std::vector<std::vector<std::vector<int>>> steps;
  };

  // Returns the names of all its outfits, layers and skins.
  std::vector<std::string> Names() const;
  // Returns what is drawn when those outfits, layers and skins are worn. The last skin wins. Unknown names
  // are skipped.
  Attire Wear(std::span<const std::string> names) const;

  // That of the body which the layers were baked for. A bake that fails halfway may leave another.
  double body_height_range = 0;
  std::vector<Layer> layers;
  std::vector<std::string> skins;
  std::vector<Outfit> outfits;
  std::vector<Order> orders;
};

// Returns the folder of a body or, if `layer` is not empty, of a layer, from the figure's own.
std::string FolderOfPiece(const std::string& skin, const std::string& layer);

std::string LayerIndexJson(const LayerIndex& index);
// These write parts of that, for a file that repeats them: the keys of its layers, skins and outfits, and an
// order.
void WriteWardrobe(const LayerIndex& index, JsonValue& json);
JsonValue OrderStepsJson(const LayerIndex::Order& order);

// Reports each rule that the file breaks. A name that could not be a folder's is left out.
LayerIndex ReadLayerIndex(const JsonNode& root);

}  // namespace kiln
