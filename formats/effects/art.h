// Loads the pictures and models that effects' layers show.
#pragma once

#include <map>

#include "formats/effects/art_files.h"
#include "formats/picture/picture_cache.h"
#include "render/effects/art.h"

namespace kiln {

// Reads each file only once, however many layers and effects show it.
class ArtLoader {
 public:
  ArtLoader(const InputTree& inputs, Problems& problems) : inputs_(inputs), problems_(problems) {}

  // Gives each of the effect's layers its `art`. Do not draw it after an error.
  void Load(Effect& effect, int targets = 1);

 private:
  // Returns a picture's frames, which are none after an error.
  const LayerArt& PictureOf(const Mention& mention);
  std::shared_ptr<const Surface> ModelOf(const Mention& mention);
  void CutGrid(const Layer& layer, LayerArt& art);
  std::shared_ptr<const Image> MaskOf(const Mention& mention);
  // Counts pixels that are about to be kept. Returns false, after an error, if there are too many.
  bool Admit(int64_t texels, const Mention& mention);
  void CheckTriangles(const Effect& effect, int targets);

  const InputTree& inputs_;
  Problems& problems_;
  PictureCache model_pictures_;
  // These are keyed by a file's path, or by the name of one of Kiln's models.
  std::map<std::string, LayerArt> pictures_;
  std::map<std::string, std::shared_ptr<const Surface>> models_;
  // The cells of each picture that has been cut, by its columns and rows.
  std::map<std::tuple<const Image*, int, int>, std::vector<std::shared_ptr<const Image>>> cells_;
  std::map<const Image*, std::shared_ptr<const Image>> masks_;
  int64_t texels_ = 0;
};

}  // namespace kiln
