// Reads and writes clips.json, which lists the sprites of a model's clips.
#pragma once

#include <string>
#include <vector>

#include "formats/document/json.h"
#include "formats/document/json_writer.h"
#include "formats/trees.h"
#include "render/bake/clip_timing.h"
#include "render/bake/sprite.h"

namespace kiln {

struct IndexedClip : ClipTiming {
  // The folder of each step's sprite, from the index's folder.
  std::vector<std::string> folders;
};

// Sets the keys of the durations, events and root motion that a clip has.
void WriteStepFacts(const ClipTiming& clip, JsonValue& json);

// Returns the text of an index. `shared` may be any of the steps, since all have one frame and anchor.
std::string ClipIndexJson(const std::string& name, const Sprite& shared,
                          const std::vector<IndexedClip>& clips);

// Returns the clips. A step whose folder is not below the index's is reported and left out.
std::vector<IndexedClip> ReadClipIndex(const JsonNode& root);

// Returns the clips of the sprite in `folder`, with their steps' folders from the tree's root. A still sprite
// has one clip with no name, and one step.
std::vector<IndexedClip> ClipsIn(const InputTree& inputs, const std::string& folder, Problems& problems);

// Reports where the index's own frame and anchor are not those of `step`.
void CompareIndex(const JsonNode& root, const Sprite& step);

}  // namespace kiln
