// A material as an FBX or MTL file describes it, before any picture has been read.
#pragma once

#include <glm/mat3x2.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/model/outline.h"
#include "formats/problems.h"
#include "render/geometry/material.h"

namespace kiln {

struct SourcePicture {
  // Returns the embedded picture's file. It stops at a damaged piece, for the picture's decoder to report.
  std::string JoinEmbedded() const;

  // The name as the file has it, which is used in messages and for its extension.
  std::string name;
  // Where to look for it. This is empty if it is embedded or unsupported.
  PictureChoices choices;
  // If it is embedded, the pieces of its file. They point into the model's bytes.
  std::vector<std::string_view> embedded;
  bool embedded_in_base64 = false;
  // If it is not a plain picture, what it is, such as "a blend of 3 layers".
  std::string unsupported;
  // The name of the texture coordinates that it reads. If the mesh has none of that name, it reads the first.
  std::string uv_set;
  // The transform from those coordinates to the picture, with v running up in both.
  glm::dmat3x2 placement{1};
  Sampling sampling;
};

enum PictureRole {
  kColorRole,
  kOpacityRole,
  kNormalRole,
  kEmissionRole,
  kMetalRole,
  kRoughnessRole,
  kRoleCount
};

struct SourceMaterial {
  Place place;
  // The material without its maps. A picture replaces its factor, which exporters leave at some default.
  Material factors{.base_color = {0.6F, 0.6F, 0.6F, 1}, .metallic = 0};
  std::array<std::optional<SourcePicture>, kRoleCount> pictures;
  // What multiplies the emission picture.
  float emission_picture_strength = 1;
  // Whether the roughness picture is white where the surface is smooth.
  bool has_gloss_picture = false;
};

// Faces that name no material get glTF's default, so that a scene bakes alike in every format.
const SourceMaterial& DefaultMaterial();

// Returns where to look for a picture, likeliest first, as references from the model. These formats hold the
// paths of the artist's own machine, and often of the picture's source, not its export.
PictureChoices PictureGuesses(std::string_view stored, std::string_view model_name);

// Adds the places where a material's pictures may be.
void AddPictures(const SourceMaterial& material, ModelOutline& outline);

}  // namespace kiln
