// Works out, from the names in a job's models, which of the settings' patterns are meant for which task.
#pragma once

#include <array>
#include <map>
#include <set>
#include <span>
#include <string>

#include "formats/model/outline.h"
#include "formats/trees.h"
#include "jobs/bake/settings.h"

namespace kiln::bake {

// The names in some models.
struct ModelNames {
  // A tint's part is a node or a material.
  enum Kind { kNode, kMaterial, kClip, kVariant, kTintedPart };

  void Add(const ModelOutline& outline);
  bool Match(Kind kind, const std::string& pattern) const;

  std::array<std::set<std::string>, 4> lists;
};

class Patterns {
 public:
  Patterns(const InputTree& inputs, bool has_manifest) : inputs_(inputs), has_manifest_(has_manifest) {}

  // Notes the names and references in a sprite's models. An unreadable one is left for its task to report.
  // Call it for every sprite before any other method.
  void ReadOutlines(const SpriteRequest& request);

  // Returns the references in a model, or none for any other file.
  std::span<const std::string> ReferencesOf(const std::string& file) const;

  // Returns the patterns of the layers that take nodes from the body. Those whose nodes are hidden anyway are
  // left out, so that adding such a layer does not bake the body again.
  std::set<std::string> LeftToLayers(const SpriteRequest& request) const;

  // Returns whether a material variant is not in what the task draws, but is in another model of the job.
  bool IsForOtherPieces(const std::string& variant, const v1::BakeTask& spec) const;

  // A pattern that matches only in other layers, or a shared one that matches only in other sprites, is meant
  // for those. Dropping it also keeps this task in the cache when that pattern is edited. `layer` is the
  // index of the spec's layer, or -1.
  void DropForeign(const SpriteRequest& request, int layer, v1::BakeTask& spec) const;

 private:
  struct SpriteNames {
    // These include its attachments' names, and its donors' clips.
    ModelNames body;
    ModelNames layers;
  };

  const ModelOutline& OutlineOf(const std::string& model);

  const InputTree& inputs_;
  bool has_manifest_;
  std::map<std::string, ModelOutline> outlines_;
  ModelNames everywhere_;
  std::map<std::string, SpriteNames> sprites_;
};

}  // namespace kiln::bake
