#include "render/atlas/packed_atlas.h"

#include <fmt/core.h>

#include <algorithm>

#include "image/bleed.h"
#include "image/blit.h"
#include "image/packing.h"

namespace kiln {
namespace {

const Image& PictureOf(const AtlasMaps& maps, AtlasMap map) {
  return map == AtlasMap::kCut && maps[map].cells.empty() ? maps[AtlasMap::kLit] : maps[map];
}

// Engines draw these maps as they are, and may filter them.
bool IsDrawn(AtlasMap map) {
  return map == AtlasMap::kLit || map == AtlasMap::kAlbedo || map == AtlasMap::kCut;
}

void PasteMap(const AtlasMaps& maps, AtlasMap map, glm::ivec2 corner, Image& page) {
  const Image& picture = PictureOf(maps, map);
  if (!picture.cells.empty()) return Paste(picture, page, corner.x, corner.y);
  Paste(Transformed(maps[AtlasMap::kLit], [](Rgba texel) { return Rgba{.a = texel.a}; }), page, corner.x,
        corner.y);
}

}  // namespace

std::string PackedSprite::ViewName(int view) const {
  return facts().variants > 1 ? std::to_string(view) : FacingName(view, facts().frames);
}

std::string PackedSprite::AnimationName(const PackedClip& clip, int view) const {
  return fmt::format("{}/{}{}{}", name, clip.name, clip.name.empty() ? "" : "/", ViewName(view));
}

std::string PackedSheet::RowName(int row) const {
  return options.has_facings ? FacingName(row, options.rows) : options.rows > 1 ? std::to_string(row) : "";
}

std::string PackedSheet::AnimationName(int row) const {
  return RowName(row).empty() ? name : fmt::format("{}/{}", name, RowName(row));
}

int PackedAtlas::AddFrame(std::string name, Cutout cutout, const std::string& digest, glm::ivec2 source_size,
                          glm::ivec2 anchor) {
  const auto [entry, is_new] = by_digest_.try_emplace(digest, cutouts_.size());
  if (is_new) {
    texels_ += std::ssize(cutout.maps[AtlasMap::kLit].cells);
    cutouts_.push_back(std::move(cutout.maps));
  }
  frames.push_back({std::move(name), entry->second, cutout.offset, source_size, anchor});
  return static_cast<int>(frames.size()) - 1;
}

void PackedAtlas::Pack(int max_side, int padding) {
  std::vector<glm::ivec2> sizes(cutouts_.size());
  std::ranges::transform(cutouts_, sizes.begin(), &AtlasMaps::size);
  const Packing packing = PackRectangles(sizes, max_side, padding);
  padding_ = padding;
  pages_ = packing.pages;
  page_maps_.assign(pages_.size(), 0);
  for (size_t i = 0; i < sizes.size(); ++i) {
    const auto [page, corner] = packing.spots[i];
    places_.push_back({page, Rect::At(corner, sizes[i])});
    for (size_t map = 0; map < kAtlasMapNames.size(); ++map)
      page_maps_[page] |= (cutouts_[i].pictures[map].cells.empty() ? 0 : 1) << map;
  }
}

Image PackedAtlas::Untrimmed(const PackedFrame& frame, AtlasMap map) const {
  Image whole(frame.source_size);
  PasteMap(MapsOf(frame), map, frame.offset, whole);
  return whole;
}

double PackedAtlas::Fill() const {
  double filled = 0;
  double all = 0;
  for (const Place& place : places_)
    filled += 1.0 * (place.area.width + padding_) * (place.area.height + padding_);
  for (const glm::ivec2 size : pages_) all += 1.0 * (size.x - padding_) * (size.y - padding_);
  return filled / all;
}

bool PackedAtlas::HasMap(int page, AtlasMap map) const {
  const auto has_it = [&](uint32_t maps) { return (maps >> static_cast<int>(map) & 1) != 0; };
  return map == AtlasMap::kCut ? std::ranges::any_of(page_maps_, has_it) : has_it(page_maps_[page]);
}

Image PackedAtlas::DrawPage(int page, AtlasMap map) const {
  Image picture(pages_[page]);
  for (size_t i = 0; i < places_.size(); ++i) {
    if (places_[i].page == page) PasteMap(cutouts_[i], map, places_[i].area.corner(), picture);
  }
  if (padding_ > 0 && (IsDrawn(map) || map == AtlasMap::kScreenNormal)) PadEdges(picture);
  return picture;
}

}  // namespace kiln
