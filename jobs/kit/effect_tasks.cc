#include "jobs/kit/effect_tasks.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/effects/character_table.h"
#include "formats/palette/palette_file.h"
#include "formats/palette/typed_color.h"
#include "jobs/kit/model_inputs.h"
#include "render/effects/parts.h"

namespace kiln {
namespace {

void AddFilesOfCharacter(const std::string& path, const InputTree& inputs, std::vector<std::string>& files) {
  if (!HasEnding(path, ".json")) return AddFilesOfModel(path, inputs, files);
  files.push_back(path);
  AddFilesOfTable(path, inputs, files);
}

std::vector<EffectSource> SourcesOf(const EffectExcerpts& excerpts) {
  std::vector<EffectSource> sources;
  for (const v1::EffectExcerpt& excerpt : excerpts) sources.push_back({excerpt.file(), excerpt.text()});
  return sources;
}

ModelChoice ChoiceOr(const ModelChoice& choice, const std::string& default_name) {
  return choice.name.empty() && choice.path.empty() ? ModelChoice{default_name} : choice;
}

// Kiln's own effects must play on any model, so a bone that it lacks is stood in for. A user's is reported.
void CheckBone(const Mention& bone, const Character& character, const char* whose, Problems& problems) {
  if (!bone || bone.is_built_in || character.HasBone(bone.text)) return;
  const bool is_role = std::ranges::count(kBoneRoles, bone.text, &UsualBone::role) > 0;
  problems.Error(
      "unknown-node", PlaceOf(bone),
      fmt::format(R"(the {} has no bone "{}"; the nearest are {}{})", whose, Printable(bone.text, 100),
                  JoinNames(NearestNames(bone.text, character.BoneNames(), 5)),
                  is_role ? R"(. A character table's "bones" can give a node this role)" : ""));
}

void CheckBones(const Performance& show, Problems& problems) {
  const bool has_targets = show.staging.targets > 0 && show.staging.layout != Layout::kSelf;
  const auto check = [&](const Mention& bone, bool is_on_target) {
    if (is_on_target && has_targets) return CheckBone(bone, *show.target, "target", problems);
    CheckBone(bone, *show.caster, "caster", problems);
  };
  const auto check_cue = [&](const Cue& cue) {
    check(cue.bone, cue.at != Anchor::kOrigin && !IsHop(cue.at));
    check(cue.to_bone, true);
  };
  for (const Layer& layer : show.effect.layers) check_cue(layer.cue);
  for (const EffectLight& light : show.effect.lights) check_cue(light.cue);
}

void CheckPartsExist(std::span<const Effect> effects, const v1::EffectOptions& options, Problems& problems) {
  std::set<std::string> known;
  for (const Effect& effect : effects) std::ranges::copy(PartsOf(effect), std::inserter(known, known.end()));
  for (const std::string& part : options.parts()) {
    if (part == kAllParts || known.contains(part)) continue;
    problems.Error(
        "unknown-part", {},
        fmt::format(R"(no layer is in the part "{}"; {})", Printable(part, 100),
                    known.empty() ? R"(give layers a "part", or leave out --part)"
                                  : "the parts are " + JoinNames(std::vector(known.begin(), known.end()))));
  }
}

}  // namespace

void AddFilesOfTable(const std::string& path, const InputTree& inputs, std::vector<std::string>& files) {
  Problems left_for_the_task;
  const auto table = ReadCharacterTable(Peek(path, inputs), path, left_for_the_task);
  if (const auto model = table ? inputs.Resolve(path, table->model) : std::nullopt)
    AddFilesOfModel(model->path, inputs, files);
}

std::vector<std::string> FilesOfCasting(const Casting& casting, const InputTree& inputs) {
  std::vector<std::string> files;
  for (const ModelChoice& choice : {casting.caster, casting.target, casting.weapon}) {
    if (!choice.path.empty()) AddFilesOfCharacter(choice.path, inputs, files);
  }
  return files;
}

void AddFilesOfArt(const ArtFile& art, const std::string& path, const InputTree& inputs,
                   std::vector<std::string>& files) {
  if (art.is_model) return AddFilesOfModel(path, inputs, files);
  files.push_back(path);
}

EffectNeeds NeedsOfEffects(const EffectLibrary& library, std::span<const std::string> keys,
                           const std::string& palette, const Casting& casting,
                           const v1::EffectOptions& options, const InputTree& inputs, Problems& problems) {
  EffectNeeds needs{.files = FilesOfCasting(casting, inputs)};
  needs.files.push_back(options.palette_file());
  for (const auto& [file, text] : library.Excerpt(keys, palette)) {
    v1::EffectExcerpt& excerpt = *needs.excerpts.Add();
    excerpt.set_file(file);
    excerpt.set_text(text);
  }
  for (const std::string& key : keys) {
    for (const ArtFile& file : ArtFilesOf(library.FindEffect(key, {}).value_or(Effect()))) {
      if (const auto path = FindArtFile(file, inputs, problems))
        AddFilesOfArt(file, *path, inputs, needs.files);
    }
  }
  return needs;
}

std::vector<std::string> PartsAskedFor(const Effect& effect, const v1::EffectOptions& options) {
  const auto asks_for = [&](const std::string& part) {
    return std::ranges::count(options.parts(), part) > 0;
  };
  std::vector<std::string> parts = PartsOf(effect);
  if (options.parts().empty() || (asks_for(kAllParts) && parts.empty())) return {""};
  if (!asks_for(kAllParts)) std::erase_if(parts, std::not_fn(asks_for));
  return parts;
}

void CheckRequest(std::span<const Effect> effects, const Casting& casting, const v1::EffectOptions& options,
                  const InputTree& inputs, Problems& problems) {
  CheckPartsExist(effects, options, problems);
  for (const std::string& path :
       std::set{options.palette_file(), casting.caster.path, casting.target.path, casting.weapon.path}) {
    if (!path.empty() && inputs.SizeOf(path) == 0) inputs.Read(path, problems);
  }
}

StageOptions StageOptionsOf(const v1::EffectOptions& options, int tile_px, const InputTree& inputs,
                            Problems& problems) {
  StageOptions stage{.projection = ProjectionOf(options, tile_px)};
  if (options.style() != v1::EffectOptions::STYLE_PIXEL) return stage;
  stage.pixel = {.has_lines = AsciiLower(options.outline()) != "none",
                 .line_color = ParseTypedColor(options.outline()),
                 .dithers = options.dither()};
  if (!options.palette_file().empty())
    stage.pixel->palette = ReadPalette(inputs, options.palette_file(), problems);
  return stage;
}

PerformanceLoader::PerformanceLoader(const EffectExcerpts& excerpts, Casting casting, const InputTree& inputs,
                                     Problems& problems)
    : library_(SourcesOf(excerpts), known_),
      casting_(std::move(casting)),
      inputs_(inputs),
      problems_(problems),
      art_(inputs, problems),
      unmatched_(casting_.hide.begin(), casting_.hide.end()) {}

PerformanceLoader::Loaded PerformanceLoader::Find(const std::string& key, const std::string& palette,
                                                  int64_t seed) const {
  Effect effect = library_.FindEffect(key, {}).value_or(Effect());
  const CatalogueEntry entry = library_.EntryOf(key, effect);
  return {{.effect = std::move(effect),
           .spawn = {.palette = palette.empty() ? std::nullopt : library_.FindPalette(palette, {}),
                     .seed = SeedOf(seed)},
           .staging = entry.staging},
          entry};
}

bool PerformanceLoader::Complete(Loaded& loaded) {
  Performance& show = loaded.show;
  const Staging& staging = show.staging;
  CharacterRequest caster{
      .who = ChoiceOr(casting_.caster, "fighter"),
      .weapon = ChoiceOr(casting_.weapon, loaded.entry.weapon),
      .replaces_held_item = !casting_.weapon.name.empty() || !casting_.weapon.path.empty(),
      .actions = {staging.clip},
      .impact = casting_.impact};
  CharacterRequest target{.who = ChoiceOr(casting_.target, staging.allies ? "fighter" : "creature")};
  if (!staging.allies) target.actions.emplace_back("flinch");
  if (staging.movement != Movement::kStill) caster.actions.emplace_back("run");
  if (staging.movement == Movement::kSwap) target.actions.emplace_back("run");
  show.caster = CharacterFor(std::move(caster));
  show.target = CharacterFor(std::move(target));
  if (show.caster && show.target) CheckBones(show, problems_);
  art_.Load(show.effect, staging.targets);
  if (problems_.has_errors()) return false;
  for (const std::string& pattern : std::exchange(unmatched_, {})) {
    problems_.Warning(
        "unknown-node", {},
        fmt::format("--hide: \"{}\" matches no node of either character", Printable(pattern, 100)));
  }
  return true;
}

std::shared_ptr<const Character> PerformanceLoader::CharacterFor(CharacterRequest request) {
  request.hide = casting_.hide;
  request.keeps_size = casting_.is_for_sheets && !request.who.path.empty();
  request.unmatched = &unmatched_;
  // Kiln's own have every action, so one copy with all of them lets a page's effects share their poses.
  const auto is_action = [](const std::string& name) { return std::ranges::count(kActionNames, name) > 0; };
  if (request.who.path.empty() && !request.impact && std::ranges::all_of(request.actions, is_action))
    request.actions = {kActionNames.begin(), kActionNames.end()};
  std::vector<std::string> key = request.actions;
  key.insert(key.end(), {request.who.name, request.who.path, request.weapon.name, request.weapon.path});
  const auto [entry, is_new] = characters_.try_emplace(key);
  if (is_new) entry->second = LoadCharacter(request, inputs_, pictures_, problems_);
  return entry->second;
}

}  // namespace kiln
