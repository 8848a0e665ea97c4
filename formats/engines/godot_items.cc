#include "formats/engines/godot_items.h"

#include <fmt/core.h>

#include <set>

#include "base/tree_path.h"
#include "formats/engines/godot_text.h"

namespace kiln {
namespace {

GodotItem GodotItemOf(const PackedSprite& sprite) {
  const SpriteFacts& facts = sprite.facts();
  GodotItem item{.name = sprite.name, .sprite = &facts};
  const auto name_of = [&](const PackedClip& clip, int view) {
    return sprite.AnimationName(clip, view).substr(sprite.name.size() + 1);
  };
  for (const PackedClip& clip : sprite.clips) {
    const ClipTiming timing = clip.name.empty() ? ClipTiming{.step_seconds = 1} : ClipTiming(clip);
    for (int view = 0; view < facts.frames; ++view) {
      item.animations.push_back({name_of(clip, view), timing, clip.frames[view], /*has_normals=*/true});
      if (!clip.shadows.empty())
        item.animations.push_back({name_of(clip, view) + "/shadow", timing, clip.shadows[view]});
    }
  }
  // Facings run clockwise from north, so the middle one is south.
  item.first_animation = name_of(sprite.clips.front(), facts.variants > 1 ? 0 : facts.frames / 2);
  return item;
}

GodotItem GodotItemOf(const PackedSheet& sheet) {
  GodotItem item{.name = sheet.name, .sheet = &sheet.options};
  for (int row = 0; row < std::ssize(sheet.frames); ++row)
    item.animations.push_back(
        {sheet.RowName(row).empty() ? "default" : sheet.RowName(row), sheet.timing(), sheet.frames[row]});
  item.first_animation = item.animations[sheet.options.has_facings ? sheet.options.rows / 2 : 0].name;
  return item;
}

}  // namespace

std::vector<GodotItem> GodotItemsOf(const PackedAtlas& atlas) {
  std::vector<GodotItem> items;
  items.reserve(atlas.sprites.size() + atlas.sheets.size());
  for (const PackedSprite& sprite : atlas.sprites) items.push_back(GodotItemOf(sprite));
  for (const PackedSheet& sheet : atlas.sheets) items.push_back(GodotItemOf(sheet));
  // A sheet may have the name of a sprite beside it, and two names may differ only in letter case.
  std::set<std::string> taken;
  for (GodotItem& item : items) {
    item.file = GodotFileName(item.name);
    for (int number = 2; !taken.insert(FoldPath(item.file)).second; ++number)
      item.file = fmt::format("{} ({})", GodotFileName(item.name), number);
  }
  return items;
}

}  // namespace kiln
