#pragma once

#include <map>
#include <string>

#include "formats/fbx/document.h"
#include "formats/model/source_material.h"

namespace kiln::fbx {

// Describes the pictures of an FBX file's textures. What it returns points into the document.
class TextureReader {
 public:
  TextureReader(const Document& document, std::string_view model_name);

  // `texture` is a Texture or a LayeredTexture. Programs wrap pictures in layers and adjusting nodes. With
  // `exact`, a wrapper that changes the picture makes it unsupported; without, the first picture is taken.
  SourcePicture Read(const Object& texture, bool exact) const;

 private:
  SourcePicture ReadFile(const Object& texture, std::string_view path) const;
  const Record* FindContent(const Object& texture) const;
  glm::dmat3x2 ReadPlacement(const Object& texture) const;

  const Document& document_;
  std::string model_name_;
  // The embedded pictures, by file name. A picture that several textures share is embedded for only one.
  std::map<std::string_view, const Record*> contents_;
};

}  // namespace kiln::fbx
