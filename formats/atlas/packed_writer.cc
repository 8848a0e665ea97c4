#include "formats/atlas/packed_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/build_info.h"
#include "base/numbers.h"
#include "formats/document/json_writer.h"
#include "formats/sprite/atlas_writer.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/markers.h"

namespace kiln {
namespace {

JsonValue PairJson(glm::ivec2 pair) { return JsonValue::Array({pair.x, pair.y}).OnOneLine(); }

JsonValue FrameJson(const PackedFrame& frame, const Rect& area) {
  const glm::dvec2 pivot = glm::dvec2(frame.anchor) / glm::dvec2(frame.source_size);
  return JsonValue::Object({{"filename", frame.name},
                            {"rotated", false},
                            {"trimmed", true},
                            {"sourceSize", SizeJson(frame.source_size)},
                            {"spriteSourceSize", RectJson(Rect::At(frame.offset, area.size()))},
                            {"frame", RectJson(area)},
                            {"pivot", JsonValue::Object({{"x", pivot.x}, {"y", pivot.y}})}})
      .OnOneLine();
}

JsonValue PageJson(const PackedAtlas& atlas, int page, AtlasMap image, bool with_normal_maps) {
  // A page of nothing but black effects has no albedo, and its lit picture is the same.
  const auto file_of = [&](AtlasMap map) {
    return PageFileOf(page, atlas.HasMap(page, map) ? map : AtlasMap::kLit);
  };
  JsonValue json = JsonValue::Object({{"image", file_of(image)}});
  // Phaser pairs pages with normal maps by their order, so a page of effects, which has none, must name one
  // too.
  if (with_normal_maps) json.Set("normalMap", file_of(AtlasMap::kScreenNormal));
  JsonValue maps = JsonValue::Object();
  for (size_t i = 0; i < kAtlasMapNames.size(); ++i) {
    if (const auto map = static_cast<AtlasMap>(i); atlas.HasMap(page, map))
      maps.Set(kAtlasMapNames[i], PageFileOf(page, map));
  }
  JsonValue frames = JsonValue::Array();
  for (const PackedFrame& frame : atlas.frames) {
    if (atlas.PlaceOf(frame).page == page) frames.Append(FrameJson(frame, atlas.PlaceOf(frame).area));
  }
  json.Set("format", "RGBA8888");
  json.Set("size", SizeJson(atlas.pages()[page]).OnOneLine());
  json.Set("scale", 1);
  json.Set("maps", maps);
  json.Set("frames", frames);
  return json;
}

JsonValue NamesJson(const FrameTable& table, const PackedAtlas& atlas) {
  return JsonValue::ArrayOf(table, [&](const std::vector<int>& steps) {
    return JsonValue::ArrayOf(steps, [&](int frame) { return atlas.frames[frame].name; }).OnOneLine();
  });
}

JsonValue PackedClipJson(const PackedClip& clip, const LayerIndex* wardrobe, const PackedAtlas& atlas) {
  JsonValue json = JsonValue::Object({{"name", clip.name}, {"loop", clip.loops}});
  ClipTiming timing = clip;
  timing.durations.resize(clip.steps.size(), clip.step_seconds);
  WriteStepFacts(timing, json);
  json.Set("frames", NamesJson(clip.frames, atlas));
  if (!clip.shadows.empty()) json.Set("shadows", NamesJson(clip.shadows, atlas));
  const auto markers_of = [](const SpriteFacts& step) {
    JsonValue markers = JsonValue::Object();
    WriteMarkers({.sockets = step.sockets, .hit_boxes = step.hit_boxes}, markers);
    return markers.OnOneLine();
  };
  if (!clip.steps.front().sockets.empty() || !clip.steps.front().hit_boxes.empty())
    json.Set("markers", JsonValue::ArrayOf(clip.steps, markers_of));
  if (wardrobe == nullptr) return json;
  const auto order = std::ranges::find(wardrobe->orders, clip.name, &LayerIndex::Order::clip);
  if (order != wardrobe->orders.end()) json.Set("order", OrderStepsJson(*order));
  return json;
}

JsonValue ProjectionJson(const Projection& projection) {
  return JsonValue::Object({{"tile_w", projection.tile_width},
                            {"tile_h", projection.tile_height},
                            {"px_per_unit", projection.px_per_unit},
                            {"yaw", projection.yaw}})
      .OnOneLine();
}

JsonValue PackedSpriteJson(const PackedSprite& sprite, const LayerIndex* wardrobe, const PackedAtlas& atlas) {
  const SpriteFacts& facts = sprite.facts();
  const PackedFrame& first = atlas.frames[sprite.clips.front().frames.front().front()];
  JsonValue views = JsonValue::Array();
  for (int view = 0; view < facts.frames; ++view) views.Append(sprite.ViewName(view));
  JsonValue json = JsonValue::Object({{"size", PairJson(first.source_size)},
                                      {"anchor", PairJson(first.anchor)},
                                      {facts.variants > 1 ? "variants" : "facings", views.OnOneLine()},
                                      {"projection", ProjectionJson(facts.projection)},
                                      {"style", facts.is_pixel_art ? "pixel" : "smooth"},
                                      {"height_range", facts.height_range},
                                      {"emissive_scale", Rounded(facts.emissive_scale, 6)},
                                      {"footprint", PairJson(facts.footprint)}});
  if (facts.depth_range > 0) json.Set("depth_range", facts.depth_range);
  if (facts.ground) json.Set("ground", true);
  if (facts.wang)
    json.Set("wang",
             JsonValue::Object({{"p", facts.wang->p}, {"per_combo", facts.wang->per_combo}}).OnOneLine());
  WriteMarkers({.tints = facts.tints}, json);
  if (wardrobe != nullptr) WriteWardrobe(*wardrobe, json);
  json.Set("clips", JsonValue::ArrayOf(sprite.clips, [&](const PackedClip& clip) {
             return PackedClipJson(clip, wardrobe, atlas);
           }));
  return json;
}

JsonValue PackedSheetJson(const PackedSheet& sheet, const PackedAtlas& atlas) {
  const SheetOptions& options = sheet.options;
  JsonValue json = JsonValue::Object({{"size", PairJson(options.size)},
                                      {"anchor", PairJson(options.anchor)},
                                      {"fps", options.fps},
                                      {"loop", options.loop},
                                      {"emissive", options.emissive},
                                      {"plane", kPlaneNames[static_cast<int>(options.plane)]},
                                      {"nudge", options.nudge}});
  if (options.is_self_lit) json.Set("self_lit", true);
  if (options.mount) json.Set("mount", kMountNames[static_cast<int>(*options.mount)]);
  if (options.radius) json.Set("radius", *options.radius);
  if (!options.with.empty()) json.Set("with", JsonValue::ArrayOf(options.with).OnOneLine());
  JsonValue facings = JsonValue::Array();
  for (int row = 0; row < options.rows; ++row) facings.Append(sheet.RowName(row));
  if (options.has_facings) json.Set("facings", facings.OnOneLine());
  if (options.projection) json.Set("projection", ProjectionJson(*options.projection));
  if (options.heights)
    json.Set("heights", JsonValue::Array({options.heights->x, options.heights->y}).OnOneLine());
  json.Set("frames", NamesJson(sheet.frames, atlas));
  return json;
}

}  // namespace

std::string PageFileOf(int page, AtlasMap map) {
  return map == AtlasMap::kLit ? fmt::format("page{}.png", page)
                               : fmt::format("page{}_{}.png", page, kAtlasMapNames[static_cast<int>(map)]);
}

std::string PackedAtlasJson(const PackedAtlas& atlas, AtlasMap image, bool with_normal_maps) {
  JsonValue textures = JsonValue::Array();
  for (int page = 0; page < std::ssize(atlas.pages()); ++page)
    textures.Append(PageJson(atlas, page, image, with_normal_maps));
  const JsonValue meta = JsonValue::Object({{"app", "Kiln"},
                                            {"version", Version()},
                                            {"padding", atlas.padding()},
                                            {"animations", kAnimationsFile}});
  return JsonValue::Object({{"textures", textures}, {"meta", meta}}).Text();
}

std::string AnimationsJson(const PackedAtlas& atlas, const std::map<std::string, LayerIndex>& wardrobes) {
  JsonValue sprites = JsonValue::Object();
  for (const PackedSprite& sprite : atlas.sprites) {
    const auto wardrobe = wardrobes.find(sprite.name);
    sprites.Add(sprite.name,
                PackedSpriteJson(sprite, wardrobe == wardrobes.end() ? nullptr : &wardrobe->second, atlas));
  }
  JsonValue sheets = JsonValue::Object();
  for (const PackedSheet& sheet : atlas.sheets) sheets.Add(sheet.name, PackedSheetJson(sheet, atlas));
  return JsonValue::Object({{"version", 1}, {"sprites", sprites}, {"sheets", sheets}}).Text();
}

}  // namespace kiln
