// What ties a body to its layers and skins: the cut-outs, the index, the order of drawing and the outfits'
// sheet.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/reader.h"
#include "formats/sprite/writer.h"
#include "jobs/bake/steps.h"
#include "jobs/kit/handover.h"
#include "render/bake/preview.h"

namespace kiln::bake {
namespace {

constexpr const char* kPatchesFile = "patches";

// Reads what the other tasks of a sprite left for the one that sums them up.
class Wardrobe {
 public:
  Wardrobe(const v1::BakeTask& task, const InputTree& inputs, Problems& problems)
      : task_(task),
        inputs_(inputs),
        problems_(problems),
        index_(IndexOf(task.settings())),
        clips_(ClipsIn(inputs, kBodyFolder, problems)) {}

  const LayerIndex& index() const { return index_; }

  void CheckTints() {
    std::set<std::string> found;
    for (const std::string& folder : Attire{.layers = LayerNames()}.Folders()) {
      for (const SpriteTint& tint : FirstStepOf(folder).tints) found.insert(tint.name);
    }
    for (const v1::Tint& tint : task_.settings().tints()) {
      if (found.contains(tint.name())) continue;
      problems_.Add(
          std::ranges::count(task_.shared_tints(), tint.name()) > 0 ? Severity::kWarning : Severity::kError,
          "unused-tint", {},
          fmt::format(
              R"(the tint "{}" covers no texel of "{}"; name nodes that have meshes, or take its colour from albedo.png, and see that no earlier tint takes it all)",
              tint.name(), task_.name()));
    }
  }

  absl::Status FindOrders(Context& context) {
    std::vector<v1::LayerPatches> layers(index_.layers.size());
    for (size_t i = 0; i < layers.size(); ++i) {
      const std::string folder = JoinPath(kBodyFolder, FolderOfPiece("", index_.layers[i].name));
      layers[i].ParseFromString(inputs_.Read(JoinPath(folder, kPatchesFile), problems_).value_or(""));
    }
    index_.body_height_range = FirstStepOf("").height_range;
    if (!layers.empty() &&
        int64_t{layers.front().patches_size()} * std::ssize(layers) > limits::kJsonValues / 2)
      return context.Refuse("too-large", {},
                            fmt::format("its layers have over {} frames in all; bake them in two sprites",
                                        limits::kJsonValues / 2));
    int frame = 0;
    for (size_t clip = 0; clip < clips_.size() && !layers.empty(); ++clip) {
      LayerIndex::Order& order = index_.orders.emplace_back(LayerIndex::Order{clips_[clip].name});
      order.steps.assign(clips_[clip].folders.size(), std::vector<std::vector<int>>(FirstStepOf("").frames));
      for (std::vector<std::vector<int>>& step : order.steps) {
        for (std::vector<int>& facing : step) facing = DrawingOrder(PatchesAt(frame++, layers));
        KILN_RETURN_IF_ERROR(context.Advance(0.8 * Fraction(frame, layers.front().patches_size())));
      }
    }
    return absl::OkStatus();
  }

  // Returns the first step of the body in those outfits, layers and skins.
  Sprite Dressed(const std::vector<std::string>& names) {
    std::vector<const Sprite*> pieces;
    for (const std::string& folder : index_.Wear(names).Folders()) pieces.push_back(&FirstStepOf(folder));
    return Dress(pieces);
  }

  std::vector<std::string> LayerNames() const {
    std::vector<std::string> names(index_.layers.size());
    std::ranges::transform(index_.layers, names.begin(), &LayerIndex::Layer::name);
    return names;
  }

 private:
  static std::vector<LayerPatch> PatchesAt(int frame, std::span<const v1::LayerPatches> layers) {
    std::vector<LayerPatch> patches(layers.size());
    for (size_t i = 0; i < layers.size() && frame < layers[i].patches_size(); ++i) {
      const v1::LayerPatches::Patch& patch = layers[i].patches(frame);
      patches[i] = {{patch.places().begin(), patch.places().end()},
                    {patch.nearnesses().begin(), patch.nearnesses().end()}};
    }
    return patches;
  }

  const Sprite& FirstStepOf(const std::string& piece) {
    const auto [entry, is_new] = first_steps_.try_emplace(piece);
    if (!is_new) return entry->second;
    const std::string folder =
        piece.empty() && !clips_.empty() ? clips_.front().folders.front() : JoinPath(kBodyFolder, piece);
    if (std::optional<SetMember> read = ReadSprite(inputs_, folder, left_to_the_bake_))
      entry->second = std::move(read->sprite);
    return entry->second;
  }

  const v1::BakeTask& task_;
  const InputTree& inputs_;
  Problems& problems_;
  // A sprite's own task has warned of any rule that it breaks, as a ground tile with a hole does.
  Problems left_to_the_bake_;
  LayerIndex index_;
  std::vector<IndexedClip> clips_;
  std::map<std::string, Sprite> first_steps_;
};

absl::Status WriteOutfitSheet(const v1::BakeTask& task, Wardrobe& wardrobe, OutputTree& outputs) {
  std::vector<NamedSprite> outfits;
  for (const LayerIndex::Outfit& outfit : wardrobe.index().outfits) {
    outfits.push_back({outfit.name, wardrobe.Dressed({outfit.name})});
    if (!task.thumbnail()) continue;
    KILN_RETURN_IF_ERROR(
        outputs.WriteEncoded(JoinPath(kHandoverFolder, CaptionOfOutfit(task.name(), outfit.name)),
                             EncodePng(DrawThumbnail(outfits.back().sprite))));
  }
  const std::vector<std::string> layers = wardrobe.LayerNames();
  if (outfits.empty() && !layers.empty()) outfits.push_back({"all layers", wardrobe.Dressed(layers)});
  std::vector<NamedSprite> others = {{"body", wardrobe.Dressed({})}};
  for (const std::string& layer : layers) others.push_back({layer, wardrobe.Dressed({layer})});
  // A skin may show only on the layers, so it wears the first outfit.
  for (const std::string& skin : wardrobe.index().skins) {
    std::vector<std::string> worn =
        wardrobe.index().outfits.empty() ? layers : wardrobe.index().outfits.front().wears;
    worn.push_back(skin);
    others.push_back({skin, wardrobe.Dressed(worn)});
  }
  return outputs.WriteEncoded(JoinPath(task.name(), "outfits.png"),
                              EncodePng(DrawOutfits(outfits, others), {.quick = true, .opaque = true}));
}

}  // namespace

absl::Status CutOutBody(const InputTree& inputs, std::span<SetMember> layer, Context& context) {
  Problems& problems = context.problems();
  size_t step = 0;
  for (const IndexedClip& clip : ClipsIn(inputs, kBodyFolder, problems)) {
    for (const std::string& folder : clip.folders) {
      const std::optional<DepthMap> body = ReadDepthMap(inputs, folder, problems);
      if (!body || step == layer.size()) return absl::OkStatus();
      KILN_RETURN_IF_ERROR(context.Advance(0.8));
      for (Sprite* sprite : SpritesOf(layer.subspan(step++, 1))) MarkBehindBody(*body, *sprite);
    }
  }
  return absl::OkStatus();
}

absl::Status HandOverPiece(const v1::BakeTask& task, std::span<const SetMember> sprites,
                           OutputTree& outputs) {
  KILN_RETURN_IF_ERROR(
      WriteSprite({sprites.front().sprite}, task.name(), std::string(kHandoverFolder), outputs));
  if (task.has_skin()) return absl::OkStatus();
  v1::LayerPatches message;
  for (const SetMember& step : sprites) {
    for (int frame = 0; frame < step.sprite.frames; ++frame) {
      const LayerPatch patch = PatchOf(step.sprite, frame);
      v1::LayerPatches::Patch& entry = *message.add_patches();
      entry.mutable_places()->Assign(patch.places.begin(), patch.places.end());
      entry.mutable_nearnesses()->Assign(patch.nearnesses.begin(), patch.nearnesses.end());
    }
  }
  return outputs.Write(JoinPath(kHandoverFolder, kPatchesFile), message.SerializeAsString());
}

absl::Status SumUp(const v1::BakeTask& task, const InputTree& inputs, Context& context, OutputTree& outputs) {
  Wardrobe wardrobe(task, inputs, context.problems());
  wardrobe.CheckTints();
  if (context.problems().has_errors() || wardrobe.index().Names().empty()) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(wardrobe.FindOrders(context));
  KILN_RETURN_IF_ERROR(WriteOutfitSheet(task, wardrobe, outputs));
  return outputs.Write(JoinPath(task.name(), kLayerIndex), LayerIndexJson(wardrobe.index()));
}

}  // namespace kiln::bake
