// The keys of sprite.json that tell a game of tints, sockets and hit boxes.
#pragma once

#include "formats/document/json.h"
#include "formats/document/json_writer.h"
#include "render/bake/sprite.h"

namespace kiln {

// Sets the keys of those that the sprite has.
void WriteMarkers(const SpriteFacts& facts, JsonValue& json);

// Reports each rule that those keys break. The sprite's frames and style must have been read.
void ReadMarkers(const JsonNode& root, SpriteFacts& facts);

}  // namespace kiln
