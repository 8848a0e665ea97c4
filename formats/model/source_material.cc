#include "formats/model/source_material.h"

#include <absl/strings/escaping.h>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {

std::string SourcePicture::JoinEmbedded() const {
  std::string whole;
  std::string decoded;
  for (const std::string_view piece : embedded) {
    if (embedded_in_base64 && !absl::Base64Unescape({piece.data(), piece.size()}, &decoded)) break;
    whole += embedded_in_base64 ? decoded : piece;
  }
  return whole;
}

const SourceMaterial& DefaultMaterial() {
  static const SourceMaterial kDefault{.factors = {.name = "DefaultMaterial"}};
  return kDefault;
}

PictureChoices PictureGuesses(std::string_view stored, std::string_view model_name) {
  const std::string path = WithForwardSlashes(stored);
  PictureChoices guesses = {path};
  const std::string unpacked = std::string(StemOf(model_name)) + ".fbm";
  for (const std::string& name : {std::string(FileNameOf(path)), std::string(StemOf(path)) + ".png",
                                  std::string(StemOf(path)) + ".jpg"}) {
    for (const char* folder :
         {"", "textures", "texture", unpacked.c_str(), "../textures", "../texture", ".."}) {
      if (std::string guess = JoinPath(folder, name); guess != path) guesses.push_back(std::move(guess));
    }
  }
  return guesses;
}

void AddPictures(const SourceMaterial& material, ModelOutline& outline) {
  for (const std::optional<SourcePicture>& picture : material.pictures) {
    if (!picture || picture->choices.empty()) continue;
    outline.pictures.push_back(picture->choices);
    outline.references.insert(outline.references.end(), picture->choices.begin(), picture->choices.end());
  }
}

}  // namespace kiln
