#pragma once

#include <vector>

#include "formats/gltf/accessors.h"
#include "formats/model/reader.h"

namespace kiln::gltf {

// Returns every clip, with curves only in those that are wanted.
std::vector<Clip> ReadClips(const ModelFile& file, Accessors& accessors);

}  // namespace kiln::gltf
