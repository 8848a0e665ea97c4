#include "formats/effects/art.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/limits.h"
#include "formats/model/reader.h"
#include "formats/picture/animation.h"
#include "formats/picture/picture.h"
#include "image/blit.h"
#include "render/effects/parts.h"
#include "render/effects/shape.h"
#include "render/embedded.h"
#include "render/geometry/pose.h"

namespace kiln {
namespace {

absl::StatusOr<std::vector<TimedPicture>> DecodeArtFrames(std::string_view bytes, const std::string& name) {
  if (IsAnimation(bytes)) return DecodeAnimation(bytes);
  KILN_ASSIGN_OR_RETURN(Image picture, DecodeUpright(bytes, name));
  return std::vector<TimedPicture>{{std::move(picture)}};
}

bool IsSquareOfBlack(const Layer& layer, const LayerArt& art) {
  return !art.frames.empty() && !art.has_alpha && art.frames.front()->at(0, 0) == Rgba{0, 0, 0, 255} &&
         RangeOf(layer, "add").x == 0 && RangeOf(layer, "tones").x == 0;
}

// A mask counts by its brightness, and what is clear in it counts as black.
std::shared_ptr<const Image> LevelsOf(const Image& picture) {
  return std::make_shared<const Image>(Transformed(picture, [](Rgba texel) {
    const auto level = static_cast<uint8_t>((3 * texel.r + 6 * texel.g + texel.b) * texel.a / 2550);
    return Rgba{level, level, level, 255};
  }));
}

// Takes a surface from glTF's axes to (forward, right, up), with a longest side of 1. Its origin stays its
// pivot, unless that is far outside it, as for one object of a larger scene.
void FitToLayer(Surface& surface) {
  const Box bounds = surface.Bounds();
  const double side = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
  const bool is_near = glm::length(glm::clamp(glm::dvec3(0), bounds.low, bounds.high)) <= side;
  const glm::vec3 pivot = is_near ? glm::dvec3(0) : bounds.Foot();
  const auto turned = [](const glm::vec3& vector) { return glm::vec3(vector.z, -vector.x, vector.y); };
  for (Part& part : surface.parts) {
    for (glm::vec3& position : part.positions) position = turned(position - pivot) / static_cast<float>(side);
    for (glm::vec3& normal : part.normals) normal = turned(normal);
  }
  // The alpha of an opaque material means nothing.
  for (Material& material : surface.materials) {
    if (material.Cutoff()) continue;
    material.base_color.a = 1;
    std::shared_ptr<const Image>& image = material.maps[kBaseMap].image;
    if (image && HasAlphaBelow(*image, 255))
      image = std::make_shared<const Image>(Transformed(*image, [](Rgba texel) {
        return Rgba{texel.r, texel.g, texel.b, 255};
      }));
  }
}

// Returns how many triangles of models a layer and its children draw at once.
double TrianglesOf(const Layer& layer) {
  double each = layer.art && layer.art->model ? static_cast<double>(layer.art->model->TriangleCount()) : 0;
  for (const Layer& child : layer.children) each += TrianglesOf(child);
  return each > 0 ? each * RangeOf(layer, "count").x : 0;
}

}  // namespace

void ArtLoader::Load(Effect& effect, int targets) {
  ForEachLayer(effect.layers, [&](Layer& layer) {
    if (!layer.picture && !layer.model && !layer.mask) return;
    LayerArt art = layer.picture ? PictureOf(layer.picture) : LayerArt();
    if (!art.frames.empty()) CutGrid(layer, art);
    if (IsSquareOfBlack(layer, art))
      problems_.Warning(
          "opaque-picture", PlaceOf(layer.picture),
          R"(it has no alpha, so its black will show; if that is meant to be clear, set "add" or "tones")");
    if (layer.model) art.model = ModelOf(layer.model);
    if (layer.mask) art.mask = MaskOf(layer.mask);
    layer.art = std::make_shared<const LayerArt>(std::move(art));
  });
  for (const Effect& form : FormsOf(effect)) {
    if (!problems_.has_errors()) CheckTriangles(form, targets);
  }
}

bool ArtLoader::Admit(int64_t texels, const Mention& mention) {
  const bool had_room = texels_ <= limits::kEffectTexels;
  texels_ += texels;
  if (had_room && texels_ > limits::kEffectTexels)
    problems_.Error("too-large", PlaceOf(mention),
                    fmt::format("the effects' pictures have over {} pixels in all; use smaller ones",
                                limits::kEffectTexels));
  return texels_ <= limits::kEffectTexels;
}

std::shared_ptr<const Image> ArtLoader::MaskOf(const Mention& mention) {
  const LayerArt& art = PictureOf(mention);
  if (art.frames.empty()) return nullptr;
  const Image& picture = *art.frames.front();
  std::shared_ptr<const Image>& mask = masks_[&picture];
  if (!mask && Admit(std::ssize(picture.cells), mention)) mask = LevelsOf(picture);
  return mask;
}

const LayerArt& ArtLoader::PictureOf(const Mention& mention) {
  const std::string path = FindArtFile({mention}, inputs_, problems_).value_or("");
  const auto [entry, is_new] = pictures_.try_emplace(path);
  LayerArt& art = entry->second;
  if (!is_new || path.empty() || texels_ > limits::kEffectTexels) return art;
  const std::optional<std::string> bytes = inputs_.ReadReference(PlaceOf(mention), mention.text, problems_);
  if (!bytes) return art;
  absl::StatusOr<std::vector<TimedPicture>> frames = DecodeArtFrames(*bytes, path);
  if (!frames.ok()) {
    problems_.Error(
        CodeOfPictureError(frames.status()), PlaceOf(mention),
        fmt::format("the picture \"{}\" {}", Printable(mention.text, 300), MessageOf(frames.status())));
    return art;
  }
  double end = 0;
  for (TimedPicture& frame : *frames) {
    if (!Admit(std::ssize(frame.picture.cells), mention)) break;
    art.has_alpha = art.has_alpha || HasAlphaBelow(frame.picture, 255);
    art.frames.push_back(std::make_shared<const Image>(std::move(frame.picture)));
    end += frame.seconds > 0 ? frame.seconds : kUnsetDelaySeconds;
    if (frames->size() > 1) art.frame_ends.push_back(static_cast<float>(end));
  }
  return art;
}

void ArtLoader::CutGrid(const Layer& layer, LayerArt& art) {
  const glm::ivec2 grid(RangeOf(layer, "columns").x, RangeOf(layer, "rows").x);
  const auto wanted = static_cast<size_t>(RangeOf(layer, "frames").x);
  const Image& picture = *art.frames.front();
  const auto refuse = [&](ProblemCode code, const std::string& message) {
    problems_.Error(code, PlaceOf(layer.picture), message);
  };
  if (grid != glm::ivec2(1)) {
    if (art.frames.size() > 1)
      return refuse("bad-value",
                    R"(it is animated, so it cannot be a grid too; leave out "columns" and "rows")");
    if (picture.size() % grid != glm::ivec2(0))
      return refuse("wrong-size",
                    fmt::format("it is {}x{}, which does not divide into {} columns and {} rows",
                                picture.width, picture.height, grid.x, grid.y));
    std::vector<std::shared_ptr<const Image>>& cells = cells_[{&picture, grid.x, grid.y}];
    if (cells.empty() && !Admit(std::ssize(picture.cells), layer.picture)) return;
    const glm::ivec2 size = picture.size() / grid;
    for (int i = static_cast<int>(cells.size()); i < grid.x * grid.y; ++i)
      cells.push_back(std::make_shared<const Image>(
          Cropped(picture, Rect::At(glm::ivec2(i % grid.x, i / grid.x) * size, size))));
    art.frames = cells;
    // A grid's last row is seldom full.
    const auto is_clear = [](Rgba texel) { return texel.a == 0; };
    while (wanted == 0 && art.frames.size() > 1 && std::ranges::all_of(art.frames.back()->cells, is_clear))
      art.frames.pop_back();
  }
  if (wanted > art.frames.size())
    return refuse("out-of-range",
                  fmt::format(R"("frames" is {}, but it has {}; give its "columns" and "rows")", wanted,
                              art.frames.size()));
  if (wanted > 0) art.frames.resize(wanted);
  art.frame_ends.resize(std::min(art.frame_ends.size(), art.frames.size()));
}

std::shared_ptr<const Surface> ArtLoader::ModelOf(const Mention& mention) {
  const bool is_built_in = NamesBuiltInModel(mention.text);
  const std::string path = is_built_in
                               ? AsciiLower(mention.text)
                               : FindArtFile({mention, /*is_model=*/true}, inputs_, problems_).value_or("");
  const auto [entry, is_new] = models_.try_emplace(path);
  if (!is_new || path.empty()) return entry->second;
  // A model is read only if its own problems have no error.
  Problems own;
  const std::string file = path + ".glb";
  const std::optional<Model> model =
      is_built_in ? ReadModel({inputs_, file, EmbeddedFile(file), {}}, model_pictures_, own)
                  : ReadModel(inputs_, path, {}, model_pictures_, own);
  problems_.Append(own);
  if (!model) return nullptr;
  Surface surface = PoseAtRest(*model);
  if (surface.parts.empty() || !surface.IsFinite() || !(glm::length(surface.Bounds().size()) > 1e-9)) {
    problems_.Error("empty-model", PlaceOf(mention),
                    fmt::format("\"{}\" has no triangles to draw", Printable(mention.text, 300)));
    return nullptr;
  }
  FitToLayer(surface);
  return entry->second = std::make_shared<const Surface>(std::move(surface));
}

void ArtLoader::CheckTriangles(const Effect& effect, int targets) {
  double triangles = 0;
  for (const Layer& layer : effect.layers) {
    const Anchor at = layer.cue.at;
    const int copies = at == Anchor::kOrigin || at == Anchor::kTarget || at == Anchor::kHop ? 1 : targets;
    triangles += copies * effect.LapsAtOnce(effect.SpanOf(layer)) * TrianglesOf(layer);
    if (triangles <= limits::kEffectTriangles) continue;
    const Mention* model = nullptr;
    const std::span<const Layer> tree(&layer, 1);
    ForEachLayer(tree, [&](const Layer& each) { model = each.model ? &each.model : model; });
    return problems_.Error(
        "too-large", PlaceOf(*model),
        fmt::format("with this, the effect's models have {} triangles at once, and the limit is {}; "
                    "decimate it, or draw fewer",
                    triangles, limits::kEffectTriangles));
  }
}

}  // namespace kiln
