#include "jobs/media/sprite_files.h"

#include <cmath>

#include "base/tree_path.h"
#include "jobs/media/json_writer.h"
#include "jobs/media/picture.h"
#include "render/bake/preview.h"

namespace kiln {
namespace {

double Rounded(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

std::string Metadata(const Sprite& sprite, const std::string& name) {
  return JsonValue::Object({
                               {"version", 3},
                               {"name", name},
                               {"frame_w", sprite.frame_width()},
                               {"frame_h", sprite.frame_height()},
                               {"frames", sprite.frames},
                               {"variants", 1},
                               {"anchor", JsonValue::Array({sprite.anchor.x, sprite.anchor.y})},
                               {"height_range", sprite.height_range},
                               {"px_per_unit", Rounded(sprite.projection.px_per_unit, 4)},
                               {"footprint", JsonValue::Array({1, 1})},
                               {"emissive_scale", Rounded(sprite.emissive_scale, 6)},
                               {"has_back", true},
                           })
      .Text();
}

}  // namespace

absl::Status WriteSprite(const Sprite& sprite, const std::string& name, OutputTree& outputs) {
  const auto write = [&](const char* file, const auto& picture) -> absl::Status {
    KILN_ASSIGN_OR_RETURN(const std::string png, EncodePng(picture));
    return outputs.Write(JoinPath(name, file), png);
  };
  KILN_RETURN_IF_ERROR(write("albedo.png", sprite.Channel(&SpriteTexel::albedo)));
  KILN_RETURN_IF_ERROR(write("normal.png", sprite.Channel(&SpriteTexel::normal)));
  KILN_RETURN_IF_ERROR(write("height.png", sprite.Channel(&SpriteTexel::height)));
  KILN_RETURN_IF_ERROR(write("height_back.png", sprite.Channel(&SpriteTexel::height_back)));
  KILN_RETURN_IF_ERROR(write("material.png", sprite.Channel(&SpriteTexel::material)));
  KILN_RETURN_IF_ERROR(write("emissive.png", sprite.Channel(&SpriteTexel::emissive)));
  KILN_RETURN_IF_ERROR(write("preview.png", DrawPreview(sprite)));
  // The format's optional picture: one from an earlier bake would not fit these frames.
  outputs.Own(name, {"debris.png"});
  return outputs.Write(JoinPath(name, "sprite.json"), Metadata(sprite, name));
}

}  // namespace kiln
