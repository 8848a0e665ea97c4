#include "formats/effects/art_files.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/extensions.h"
#include "formats/model/outline.h"

namespace kiln {

bool ArtFile::CouldBe(std::string_view name) const {
  return is_model ? HasModelExtension(name)
                  : HasPictureExtension(name) || HasEnding(name, {".gif", ".tif", ".tiff", ".psd", ".dds"});
}

bool NamesBuiltInModel(std::string_view model) {
  return model.find_first_of("./\\") == std::string_view::npos;
}

std::vector<ArtFile> ArtFilesOf(const Effect& effect) {
  std::vector<ArtFile> files;
  ForEachLayer(effect.layers, [&](const Layer& layer) {
    if (layer.picture) files.push_back({layer.picture});
    if (layer.mask) files.push_back({layer.mask});
    if (layer.model && !NamesBuiltInModel(layer.model.text))
      files.push_back({layer.model, /*is_model=*/true});
  });
  return files;
}

std::optional<std::string> FindArtFile(const ArtFile& file, const InputTree& inputs, Problems& problems) {
  const Mention& mention = file.mention;
  const Place place = PlaceOf(mention);
  const auto found = inputs.Resolve(mention.file, mention.text);
  if (found && inputs.WhyUnavailable(found->path).empty()) return found->path;
  std::vector<std::string> others;
  for (const std::string& path : inputs.FilesBelow("")) {
    if (file.CouldBe(path))
      others.push_back(Path('/' + path).lexically_relative(Path('/' + mention.file).parent_path()));
  }
  if (found || others.empty() || IsUrl(mention.text)) {
    // Reading it says why it cannot be had.
    inputs.ReadReference(place, mention.text, problems);
  } else {
    problems.Error(
        "missing-file", place,
        fmt::format("\"{}\" was not found; a path starts at this file's folder, and the nearest are {}",
                    Printable(mention.text, 300), JoinNames(NearestNames(mention.text, others))));
  }
  return std::nullopt;
}

}  // namespace kiln
