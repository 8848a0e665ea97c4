// What a client or a plan can learn of a model without decoding it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

enum class ModelFormat { kGltf, kObj, kFbx, kBlend };

// By content, but for OBJ, which has no mark. Anything unknown counts as glTF, whose reader says what is
// wrong.
ModelFormat FormatOfModel(std::string_view bytes, std::string_view file_name);

bool HasModelExtension(std::string_view file_name);

// The places where one picture may be, likeliest first, as references from the model.
using PictureChoices = std::vector<std::string>;

struct ModelOutline {
  // Files that it may read, as references from it. Some are guesses, and need not exist.
  std::vector<std::string> references;
  std::vector<std::string> node_names;
  std::vector<std::string> material_names;
  std::vector<std::string> clip_names;
  std::vector<std::string> variant_names;
  // The guesses among `references`, by picture.
  std::vector<PictureChoices> pictures;
};

// Gives the content of a reference from a model, or "".
using ReadReference = std::function<std::string(const std::string&)>;

// Gives what it can of a broken file, and leaves reporting to the reader. Only an OBJ needs `read`.
ModelOutline OutlineModel(std::string_view bytes, std::string_view file_name, const ReadReference& read);

// What the `index`th of a file's `count` clips is called. Some tools give every clip one name, or none.
std::string ClipName(std::string_view stored, size_t index, size_t count, std::string_view file_name);

// Whether a glob matches the name, or what follows the rig's name in one such as "Armature|Walk".
bool MatchesClip(std::string_view pattern, std::string_view name);

}  // namespace kiln
