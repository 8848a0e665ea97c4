// Chooses the clips to bake, and borrows those of other models.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/model/outline.h"
#include "jobs/bake/loading.h"
#include "render/geometry/animation.h"
#include "render/geometry/retarget.h"
#include "render/geometry/rigging.h"

namespace kiln::bake {
namespace {

// This is about 20 minutes of clips for a rig of 70 nodes.
constexpr double kMostKeys = 10e6;

std::string NamesOfRoles(const std::vector<BoneRole>& roles) {
  std::vector<std::string> names(roles.size());
  std::ranges::transform(roles, names.begin(), &BoneRole::Name);
  return JoinNames(names);
}

class Borrower {
 public:
  Borrower(const Loading& loading, const Model& model) : loading_(loading), model_(model) {
    for (const v1::BoneMatch& match : loading.settings().bones()) {
      const int node = FindNode(model, match.node());
      if (node != kNone) pairs_.push_back({match.name(), node});
      if (node == kNone)
        loading.ReportUnmatched("the bone", match.node(), "node", NamesIn({&model, 1}, &Model::nodes));
    }
  }

  // Adds the clips of a donor, in place of those of the same names.
  void AddClips(const std::string& path, std::vector<Clip>& clips) {
    const auto& wanted = loading_.settings().clips();
    const std::optional<Model> donor =
        loading_.Read(path, {ModelParts::Meshes::kSkipped, {wanted.begin(), wanted.end()}});
    if (!donor) return;
    AddNames(donor->nodes, donors_bones_);
    const BoneMap map = MatchBones(*donor, model_, pairs_);
    const auto is_unread = [](const Clip& clip) { return clip.curves.empty(); };
    if (!std::ranges::all_of(donor->clips, is_unread) && !CheckRoles(path, *donor, map)) return;
    for (const Clip& clip : donor->clips) {
      if (map.model.empty()) CheckCurves(path, clip, map);
      if (!is_unread(clip) && (keys_ += KeysToRetarget(clip, *donor, model_, map)) > kMostKeys) {
        return loading_.problems.Error(
            "too-large", {path, "/animations"},
            "the clips to retarget are too long for a rig of so many nodes; borrow fewer, or cut them");
      }
      loops_[clip.name] = Player(*donor, clip, /*in_place=*/false).loops();
      std::erase_if(clips, [&](const Clip& own) { return own.name == clip.name; });
      clips.push_back(is_unread(clip) ? clip : Retarget(clip, *donor, model_, map));
    }
  }

  // Returns whether each borrowed clip loops on its own rig.
  const std::map<std::string, bool>& loops() const { return loops_; }

  // Reports the pairs that name neither a role nor a bone of any donor.
  void CheckPairs() const {
    for (const BonePair& pair : pairs_) {
      const auto is_it = [&](const std::string& name) {
        return PlainBoneName(name) == PlainBoneName(pair.from);
      };
      if (!RoleOfName(pair.from) && std::ranges::none_of(donors_bones_, is_it))
        loading_.ReportUnmatched("among the borrowed clips' bones,", pair.from, "node", donors_bones_);
    }
  }

 private:
  bool CheckRoles(const std::string& path, const Model& donor, const BoneMap& map) const {
    const auto report = [&](const std::string& file, const Model& rig, const std::vector<BoneRole>& lacking) {
      if (lacking.empty()) return;
      loading_.problems.Error(
          "other-rig", {file, "/nodes"},
          fmt::format(
              R"(the clips of {} cannot play on {}, since no bone of {} is named as its {}; pair them with "bones" in a bake.json; its nodes are {})",
              FileNameOf(path), FileNameOf(model_file()), FileNameOf(file), NamesOfRoles(lacking),
              JoinNames(NamesIn({&rig, 1}, &Model::nodes), 150)));
    };
    report(path, donor, map.lacking_in_donor);
    report(model_file(), model_, map.lacking_in_model);
    std::vector<BoneRole> stiff;
    for (const auto& [role, bones] : map.donor) {
      if ((role.part == BodyPart::kHand || role.part == BodyPart::kFoot) && !map.model.contains(role))
        stiff.push_back(role);
    }
    if (!stiff.empty()) {
      loading_.problems.Warning(
          "other-rig", {model_file(), "/nodes"},
          fmt::format(
              R"(no bone is named as its {}, so borrowed clips do not turn those; if it has them, pair them with "bones" in a bake.json)",
              NamesOfRoles(stiff)));
    }
    return map.lacking_in_donor.empty() && map.lacking_in_model.empty();
  }

  // Nothing tells which bones matter in a rig that is no humanoid's, so most must match.
  void CheckCurves(const std::string& path, const Clip& clip, const BoneMap& map) const {
    const auto is_lost = [&](const Curve& curve) { return std::ranges::count(map.sources, curve.node) == 0; };
    const size_t lost = std::ranges::count_if(clip.curves, is_lost);
    if (lost == 0) return;
    loading_.problems.Add(
        2 * lost > clip.curves.size() ? Severity::kError : Severity::kWarning, "other-rig",
        {path, "/animations"},
        fmt::format(
            R"({} of the {} curves of "{}" move nodes that {} lacks; give the two the same names, or pair them with "bones" in a bake.json)",
            lost, clip.curves.size(), clip.name, FileNameOf(model_file())));
  }

  const std::string& model_file() const { return loading_.task.models(0); }

  const Loading& loading_;
  const Model& model_;
  std::vector<BonePair> pairs_;
  std::vector<std::string> donors_bones_;
  std::map<std::string, bool> loops_;
  double keys_ = 0;
};

// Later settings replace earlier ones, but events and materials add up.
v1::ClipSettings SettingsOfClip(const std::string& name, const v1::BakeSettings& settings) {
  v1::ClipSettings merged;
  merged.set_fps(settings.fps());
  for (const v1::ClipSettings& own : settings.per_clip()) {
    if (!MatchesClip(own.name(), name)) continue;
    if (!own.range().empty() || !own.poses().empty()) {
      merged.clear_range();
      merged.clear_poses();
    }
    merged.MergeFrom(own);
  }
  return merged;
}

// Numbers the clips that share a name, since engines look clips up by name.
void MakeNamesDistinct(std::vector<Take>& takes) {
  std::set<std::string> taken;
  for (Take& take : takes) {
    const std::string name = take.clip.name;
    for (int copy = 2; !taken.insert(take.clip.name).second; ++copy)
      take.clip.name = fmt::format("{}_{}", name, copy);
  }
}

}  // namespace

// The takes are in the order of the patterns, and for one pattern in the order of the files.
std::vector<Take> ChooseTakes(const Loading& loading, Model& model) {
  const v1::BakeSettings& settings = loading.settings();
  if (settings.clips().empty()) return {};
  std::vector<Clip> clips = std::exchange(model.clips, {});
  std::map<std::string, bool> loops;
  if (!settings.clips_from().empty()) {
    Borrower borrower(loading, model);
    for (const std::string& path : settings.clips_from()) borrower.AddClips(path, clips);
    borrower.CheckPairs();
    loops = borrower.loops();
  }
  if (loading.problems.has_errors()) return {};
  std::vector<std::string> names;
  AddNames(clips, names);
  const auto expect_match = [&](const char* request, const std::string& pattern) {
    if (std::ranges::none_of(names, [&](const std::string& name) { return MatchesClip(pattern, name); }))
      loading.ReportUnmatched(request, pattern, "clip", names);
  };
  std::vector<Take> takes;
  std::vector<bool> chosen(clips.size());
  for (const std::string& pattern : settings.clips()) {
    expect_match("--clip", pattern);
    for (size_t i = 0; i < clips.size(); ++i) {
      if (chosen[i] || !MatchesClip(pattern, clips[i].name)) continue;
      takes.push_back({clips[i], SettingsOfClip(clips[i].name, settings), 0, loops[clips[i].name]});
      chosen[i] = true;
    }
  }
  for (const v1::ClipSettings& own : settings.per_clip()) expect_match("per_clip", own.name());
  MakeNamesDistinct(takes);
  return takes;
}

}  // namespace kiln::bake
