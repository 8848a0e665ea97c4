// What a client or a plan can learn of a model without decoding it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

enum class ModelFormat { kGltf, kObj, kFbx, kVox, kBlend };

// Tells the format by content, or by name where the content has no signature, as in OBJ. Anything unknown
// counts as glTF, whose reader says what is wrong.
ModelFormat FormatOfModel(std::string_view bytes, std::string_view file_name);

bool HasModelExtension(std::string_view file_name);

// The places where one picture may be, likeliest first, as references from the model.
using PictureChoices = std::vector<std::string>;

struct ModelOutline {
  // References from the model to the files that it may read. Some are guesses, and need not exist.
  std::vector<std::string> references;
  std::vector<std::string> node_names;
  std::vector<std::string> material_names;
  std::vector<std::string> clip_names;
  std::vector<std::string> variant_names;
  // The guesses among `references`, grouped by the picture that they are for.
  std::vector<PictureChoices> pictures;
};

// Returns the content of the file that a reference from the model means, or "".
using ReadReference = std::function<std::string(const std::string&)>;

// Returns what it can of a broken file, and leaves reporting to the reader. Only an OBJ needs `read`.
ModelOutline OutlineModel(std::string_view bytes, std::string_view file_name, const ReadReference& read);

// OutlineModel calls one of these, which are in each format's outline.cc. Clips keep the names that the file
// stores. FBX and OBJ list only the pictures of what may be drawn.
ModelOutline OutlineGltf(std::string_view bytes);
ModelOutline OutlineFbx(std::string_view bytes, std::string_view file_name);
ModelOutline OutlineVox(std::string_view bytes);
ModelOutline OutlineObj(std::string_view bytes, std::string_view file_name, const ReadReference& read);

// Checking a model reads every file that it names, and drawing it reads only those that show.
enum class ModelUse { kDraw, kCheck };

// Visits the files that the model's reader will: each material library through `read`, and every other file
// through `follow`, which returns whether it can be read. A picture's guesses are followed until one can.
void FollowModelReferences(std::string_view bytes, std::string_view file_name, ModelUse use,
                           const ReadReference& read, const std::function<bool(const std::string&)>& follow);

// Returns the name of the `index`th of a file's `count` clips. Some tools give every clip one name, or none.
std::string ClipName(std::string_view stored, size_t index, size_t count, std::string_view file_name);

// Returns whether a glob matches the whole name, or what follows the rig's name, as in "Armature|Walk".
bool MatchesClip(std::string_view pattern, std::string_view name);

}  // namespace kiln
