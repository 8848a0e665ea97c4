// Scans OBJ and FBX for names, since Assimp is too heavy for a client to link.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/media/model_outline.h"

namespace kiln {

ModelOutline OutlineObj(std::string_view bytes, std::string_view file_name);
// The clips' names are as stored.
ModelOutline OutlineFbx(std::string_view bytes, std::string_view file_name);

// The pictures that an OBJ's material library may use, as references from the OBJ.
std::vector<PictureChoices> OutlineLibrary(std::string_view bytes, std::string_view library,
                                           std::string_view file_name);

// Where to look for a picture, likeliest first, as references from the model. These formats hold the paths of
// the artist's own machine, and often of the picture's source, not its export.
std::vector<std::string> PictureGuesses(std::string_view stored, std::string_view file_name);

}  // namespace kiln
