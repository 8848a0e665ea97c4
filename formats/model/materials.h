#pragma once

#include <map>
#include <span>
#include <tuple>

#include "formats/model/budget.h"
#include "formats/model/polygons.h"
#include "formats/model/reader.h"
#include "formats/model/source_material.h"

namespace kiln {

// Makes a glTF-style material from what an FBX or MTL file describes. It finds and decodes each picture once.
class MaterialImporter {
 public:
  MaterialImporter(const ModelFile& file, PictureCache& pictures, ModelBudget& budget, Problems& problems)
      : file_(file), cache_(pictures), budget_(budget), problems_(problems) {}

  // Each map's `uv_set` is an index into `uv_sets`. If there are none, no picture is read.
  Material Import(const SourceMaterial& source, std::span<const UvSet> uv_sets);
  // Returns whether the material has a colour picture that can be read.
  bool HasColorPicture(const SourceMaterial& source) {
    const std::optional<SourcePicture>& picture = source.pictures[kColorRole];
    return picture && FindPicture(*picture, source) != nullptr;
  }

 private:
  using Picture = std::shared_ptr<const Image>;
  using Maps = std::array<TextureMap, kRoleCount>;
  enum class Packing { kMask, kMetalRough, kMetalGloss };

  struct Found {
    Picture image;
    // Without an image: the problem's code, and words that complete "the picture ...".
    std::optional<ProblemCode> code;
    std::string complaint;
  };

  // Returns null if no pictures are wanted, or with a problem if this one is missing or cannot be read.
  Picture FindPicture(const SourcePicture& picture, const SourceMaterial& material);
  Found LoadPicture(const SourcePicture& picture);
  Found DecodeAndCount(std::string_view bytes, std::string_view name);
  void SetColor(const SourceMaterial& source, const Maps& maps, Material& material);
  void SetMetalAndRoughness(const SourceMaterial& source, const Maps& maps, Material& material);
  // Packs two pictures, of which either may be null, into the channels of one.
  Picture Pack(Packing packing, const Picture& first, const Picture& second);

  const ModelFile& file_;
  PictureCache& cache_;
  ModelBudget& budget_;
  Problems& problems_;
  // What has been found, by the picture's name, what is unsupported about this use of it, and the first place
  // where it may be or the bytes where it is embedded.
  std::map<std::tuple<std::string, std::string, std::string, const void*>, Found> found_;
  std::map<std::tuple<Packing, Picture, Picture>, Picture> packed_;
};

// Returns the index of the texture coordinates that a picture reads.
int UvSetOf(const SourcePicture& picture, std::span<const UvSet> uv_sets);

}  // namespace kiln
