// The rules of a bake's settings that no single option's annotation can state.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/palette/typed_color.h"
#include "jobs/bake/settings.h"

namespace kiln::bake {
namespace {

std::string Quoted(const std::string& name) { return '"' + Printable(name, 100) + '"'; }

class ConflictFinder {
 public:
  explicit ConflictFinder(const v1::BakeSettings& settings) : whole_(Normalized(settings)) {}

  std::vector<Conflict> Find() && {
    CheckView();
    for (const auto& [key, count] : {std::pair("layer", whole_.layers_size()),
                                     {"socket", whole_.sockets_size()},
                                     {"hit_box", whole_.hit_boxes_size()}})
      Expect(count == 0 || !whole_.variants(), key, "cannot be given for variants");
    Expect(whole_.layers().empty() || !whole_.ground(), "layer", "cannot be given for ground");
    for (const OptionField& option : OptionsOf(whole_)) {
      if (option.lists_messages())
        Expect(option.Count(whole_) <= option.about().max_count(), option.about().key(),
               fmt::format("may have at most {} entries", option.about().max_count()));
    }
    CheckMaterials(whole_.materials(), "materials");
    for (const v1::Attachment& attachment : whole_.attach()) {
      Expect(!attachment.model().empty() && !attachment.node().empty(), "attach", "needs a model and a node");
      CheckGrip(attachment, "attach", Quoted(attachment.model()));
    }
    for (const v1::ClipSettings& clip : whole_.per_clip()) CheckClip(clip);
    for (const v1::Tint& tint : whole_.tints()) CheckTint(tint);
    for (const v1::Layer& layer : whole_.layers()) CheckLayer(layer);
    for (const v1::Skin& skin : whole_.skins()) CheckSkin(skin);
    for (const v1::Outfit& outfit : whole_.outfits()) CheckOutfit(outfit);
    return std::move(conflicts_);
  }

 private:
  void Expect(bool holds, std::string_view key, const std::string& complaint) {
    const auto has_key = [&](const OptionField& option) { return option.about().key() == key; };
    if (!holds) conflicts_.push_back({&*std::ranges::find_if(OptionsOf(whole_), has_key), complaint});
  }

  template <typename Named>
  static bool Has(const google::protobuf::RepeatedPtrField<Named>& things, const std::string& name) {
    return std::ranges::any_of(things, [&](const Named& thing) { return thing.name() == name; });
  }

  void CheckView() {
    // A neighbouring cell lies half a tile across and half a tile down, which must be whole texels.
    const bool has_own_angles = whole_.has_pitch() || whole_.has_yaw();
    const int unit = whole_.projection() == v1::BakeSettings::PROJECTION_DIMETRIC ? 4 : 2;
    const bool tiles_fit = whole_.tile_px() % unit == 0 || has_own_angles ||
                           whole_.projection() > v1::BakeSettings::PROJECTION_DIMETRIC;
    Expect(tiles_fit, "tile",
           fmt::format("must be a multiple of {} for tiles to join, not {}", unit, whole_.tile_px()));
    const Projection projection = ProjectionOf(whole_);
    const char* ground = whole_.has_wang_p() ? "wang" : "ground";
    Expect(!whole_.ground() || !tiles_fit || projection.HasWholeTiles(), ground,
           "needs tiles of an even number of pixels each way, at a yaw of 0 or 45, as oblique, dimetric and "
           "top-down have");
    Expect(!whole_.ground() || !whole_.has_canvas_w(), ground,
           "makes a frame of its cell, so it cannot have a canvas");
    Expect(!whole_.shadow() || projection.HeightGivesPosition(), "shadow",
           "needs a pitch of 10 degrees or more, to see the ground");
    Expect(whole_.has_canvas_w() == whole_.has_canvas_h(), "canvas", "needs a width and a height");
    Expect(
        !whole_.has_canvas_w() || 2 * whole_.margin() + 6 <= std::min(whole_.canvas_w(), whole_.canvas_h()),
        "margin", "leaves no room on the canvas");
    Expect(IsOutlineChoice(whole_.outline()), "outline",
           "must be none, colored or a colour such as 1a1c2c, not " + Printable(whole_.outline(), 100));
    Expect(!whole_.variants() || whole_.frames() == 1, "frames",
           "must be 1 for variants, which take the place of facings");
    Expect(!whole_.variants() || whole_.clips().empty(), "clips",
           "cannot be baked as variants, which are static");
  }

  void CheckColors(const google::protobuf::RepeatedPtrField<std::string>& colors, const char* key) {
    for (const std::string& color : colors)
      Expect(ParseTypedColor(color).has_value(), key,
             "must have colours such as #1a1c2c, not " + Printable(color, 100));
  }

  void CheckMaterials(const google::protobuf::RepeatedPtrField<v1::MaterialOverride>& changes,
                      const char* key) {
    const auto is_color = [](int numbers) { return numbers == 0 || numbers == 3; };
    for (const v1::MaterialOverride& change : changes) {
      CheckColors(change.ramp(), key);
      Expect(is_color(change.color_size()) && is_color(change.emissive_size()), key,
             "must have three numbers to a colour");
    }
  }

  void CheckGrip(const auto& item, const char* key, const std::string& subject) {
    for (const auto* numbers : {&item.offset(), &item.turn()})
      Expect(numbers->empty() || numbers->size() == 3, key,
             subject + " must have three numbers to an offset or a turn");
  }

  void CheckClip(const v1::ClipSettings& clip) {
    const auto& range = clip.range();
    Expect(range.empty() || (range.size() == 2 && range[0] <= range[1]), "per_clip",
           Quoted(clip.name()) + " must have a range of two times, the earlier first");
    Expect(range.empty() || clip.poses().empty(), "per_clip",
           Quoted(clip.name()) + " has both a range and poses; give only one");
    CheckMaterials(clip.materials(), "per_clip");
  }

  void CheckTint(const v1::Tint& tint) {
    Expect(!tint.name().empty() && tint.colors_size() + tint.nodes_size() + tint.materials_size() > 0, "tint",
           Quoted(tint.name()) + " needs a name, and colors, nodes or materials");
    CheckColors(tint.colors(), "tint");
  }

  // A scene wears layers, skins and outfits by one list of names, and the first two name folders.
  void CheckName(const std::string& name, const char* key) {
    Expect(
        IsPortableFileName(name) && !name.ends_with('.') && !name.ends_with(' '), key,
        Quoted(name) + R"( cannot name a folder; use none of / \ : * ? " < > |, and no dot at either end)");
    Expect(names_.insert(FoldPath(name)).second, key,
           Quoted(name) + " is already the name of a layer, a skin or an outfit; rename one");
  }

  void CheckLayer(const v1::Layer& layer) {
    const std::string name = Quoted(layer.name());
    CheckName(layer.name(), "layer");
    Expect(!layer.model().empty() || (!layer.nodes().empty() && layer.node().empty()), "layer",
           name + R"( needs a "model", or else only the body's "nodes")");
    Expect(!layer.node().empty() || (layer.offset().empty() && layer.turn().empty() && !layer.has_scale()),
           "layer", name + R"( can be moved, turned or scaled only if it hangs from a "node")");
    CheckGrip(layer, "layer", name);
    CheckMaterials(layer.materials(), "layer");
    for (const std::string& hidden : layer.hides())
      Expect(hidden != layer.name() && Has(whole_.layers(), hidden), "layer",
             fmt::format("{} hides {}, which is no other layer; make that one a layer too", name,
                         Quoted(hidden)));
  }

  void CheckSkin(const v1::Skin& skin) {
    CheckName(skin.name(), "skins");
    CheckMaterials(skin.materials(), "skins");
    Expect(skin.tints_size() + skin.materials_size() > 0 || !skin.variant().empty(), "skins",
           Quoted(skin.name()) + R"( changes nothing; give it "tints", "materials" or a "variant")");
    for (const v1::Skin::Color& color : skin.tints()) {
      Expect(Has(whole_.tints(), color.name()), "skins",
             fmt::format(R"({} colours {}, which is not one of the sprite's tints; check it against "tint")",
                         Quoted(skin.name()), Quoted(color.name())));
      Expect(!color.ramp().empty(), "skins",
             Quoted(skin.name()) + " must give a colour to " + Quoted(color.name()));
      CheckColors(color.ramp(), "skins");
    }
  }

  void CheckOutfit(const v1::Outfit& outfit) {
    CheckName(outfit.name(), "outfits");
    const auto is_skin = [&](const std::string& name) { return Has(whole_.skins(), name); };
    Expect(std::ranges::count_if(outfit.wears(), is_skin) <= 1, "outfits",
           Quoted(outfit.name()) + " may wear only one skin");
    for (const std::string& name : outfit.wears())
      Expect(is_skin(name) || Has(whole_.layers(), name), "outfits",
             fmt::format("{} wears {}, which is no layer or skin", Quoted(outfit.name()), Quoted(name)));
  }

  v1::BakeSettings whole_;
  std::set<std::string> names_;
  std::vector<Conflict> conflicts_;
};

}  // namespace

std::vector<Conflict> FindConflicts(const v1::BakeSettings& settings) {
  return ConflictFinder(settings).Find();
}

}  // namespace kiln::bake
