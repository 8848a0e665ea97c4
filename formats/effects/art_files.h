// Finds the pictures and models that effects name, without reading them.
#pragma once

#include <span>

#include "formats/trees.h"
#include "render/effects/effect.h"

namespace kiln {

inline Place PlaceOf(const Mention& mention) { return {mention.file, mention.pointer}; }

struct ArtFile {
  // Returns whether a file of this name could have been meant, going by its extension.
  bool CouldBe(std::string_view name) const;

  Mention mention;
  bool is_model = false;
};

// Returns whether a layer's `model` is meant as one of Kiln's: it is then a bare name, and no path.
bool NamesBuiltInModel(std::string_view model);

// Lists the files that an effect's layers name. Kiln's own models are left out.
std::vector<ArtFile> ArtFilesOf(const Effect& effect);

// Returns the file's path among the inputs, or else reports it with the nearest names.
std::optional<std::string> FindArtFile(const ArtFile& file, const InputTree& inputs, Problems& problems);

}  // namespace kiln
