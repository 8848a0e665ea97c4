#include "formats/sprite/writer.h"

#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "formats/sprite/description.h"
#include "formats/sprite/files.h"

namespace kiln {
namespace {

Rgba TintMaskOf(const SpriteTexel& texel) {
  return {texel.tint.r, texel.tint.g, texel.tint.b, texel.albedo.a};
}

Rgba CutColorOf(const SpriteTexel& texel) {
  return texel.is_behind_body ? Rgba() : texel.lit.a != 0 ? texel.lit : texel.albedo;
}

absl::Status WriteOne(const Sprite& sprite, const std::string& name, bool has_twin, const std::string& folder,
                      OutputTree& outputs) {
  const auto write = [&](const char* file, const auto& picture) {
    return outputs.WriteEncoded(JoinPath(folder, file), EncodePng(picture, {.in_strips = sprite.has_cut}));
  };
  KILN_RETURN_IF_ERROR(write("albedo.png", sprite.Channel(&SpriteTexel::albedo)));
  KILN_RETURN_IF_ERROR(write("normal.png", sprite.Channel(&SpriteTexel::normal)));
  KILN_RETURN_IF_ERROR(write("height.png", sprite.Channel(&SpriteTexel::height)));
  KILN_RETURN_IF_ERROR(write("height_back.png", sprite.Channel(&SpriteTexel::height_back)));
  KILN_RETURN_IF_ERROR(write("material.png", sprite.Channel(&SpriteTexel::material)));
  KILN_RETURN_IF_ERROR(write("emissive.png", sprite.Channel(&SpriteTexel::emissive)));
  if (sprite.is_pixel_art) KILN_RETURN_IF_ERROR(write("lit.png", sprite.Channel(&SpriteTexel::lit)));
  if (sprite.depth_range > 0) {
    KILN_RETURN_IF_ERROR(write("depth.png", sprite.Channel(&SpriteTexel::depth)));
    KILN_RETURN_IF_ERROR(write("depth_back.png", sprite.Channel(&SpriteTexel::depth_back)));
  }
  if (sprite.shadow_color) {
    const auto color_of = [&](const SpriteTexel& texel) {
      return texel.shadow ? *sprite.shadow_color : Rgba();
    };
    KILN_RETURN_IF_ERROR(write("shadow.png", Transformed(sprite.texels, color_of)));
  }
  if (!sprite.tints.empty()) KILN_RETURN_IF_ERROR(write("tint.png", Transformed(sprite.texels, TintMaskOf)));
  if (sprite.has_cut) KILN_RETURN_IF_ERROR(write("cut.png", Transformed(sprite.texels, CutColorOf)));
  const bool has_debris = sprite.HasDebris();
  if (has_debris) KILN_RETURN_IF_ERROR(write("debris.png", sprite.Channel(&SpriteTexel::debris)));
  return outputs.Write(
      JoinPath(folder, "sprite.json"),
      SpriteJson(
          {name, sprite.facts(), {sprite.frame_width(), sprite.frame_height()}, has_debris, has_twin}));
}

}  // namespace

std::vector<std::string> SpriteFileNames() {
  std::vector<std::string> names;
  for (const char* folder : {"", "bare"}) {
    for (const char* name : kSpriteFiles) names.push_back(JoinPath(folder, name));
    for (const DeclaredMap& map : kDeclaredMaps) names.push_back(JoinPath(folder, map.file));
  }
  return names;
}

absl::Status WriteSprite(const SetMember& member, const std::string& name, const std::string& folder,
                         OutputTree& outputs) {
  KILN_RETURN_IF_ERROR(WriteOne(member.sprite, name, member.bare.has_value(), folder, outputs));
  return member.bare ? WriteOne(*member.bare, name + "_bare", false, JoinPath(folder, "bare"), outputs)
                     : absl::OkStatus();
}

}  // namespace kiln
