#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "formats/model/budget.h"
#include "formats/model/reader.h"
#include "formats/model/source_material.h"

namespace kiln {

// Finds and decodes the pictures of one FBX or OBJ file, each once.
class PictureFinder {
 public:
  PictureFinder(const ModelFile& file, PictureCache& cache, ModelBudget& budget, Problems& problems)
      : file_(file), cache_(cache), budget_(budget), problems_(problems) {}

  // Returns the decoded picture. Returns null if no pictures are wanted, or with a problem if it is missing
  // or cannot be read.
  std::shared_ptr<const Image> Find(const SourcePicture& picture, const SourceMaterial& material);

 private:
  struct Found {
    std::shared_ptr<const Image> image;
    // Without an image: the problem's code, and words that complete "the picture ...".
    std::optional<ProblemCode> code;
    std::string complaint;
  };

  Found Load(const SourcePicture& picture);
  Found Decode(std::string_view bytes, std::string_view name);

  const ModelFile& file_;
  PictureCache& cache_;
  ModelBudget& budget_;
  Problems& problems_;
  // What has been found, by the picture's name, what is unsupported about this use of it, and the first place
  // where it may be or the bytes where it is embedded.
  std::map<std::tuple<std::string, std::string, std::string, const void*>, Found> found_;
};

}  // namespace kiln
