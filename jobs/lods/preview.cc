#include "jobs/lods/preview.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <climits>
#include <vector>

#include "base/text.h"
#include "image/color.h"
#include "image/resample.h"
#include "jobs/lods/entry.h"
#include "render/bake/thumbnail.h"
#include "render/core/board.h"

namespace kiln::lods {
namespace {

constexpr int kPanelSide = 320;
constexpr Rgba kPanelColor{104, 112, 126, 255};

// Adds the model's positions to a surface, in no triangle, so that every level's thumbnail is framed alike.
Surface Framed(Surface surface, const Surface& model) {
  Part& part = surface.parts.front();
  for (const Part& other : model.parts)
    part.positions.insert(part.positions.end(), other.positions.begin(), other.positions.end());
  const auto pad = [&](auto& values) { values.resize(values.empty() ? 0 : part.positions.size()); };
  pad(part.normals);
  pad(part.tangents);
  pad(part.colors);
  std::ranges::for_each(part.uvs, pad);
  return surface;
}

// The client draws one side of a surface, unless it is marked two-sided or is a cut-out of foliage.
Surface AsClientCulls(Surface surface, bool is_foliage) {
  for (Material& material : surface.materials)
    material.culls_back_faces = material.one_sided && !(is_foliage && material.alpha_cutoff);
  return surface;
}

// Returns the surface's triangles, whole and each in a colour of its own.
Surface ColoredTriangles(const Surface& surface) {
  constexpr glm::dvec3 kColorStep(0.8191725, 0.6710436, 0.5497005);
  Part all;
  for (const Part& part : surface.parts) {
    for (const uint32_t index : part.indices) {
      const size_t triangle = all.indices.size() / 3;
      all.colors.emplace_back(0.15 + 0.8 * glm::fract(kColorStep * static_cast<double>(triangle)), 1);
      all.indices.push_back(all.positions.size());
      all.positions.push_back(part.positions[index]);
      all.normals.push_back(part.normals[index]);
    }
  }
  return {{std::move(all)}, {{.metallic = 0}}};
}

// Returns a picture over the panel's colour, stretched to `size` and centred in a panel of the given height.
Image PanelOf(Image picture, glm::ivec2 size, int height = kPanelSide) {
  for (Rgba& texel : picture.cells)
    texel = EncodeSrgb(glm::mix(DecodeSrgb(kPanelColor), DecodeSrgb(texel), ShareOf(texel.a)));
  size = glm::clamp(size, glm::ivec2(1), glm::ivec2(kPanelSide, height));
  picture = Resampled(std::move(picture), size.x, size.y, Edges::kClamp);
  Image panel(kPanelSide, height, kPanelColor);
  for (int y = 0; y < size.y; ++y)
    std::copy_n(&picture.at(0, y), size.x, &panel.at((kPanelSide - size.x) / 2, (height - size.y) / 2 + y));
  return panel;
}

// Returns `shape` scaled to fill a panel.
glm::dvec2 Fitted(const glm::dvec2& shape) { return shape * (kPanelSide / std::max(shape.x, shape.y)); }

// Returns the view that is nearest to the thumbnails' side, which is the front right.
Image FrontView(const Image& views, const ViewsLayout& layout) {
  const int view = (layout.views * 27 + 16) / 32 % layout.views;
  const glm::ivec2 corner = layout.tile * glm::ivec2(view % layout.columns, view / layout.columns);
  Image tile(layout.tile.x, layout.tile.y);
  for (int y = 0; y < tile.height; ++y)
    std::copy_n(&views.at(corner.x, corner.y + y), tile.width, &tile.at(0, y));
  return tile;
}

std::string RangeOf(const Level& level) {
  if (level.shadows_only) return "only in shadows";
  if (level.start == 0) return level.end ? "to " + DistanceText(*level.end) + " m" : "at any distance";
  if (!level.end) return "beyond " + DistanceText(level.start) + " m";
  return fmt::format("{} to {} m", DistanceText(level.start), DistanceText(*level.end));
}

// The pictures of one level, with their sizes in a panel.
struct Column {
  Image look;
  glm::dvec2 look_size{kPanelSide};
  // About how many metres the panel's side spans.
  double metres = 0;
  Image build;
  glm::dvec2 build_size{kPanelSide};
};

Column ViewsColumn(const Image& views, const ViewsLayout& layout) {
  const glm::dvec2 quad(2 * layout.half_width, layout.top - layout.bottom);
  return {FrontView(views, layout), Fitted(quad), std::max(quad.x, quad.y), views,
          Fitted({views.width, views.height})};
}

absl::StatusOr<Column> MeshColumn(gl::Device& device, const Surface& level, const Surface& model,
                                  bool is_foliage) {
  const auto draw = [&](Surface surface) {
    return DrawThumbnail(device, Framed(std::move(surface), model), kPanelSide, /*head_on=*/false);
  };
  const glm::dvec3 size = model.Bounds().size();
  Column column{.metres = 1.1 * std::max({size.x, size.y, size.z})};
  KILN_ASSIGN_OR_RETURN(column.look, draw(AsClientCulls(level, is_foliage)));
  KILN_ASSIGN_OR_RETURN(column.build, draw(ColoredTriangles(level)));
  return column;
}

BoardPanel OnScreenPanel(const Level& level, const Column& column, const v1::LodsJob& job) {
  constexpr int kHeight = kPanelSide / 2;
  const double distance = level.start > 0 ? level.start : level.end.value_or(0);
  if (distance == 0) return {.picture = Image(kPanelSide, kHeight, kBoardColor)};
  // A level that would not fit is shown from farther away.
  const double pixels = std::min<double>(column.metres * FocalLength(job) / distance, kHeight);
  return {"About its size on screen at " + DistanceText(column.metres * FocalLength(job) / pixels) + " m",
          PanelOf(column.look, column.look_size * (pixels / kPanelSide), kHeight)};
}

}  // namespace

absl::StatusOr<Image> DrawPreview(gl::Device& device, std::span<const Level> levels, const Image& views,
                                  const v1::LodsJob& job, const ProgressCallback& on_progress) {
  std::vector<BoardPanel> panels(3 * levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(i) / static_cast<double>(levels.size())));
    const Level& level = levels[i];
    KILN_ASSIGN_OR_RETURN(const Column column,
                          level.views ? ViewsColumn(views, *level.views)
                                      : MeshColumn(device, level.surface, levels[0].surface, job.foliage()));
    panels[i] = {
        fmt::format("{}: {}, {}", level.name, CountOf(level.TriangleCount(), "triangle"), RangeOf(level)),
        PanelOf(column.look, column.look_size)};
    panels[levels.size() + i] = {level.error == 0
                                     ? "The model itself"
                                     : fmt::format("Differs by about {} m", DistanceText(level.error)),
                                 PanelOf(column.build, column.build_size)};
    panels[2 * levels.size() + i] = OnScreenPanel(level, column, job);
  }
  for (size_t i = 0; i < panels.size(); i += levels.size()) panels[i].starts_row = true;
  return DrawBoard(panels, INT_MAX);
}

}  // namespace kiln::lods
