#include "formats/effects/characters.h"

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/effects/character_table.h"
#include "formats/limits.h"
#include "formats/model/outline.h"
#include "formats/model/reader.h"
#include "render/embedded.h"
#include "render/geometry/rigging.h"

namespace kiln {
namespace {

using Patterns = std::vector<std::string_view>;

constexpr double kHumanHeight = 1.8;

// The names that asset packs give to each action's clip, in lower case and likeliest first.
const std::map<std::string, Patterns> kClipGuesses = {
    {"idle", {"idle", "idle*", "*idle*", "*stand*"}},
    {"swing", {"*swing*", "*slice_horizontal*", "*slice*", "*slash*", "*attack*", "*melee*"}},
    {"thrust", {"*thrust*", "*stab*", "*punch*", "*attack*"}},
    {"slam", {"*slam*", "2h*chop*", "*chop*", "*smash*", "*attack*"}},
    {"shoot", {"shoot", "*ranged_shoot", "*shoot*", "*throw*", "*attack*"}},
    {"cast", {"cast", "*cast_shoot*", "*cast*", "*spell*", "*throw*", "*attack*"}},
    {"flinch", {"*flinch*", "hit*", "*hurt*", "*damage*", "*hit*"}},
    {"run", {"run", "run*", "*sprint*", "*run*", "*walk*"}}};
const Patterns kRightHandGuesses = {"handslot.r",  "*weapon*r", "hand?r", "*righthand",
                                    "*right?hand", "*r?hand",   "*hand?r"};

std::optional<size_t> FirstMatch(const Patterns& patterns, const std::vector<std::string>& names) {
  for (const std::string_view pattern : patterns) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (MatchesClip(AsciiLower(pattern), AsciiLower(names[i]))) return i;
    }
  }
  return std::nullopt;
}

class Loader {
 public:
  Loader(const CharacterRequest& request, const InputTree& inputs, PictureCache& pictures, Problems& problems)
      : request_(request), inputs_(inputs), pictures_(pictures), problems_(problems) {}

  std::shared_ptr<const Character> Load() && {
    const std::optional<std::string> bytes = Open();
    if (!bytes) return nullptr;
    ChooseClips(OutlineModel(*bytes, path_, [](const std::string&) { return ""; }).clip_names);
    ModelParts parts;
    for (const auto& [action, clip] : clips_) parts.clips.push_back(clip);
    std::optional<Model> model = ReadModel({inputs_, path_, *bytes, parts}, pictures_, problems_);
    if (!model) return nullptr;
    model_ = *std::move(model);
    for (const Node& node : model_.nodes) node_names_.push_back(node.name);
    HideNodes();
    const int hand = FindHand();
    const std::optional<glm::dmat4> placement = Fit();
    if (placement) AttachWeapon(hand, (*placement)[0][0]);
    BoneRoles roles = placement ? FindRoles(hand, *placement) : BoneRoles();
    if (!placement || problems_.has_errors()) return nullptr;
    std::map<std::string, Action> actions = MakeActions(hand);
    model_.clips.clear();
    return std::make_shared<Character>(
        std::move(model_), *placement, std::move(actions),
        /*is_closed=*/request_.who.path.empty() && request_.weapon.path.empty(), std::move(roles));
  }

 private:
  // Reads the table, if there is one, and returns the model's bytes.
  std::optional<std::string> Open() {
    const bool is_built_in = request_.who.path.empty();
    path_ = table_path_ = is_built_in ? request_.who.name + ".json" : request_.who.path;
    std::optional<std::string> bytes =
        is_built_in ? std::string(EmbeddedFile(path_)) : inputs_.Read(path_, problems_);
    if (!bytes || !HasEnding(path_, ".json")) return bytes;
    std::optional<CharacterTable> table = ReadCharacterTable(*bytes, path_, problems_);
    if (!table || table->model.empty()) return std::nullopt;
    table_ = *std::move(table);
    if (is_built_in) return std::string(EmbeddedFile(path_ = table_.model));
    if (const auto found = inputs_.Resolve(table_path_, table_.model)) path_ = found->path;
    return inputs_.ReadReference({table_path_, "/model"}, table_.model, problems_);
  }

  void ChooseClips(const std::vector<std::string>& names) {
    std::vector<std::string> actions = request_.actions;
    actions.emplace_back("idle");
    for (const std::string& action : actions) {
      const auto entry = table_.actions.find(action);
      const bool is_listed = entry != table_.actions.end();
      const bool is_guess = !is_listed && kClipGuesses.contains(action);
      const std::string& wanted = is_listed ? entry->second.clip : action;
      const std::string have = names.empty() ? "it has no clips" : "it has " + JoinNames(names, 100);
      if (const auto found = FirstMatch(is_guess ? kClipGuesses.at(action) : Patterns{wanted}, names)) {
        clips_[action] = names[*found];
      } else if (!is_guess) {
        problems_.Error("unknown-clip", is_listed ? entry->second.place : Place{path_, "/animations"},
                        fmt::format("the model has no clip \"{}\"; {}", Printable(wanted, 100), have));
      } else if (action != "idle") {
        problems_.Warning(
            "unknown-clip", {path_, "/animations"},
            fmt::format(
                "no clip's name suggests \"{}\", so it stands idle; name one in a character table ({})",
                action, have));
      }
    }
  }

  std::vector<int> MeshesHeldBy(int node) const {
    std::vector<int> held;
    for (int i = 0; i < std::ssize(model_.nodes); ++i) {
      if (node != kNone && model_.nodes[i].parent == node && model_.nodes[i].mesh != kNone) held.push_back(i);
    }
    return held;
  }

  void HideNodes() {
    std::vector<std::string> patterns = table_.hide;
    patterns.insert(patterns.end(), request_.hide.begin(), request_.hide.end());
    for (int i = 0; i < std::ssize(node_names_); ++i) {
      const auto matches = [&](const std::string& pattern) { return MatchesGlob(pattern, node_names_[i]); };
      if (std::ranges::any_of(patterns, matches)) Hide({&i, 1}, model_);
      if (request_.unmatched != nullptr) std::erase_if(*request_.unmatched, matches);
    }
    for (const std::string& pattern : table_.hide) {
      if (!FirstMatch({pattern}, node_names_)) ReportNode("/hide", pattern);
    }
    // Some packs hang every choice of weapon and shield from a hand at once.
    for (int i = 0; i < std::ssize(node_names_); ++i) {
      const std::vector<int> held =
          MatchesGlob("*slot*", AsciiLower(node_names_[i])) ? MeshesHeldBy(i) : std::vector<int>();
      if (held.size() > 1) Hide(std::span(held).first(held.size() - 1), model_);
    }
  }

  void ReportNode(const std::string& where, const std::string& name) {
    problems_.Error("unknown-node", {table_path_, where},
                    fmt::format("\"{}\" matches no node; the names are {}", Printable(name, 100),
                                JoinNames(node_names_, 150)));
  }

  int FindHand() {
    const std::optional<size_t> found =
        FirstMatch(table_.hand.empty() ? kRightHandGuesses : Patterns{table_.hand}, node_names_);
    if (!found && !table_.hand.empty()) ReportNode("/hand", table_.hand);
    return found ? static_cast<int>(*found) : kNone;
  }

  BoneRoles FindRoles(int hand, const glm::dmat4& placement) {
    BoneRoles roles = FindBoneRoles(model_, hand, glm::inverse(placement)[3],
                                    table_.height.value_or(kHumanHeight) / placement[0][0]);
    for (const auto& [role, name] : table_.bones) {
      if (const std::optional<size_t> node = FirstMatch({name}, node_names_)) {
        roles[role] = {static_cast<int>(*node)};
      } else {
        ReportNode("/bones/" + role, name);
      }
    }
    return roles;
  }

  // Returns the transform that stands the model on the ground, as tall as its table says or else as a human.
  std::optional<glm::dmat4> Fit() {
    const Surface surface = PoseAtRest(model_);
    const Box bounds = surface.Bounds();
    if (surface.parts.empty() || !surface.IsFinite() || !(bounds.size().y > 1e-6)) {
      problems_.Error("empty-model", {path_},
                      "it has no triangles that stand above each other, so it cannot be a character");
    } else if (std::cmp_greater(surface.TriangleCount(), limits::kCharacterTriangles)) {
      problems_.Error("too-large", {path_},
                      fmt::format("it has {} triangles, and a character may have {}; decimate it",
                                  surface.TriangleCount(), limits::kCharacterTriangles));
    } else if (request_.keeps_size && !table_.height && bounds.high.y > limits::kSmallestPlausible &&
               bounds.high.y < limits::kLargestPlausible) {
      table_.height = bounds.high.y;
      return glm::dmat4(1);
    } else {
      // The origin is taken to be under the feet, unless it lies outside the model's footprint.
      const glm::dvec3 low(bounds.low.x, 0, bounds.low.z);
      const glm::dvec3 high(bounds.high.x, 0, bounds.high.z);
      const bool is_centred = glm::clamp(glm::dvec3(0), low, high) == glm::dvec3(0);
      const glm::dvec3 foot = is_centred ? glm::dvec3(0, bounds.low.y, 0) : bounds.Foot();
      return glm::translate(
          glm::scale(glm::dmat4(1), glm::dvec3(table_.height.value_or(kHumanHeight) / bounds.size().y)),
          -foot);
    }
    return std::nullopt;
  }

  void AttachWeapon(int hand, double scale) {
    const ModelChoice& weapon = request_.weapon;
    if (!request_.replaces_held_item && (hand == kNone || !MeshesHeldBy(hand).empty())) return;
    Hide(MeshesHeldBy(hand), model_);
    if (weapon.path.empty() && (weapon.name.empty() || weapon.name == "none")) return;
    if (hand == kNone) {
      return problems_.Error(
          "unknown-node", {path_, "/nodes"},
          "no node's name suggests a right hand; give it as \"hand\" in a character table");
    }
    const std::string name = weapon.name + ".glb";
    std::optional<Model> item = weapon.path.empty()
                                    ? ReadModel({inputs_, name, EmbeddedFile(name), {}}, pictures_, problems_)
                                    : ReadModel(inputs_, weapon.path, {}, pictures_, problems_);
    if (!item) return;
    // Built-in weapons are measured in tiles, whatever units the character is in.
    for (Node& node : item->nodes) {
      if (weapon.path.empty() && node.parent == kNone)
        node.local = glm::scale(glm::dmat4(1), glm::dvec3(1 / scale)) * node.local;
    }
    Attach(*item, hand, model_);
  }

  std::map<std::string, Action> MakeActions(int hand) const {
    std::map<std::string, Action> actions;
    for (const auto& [name, clip_name] : clips_) {
      for (const Clip& clip : model_.clips) {
        if (clip.name != clip_name || actions.contains(name)) continue;
        const bool strikes = name != "idle" && name != "run" && name != "flinch";
        const auto entry = table_.actions.find(name);
        const bool is_listed = entry != table_.actions.end() && entry->second.impact;
        actions[name] = {clip, is_listed ? *entry->second.impact
                               : strikes ? GuessImpact(model_, clip, hand)
                                         : 0};
        actions[name].backhand = name == "swing" && MovesRight(model_, clip, hand, actions[name].impact);
      }
    }
    if (request_.impact) actions[request_.actions.front()].impact = *request_.impact;
    return actions;
  }

  const CharacterRequest& request_;
  const InputTree& inputs_;
  PictureCache& pictures_;
  Problems& problems_;
  std::string table_path_;
  std::string path_;
  CharacterTable table_;
  // The name of each action's clip.
  std::map<std::string, std::string> clips_;
  Model model_;
  std::vector<std::string> node_names_;
};

}  // namespace

std::shared_ptr<const Character> LoadCharacter(const CharacterRequest& request, const InputTree& inputs,
                                               PictureCache& pictures, Problems& problems) {
  return Loader(request, inputs, pictures, problems).Load();
}

}  // namespace kiln
