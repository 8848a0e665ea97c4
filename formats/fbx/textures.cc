#include "formats/fbx/textures.h"

#include <fmt/core.h>
#include <glm/mat2x2.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace kiln::fbx {
namespace {

// How many wrappers may lie around a picture. The bound also ends a loop of them.
constexpr int kMostWrappers = 8;

std::string_view AbsolutePathOf(const Object& object) {
  return (object["FileName"] ? object["FileName"] : object["Filename"]).Text();
}

// Returns the path that a texture names, or "" if it is not a file.
std::string_view PathOfTexture(const Object& texture) {
  if (!texture["RelativeFilename"].Text().empty()) return texture["RelativeFilename"].Text();
  if (!AbsolutePathOf(texture).empty()) return AbsolutePathOf(texture);
  for (const Object* video : texture.SourcesOf("Video")) {
    if (!(*video)["RelativeFilename"].Text().empty()) return (*video)["RelativeFilename"].Text();
  }
  // 3ds Max's OSL bitmaps keep it among their own parameters.
  for (const Record& property : texture.OwnProperties()) {
    if (property.Text().ends_with("|Filename")) return property.Text(kPropertyValue);
  }
  return {};
}

std::vector<const Object*> InputsOfTexture(const Object& texture) {
  std::vector<const Object*> inputs;
  for (const Link& link : texture.sources) {
    if (link.object->kind().ends_with("Texture")) inputs.push_back(link.object);
  }
  return inputs;
}

// Describes what a wrapper does to its inputs, or "" if it passes one on as it is.
std::string DescribeWrapper(const Object& texture, size_t inputs) {
  if (texture.kind() == "LayeredTexture")
    return inputs == 1 ? "" : fmt::format("a blend of {} layers", inputs);
  const bool picks_output = inputs == 1 && texture.Text("3dsMax|MaxTexture") == "MULTIOUTPUT_TO_OSLMap";
  return picks_output ? "" : "a procedural texture";
}

Wrap WrapOfMode(int64_t mode) { return mode == 1 ? Wrap::kClamp : Wrap::kRepeat; }

}  // namespace

TextureReader::TextureReader(const Document& document, std::string_view model_name)
    : document_(document), model_name_(model_name) {
  for (const Object* video : document.ObjectsOf("Video")) {
    const Record& content = (*video)["Content"];
    if (!content.Text().empty() && !AbsolutePathOf(*video).empty())
      contents_.emplace(AbsolutePathOf(*video), &content);
  }
}

SourcePicture TextureReader::Read(const Object& texture, bool exact) const {
  const Object* inner = &texture;
  for (int depth = 0; depth < kMostWrappers; ++depth) {
    const std::string_view path = PathOfTexture(*inner);
    if (!path.empty() || FindContent(*inner) != nullptr) return ReadFile(*inner, path);
    const std::vector<const Object*> inputs = InputsOfTexture(*inner);
    if (inputs.empty()) break;
    if (std::string wrapper = DescribeWrapper(*inner, inputs.size()); exact && !wrapper.empty()) {
      return {.name = texture.name, .unsupported = std::move(wrapper)};
    }
    inner = inputs.front();
  }
  return {.name = texture.name, .unsupported = "a procedural texture"};
}

SourcePicture TextureReader::ReadFile(const Object& texture, std::string_view path) const {
  SourcePicture picture{
      .name = std::string(path.empty() ? texture.name : path),
      .uv_set = std::string(texture.Text("UVSet")),
      .placement = ReadPlacement(texture),
      .sampling = {WrapOfMode(texture.Integer("WrapModeU", 0)), WrapOfMode(texture.Integer("WrapModeV", 0))}};
  if (const Record* content = FindContent(texture)) {
    for (size_t i = 0; i < content->values.size(); ++i) picture.embedded.push_back(content->Text(i));
    picture.embedded_in_base64 = !document_.tree().binary;
  } else {
    picture.choices = PictureGuesses(picture.name, model_name_);
  }
  return picture;
}

const Record* TextureReader::FindContent(const Object& texture) const {
  for (const Object* video : texture.SourcesOf("Video")) {
    if (const Record& content = (*video)["Content"]; !content.Text().empty()) return &content;
  }
  const auto shared = contents_.find(AbsolutePathOf(texture));
  return shared != contents_.end() ? shared->second : nullptr;
}

glm::dmat3x2 TextureReader::ReadPlacement(const Object& texture) const {
  // Older exporters have records in place of the properties.
  const Record& old_offset = texture["ModelUVTranslation"];
  const Record& old_scale = texture["ModelUVScaling"];
  const glm::dvec2 offset =
      VectorOf(texture.OwnProperty("Translation"), {old_offset.Number(0), old_offset.Number(1), 0});
  glm::dvec2 scale =
      VectorOf(texture.OwnProperty("Scaling"), {old_scale.Number(0, 1), old_scale.Number(1, 1), 1});
  // Since 2.8, Blender writes the inverse of its Mapping node's scale and turn, and the turn in radians.
  const bool inverted = document_.IsFromBlender28OrLater();
  const double rotation = texture.Vector("Rotation", glm::dvec3(0)).z;
  const double angle = inverted ? -rotation : glm::radians(rotation);
  if (inverted) scale = 1.0 / scale;
  const glm::dvec2 scale_pivot = texture.Vector("TextureScalingPivot", glm::dvec3(0));
  const glm::dvec2 turn_pivot = texture.Vector("TextureRotationPivot", glm::dvec3(0));
  const glm::dmat2 turn(std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle));
  glm::dmat3x2 placement(turn[0] * scale.x, turn[1] * scale.y,
                         turn * (scale_pivot - scale * scale_pivot - turn_pivot) + turn_pivot + offset);
  if (texture.Integer("UVSwap", 0) != 0) std::swap(placement[0], placement[1]);
  return placement;
}

}  // namespace kiln::fbx
