// Bakes an art pack's level of views, and writes a level's lines for the manifest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/kit/job.h"
#include "render/bake/views.h"

namespace kiln::art {

// Returns whether a level can be made of a surface. If not, it reports why.
bool CheckLevelSource(const Surface& surface, const Place& model, Problems& problems);

struct ViewsLevel {
  // Writes NAME.gltf, NAME.bin, NAME_color.png and NAME_normal.png, and returns the colour picture. If the
  // views would be too large or would show nothing, it reports that and writes nothing.
  absl::StatusOr<Image> Write(const Surface& surface, const ProgressCallback& on_progress, Context& context,
                              OutputTree& outputs) const;

  // The program that the glTF file names as its writer.
  std::string generator;
  Place model;
  std::string name;
  ViewsLayout layout;
};

// Returns the manifest's line for a key that holds text.
std::string TextLine(const std::string& key, const std::string& text);

// Returns the first lines of a [[model.lod]]. `file` is a path from the pack's folder.
std::vector<std::string> LevelLines(const std::string& file, const std::optional<ViewsLayout>& views);

}  // namespace kiln::art
