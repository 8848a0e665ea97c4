// Recognises Kiln's JSON formats by a file's name and keys. The client uses this to choose which files to
// send, and the validators to choose which to check, so the two agree.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/non_copyable.h"
#include "formats/document/candidate.h"

namespace kiln {

// A candidate that owns its document. It has no root if the bytes are not JSON.
class ParsedCandidate : public Candidate, NonCopyable {
 public:
  ParsedCandidate(const std::string& file, std::string_view bytes);

 private:
  Problems ignored_;
  std::unique_ptr<JsonDocument> document_;
};

bool IsBatch(const Candidate& candidate);
bool IsBakeManifest(const Candidate& candidate);
bool IsSpriteDescription(const Candidate& candidate);
bool IsClipIndex(const Candidate& candidate);
bool IsLayerIndex(const Candidate& candidate);
bool IsScene(const Candidate& candidate);
bool IsWorld(const Candidate& candidate);
bool IsTown(const Candidate& candidate);
bool HoldsEffects(const Candidate& candidate);
bool IsCharacterTable(const Candidate& candidate);

// Returns whether this is the JSON that Aseprite, TexturePacker and their like write beside a packed picture.
bool IsAtlas(const JsonNode& root);
// Returns whether an atlas has Phaser's layout, which lists all its pages in one file.
bool ListsPages(const JsonNode& root);

// Returns whether this is an atlas that `kiln atlas` wrote.
bool IsPackedAtlas(const Candidate& candidate);
// Returns the references from such an atlas to its pages' pictures and its animations.
std::vector<std::string> FilesOfPackedAtlas(const JsonNode& root);

}  // namespace kiln
