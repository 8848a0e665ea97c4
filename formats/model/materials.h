#pragma once

#include <map>
#include <span>
#include <tuple>

#include "formats/model/picture_finder.h"
#include "formats/model/polygons.h"

namespace kiln {

// Makes glTF's kind of material from what an FBX or MTL file describes.
class MaterialImporter {
 public:
  MaterialImporter(const ModelFile& file, PictureCache& pictures, ModelBudget& budget, Problems& problems)
      : finder_(file, pictures, budget, problems), budget_(budget), problems_(problems) {}

  // Each map's `uv_set` is an index into `uv_sets`. If there are none, no picture is read.
  Material Import(const SourceMaterial& source, std::span<const UvSet> uv_sets);
  // Returns whether the material has a colour picture that can be read.
  bool HasColorPicture(const SourceMaterial& source) {
    const std::optional<SourcePicture>& picture = source.pictures[kColorRole];
    return picture && finder_.Find(*picture, source) != nullptr;
  }

 private:
  using Picture = std::shared_ptr<const Image>;
  using Maps = std::array<TextureMap, kRoleCount>;
  enum class Packing { kMask, kMetalRough, kMetalGloss };

  void SetColor(const SourceMaterial& source, const Maps& maps, Material& material);
  void SetMetalAndRoughness(const SourceMaterial& source, const Maps& maps, Material& material);
  // Packs two pictures, of which either may be null, into the channels of one.
  Picture Pack(Packing packing, const Picture& first, const Picture& second);

  PictureFinder finder_;
  ModelBudget& budget_;
  Problems& problems_;
  std::map<std::tuple<Packing, Picture, Picture>, Picture> packed_;
};

// Returns the index of the texture coordinates that a picture reads.
int UvSetOf(const SourcePicture& picture, std::span<const UvSet> uv_sets);

}  // namespace kiln
