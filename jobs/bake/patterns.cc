#include "jobs/bake/patterns.h"

#include <algorithm>

#include "base/text.h"
#include "jobs/kit/job.h"

namespace kiln::bake {
namespace {

using enum ModelNames::Kind;

void EraseIf(auto& list, const auto& is_dropped) {
  list.erase(std::remove_if(list.begin(), list.end(), is_dropped), list.end());
}

// Drops the patterns of one task's settings.
struct Sieve {
  bool IsForeign(ModelNames::Kind kind, const std::string& pattern) const {
    // A layer that has a model of its own draws none of the body's materials.
    if (!spec.layer().model().empty() && (kind == kMaterial || kind == kVariant))
      return !layer.Match(kind, pattern) && !must_match.contains(pattern);
    const bool applies_to_layers = kind != kClip && kind != kNode;
    if (body.Match(kind, pattern) || (applies_to_layers && layer.Match(kind, pattern)) ||
        must_match.contains(pattern))
      return false;
    if (applies_to_layers && all_layers.Match(kind, pattern)) return true;
    if (request.own_patterns.contains(pattern) || !everywhere.Match(kind, pattern)) return false;
    // On a command line, a node, a clip or a variant was probably expected in every model.
    if (kind == kMaterial || kind == kTintedPart || has_manifest) return true;
    spec.add_matched_elsewhere(pattern);
    return false;
  }

  void Drop(ModelNames::Kind kind, google::protobuf::RepeatedPtrField<std::string>& patterns) const {
    EraseIf(patterns, [&](const std::string& pattern) { return IsForeign(kind, pattern); });
  }

  void DropNamed(ModelNames::Kind kind, auto& things) const {
    EraseIf(things, [&](const auto& thing) { return IsForeign(kind, thing.name()); });
  }

  // The body measures its own nodes, and a layer those that only its model has.
  void DropMarkers(google::protobuf::RepeatedPtrField<std::string>& patterns) const {
    EraseIf(patterns, [&](const std::string& pattern) {
      const auto is_new = [&](const std::string& name) {
        return MatchesGlob(pattern, name) && !body.lists[kNode].contains(name);
      };
      if (spec.has_layer()) return std::ranges::none_of(layer.lists[kNode], is_new);
      return (!body.Match(kNode, pattern) && all_layers.Match(kNode, pattern)) || IsForeign(kNode, pattern);
    });
  }

  // A rule that has lost all its parts must not be taken for one that covers everything.
  void DropTints(google::protobuf::RepeatedPtrField<v1::Tint>& tints) const {
    EraseIf(tints, [&](v1::Tint& tint) {
      if (tint.nodes().empty() && tint.materials().empty()) return false;
      Drop(kTintedPart, *tint.mutable_nodes());
      Drop(kMaterial, *tint.mutable_materials());
      return tint.nodes().empty() && tint.materials().empty();
    });
  }

  const SpriteRequest& request;
  v1::BakeTask& spec;
  const ModelNames& all_layers;
  const ModelNames& everywhere;
  bool has_manifest;
  const ModelNames& body;
  ModelNames layer;
  // The patterns that were written for this layer alone.
  std::set<std::string> must_match;
};

}  // namespace

void ModelNames::Add(const ModelOutline& outline) {
  lists[kVariant].insert(outline.variant_names.begin(), outline.variant_names.end());
  lists[kNode].insert(outline.node_names.begin(), outline.node_names.end());
  lists[kMaterial].insert(outline.material_names.begin(), outline.material_names.end());
  lists[kClip].insert(outline.clip_names.begin(), outline.clip_names.end());
}

bool ModelNames::Match(Kind kind, const std::string& pattern) const {
  if (kind == kTintedPart) return Match(kNode, pattern) || Match(kMaterial, pattern);
  if (kind == kVariant) return lists[kind].contains(pattern);
  const auto matches = [&](const std::string& name) {
    return kind == kClip ? MatchesClip(pattern, name) : MatchesGlob(pattern, name);
  };
  return std::ranges::any_of(lists[kind], matches);
}

void Patterns::ReadOutlines(const SpriteRequest& request) {
  SpriteNames& names = sprites_[request.name];
  for (const std::string& model : request.models) names.body.Add(OutlineOf(model));
  for (const v1::Attachment& attachment : request.settings.attach())
    names.body.Add(OutlineOf(attachment.model()));
  for (const std::string& donor : request.settings.clips_from())
    names.body.Add({.clip_names = OutlineOf(donor).clip_names});
  for (const v1::Layer& layer : request.settings.layers()) {
    if (!layer.model().empty()) names.layers.Add(OutlineOf(layer.model()));
  }
  for (const ModelNames::Kind kind : {kNode, kMaterial, kClip, kVariant})
    everywhere_.lists[kind].insert(names.body.lists[kind].begin(), names.body.lists[kind].end());
  // No setting hides a layer's nodes or plays its clips.
  for (const ModelNames::Kind kind : {kMaterial, kVariant})
    everywhere_.lists[kind].insert(names.layers.lists[kind].begin(), names.layers.lists[kind].end());
}

const ModelOutline& Patterns::OutlineOf(const std::string& model) {
  if (outlines_.contains(model)) return outlines_.at(model);
  Problems left_for_the_task;
  const auto read = [&](const std::string& library) {
    return inputs_.ReadReference({model}, library, left_for_the_task).value_or("");
  };
  return outlines_[model] = OutlineModel(Peek(model, inputs_), model, read);
}

bool Patterns::IsForOtherPieces(const std::string& variant, const v1::BakeTask& spec) const {
  const SpriteNames& names = sprites_.at(spec.name());
  const std::string& item = spec.layer().model();
  const bool is_here = item.empty() ? names.body.Match(kVariant, variant)
                                    : std::ranges::count(outlines_.at(item).variant_names, variant) > 0;
  return !is_here && everywhere_.Match(kVariant, variant);
}

std::span<const std::string> Patterns::ReferencesOf(const std::string& file) const {
  return outlines_.contains(file) ? outlines_.at(file).references : std::span<const std::string>();
}

std::set<std::string> Patterns::LeftToLayers(const SpriteRequest& request) const {
  std::set<std::string> patterns;
  for (const v1::Layer& layer : request.settings.layers()) {
    if (layer.model().empty()) patterns.insert(layer.nodes().begin(), layer.nodes().end());
  }
  std::erase_if(patterns, [&](const std::string& pattern) {
    return std::ranges::all_of(outlines_.at(request.models.front()).node_names, [&](const std::string& node) {
      const auto hides = [&](const std::string& hidden) { return MatchesGlob(hidden, node); };
      return !MatchesGlob(pattern, node) || std::ranges::any_of(request.settings.hide(), hides);
    });
  });
  return patterns;
}

void Patterns::DropForeign(const SpriteRequest& request, int layer, v1::BakeTask& spec) const {
  v1::BakeSettings& settings = *spec.mutable_settings();
  const SpriteNames& names = sprites_.at(request.name);
  Sieve sieve{request, spec, names.layers, everywhere_, has_manifest_, names.body};
  if (layer >= 0) {
    const v1::Layer& own = request.settings.layers(layer);
    if (!own.model().empty()) sieve.layer.Add(outlines_.at(own.model()));
    for (const v1::MaterialOverride& change : own.materials()) sieve.must_match.insert(change.name());
    sieve.must_match.insert(own.variant());
  }
  sieve.Drop(kNode, *settings.mutable_hide());
  sieve.Drop(kClip, *settings.mutable_clips());
  sieve.Drop(kMaterial, *settings.mutable_vanish());
  sieve.DropNamed(kMaterial, *settings.mutable_materials());
  sieve.DropNamed(kClip, *settings.mutable_per_clip());
  for (v1::ClipSettings& clip : *settings.mutable_per_clip())
    sieve.DropNamed(kMaterial, *clip.mutable_materials());
  sieve.DropMarkers(*settings.mutable_sockets());
  sieve.DropMarkers(*settings.mutable_hit_boxes());
  sieve.DropTints(*settings.mutable_tints());
  if (settings.has_variant() && sieve.IsForeign(kVariant, settings.variant())) settings.clear_variant();
}

}  // namespace kiln::bake
