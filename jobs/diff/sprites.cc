// Compares two bakes of a sprite from their anchors, with one finding for each clip that differs.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>

#include "base/tree_path.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/files.h"
#include "formats/sprite/layer_index.h"
#include "formats/sprite/reader.h"
#include "jobs/diff/documents.h"
#include "jobs/diff/panels.h"
#include "jobs/diff/sprite_maps.h"
#include "render/bake/lit_view.h"

namespace kiln::diff {
namespace {

// A clip with more texels than this is shown only as far as they reach.
constexpr int64_t kMostShownTexels = 16 << 20;

// One side's bake of one clip, of a body or a layer.
struct Take {
  std::string folder;
  IndexedClip clip;
};

// A clip's takes on the accepted side and on the captured one.
using Takes = std::array<std::optional<Take>, 2>;

void AddLitFrames(const Sprite& sprite, const Rect& window, Reel& reel) {
  const SpriteShader shader(sprite);
  for (int frame = 0; frame < sprite.frames; ++frame) {
    reel.cells.push_back(GridOf(window.size(), [&](int x, int y) {
      const SpriteTexel texel = sprite.FromAnchor(frame, window.corner() + glm::ivec2(x, y));
      return texel.covered() ? shader.Shade(texel)
                             : Rgba{0, 0, 0, static_cast<uint8_t>(texel.shadow ? 96 : 0)};
    }));
  }
}

// Returns whether this is one of a sprite's pictures for people, which come and go with its clips and layers.
bool IsPreview(const std::string& path) {
  static const std::regex kPreview(R"((.*/)?(preview\.png|outfits\.png|previews/[^/]+\.gif))");
  return std::regex_match(path, kPreview);
}

// Returns whether this is one of the other files that Kiln makes from a sprite's maps.
bool IsExport(const std::string& path) {
  return FileNameOf(FolderOf(path)) == "atlas" || HasEnding(path, ".aseprite");
}

class SpriteComparison {
 public:
  SpriteComparison(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                   const std::function<absl::Status()>& keep_alive, OutputTree& outputs)
      : job_(job), pair_(pair), inputs_(inputs), keep_alive_(keep_alive), outputs_(outputs) {}

  absl::StatusOr<std::vector<Finding>> Run() {
    for (const std::string& piece : Pieces()) KILN_RETURN_IF_ERROR(ComparePiece(piece));
    const bool has_changed = !findings_.empty();
    if (lone_pieces_.empty() && !Folders(0).empty() && !Folders(1).empty()) CompareLayerIndexes(has_changed);
    for (const Pair& file : pair_.files()) {
      if (IsExplained(file, has_changed) || IsIdentical(file, inputs_)) continue;
      KILN_ASSIGN_OR_RETURN(Finding finding, Compare(job_, file, inputs_, keep_alive_, outputs_));
      if (finding.kind() != Finding::KIND_ALIKE) findings_.push_back(std::move(finding));
    }
    if (findings_.empty()) findings_.emplace_back().set_number(pair_.number());
    for (const std::string& step :
         job_.update() && has_changed ? captured_steps_ : std::vector<std::string>()) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      ReadStep(step, /*side=*/1).IgnoreError();
    }
    findings_[0].set_damage(Printable(MessageOf(damage_)));
    return std::move(findings_);
  }

 private:
  const google::protobuf::RepeatedPtrField<std::string>& Folders(int side) const {
    return side == 0 ? pair_.accepted() : pair_.captured();
  }

  // Returns the folders of the body, the layers and their skins on either side, from the sprite's own.
  std::set<std::string> Pieces() const {
    static const std::regex kPiece(R"(((skins/[^/]+/)?(layers/[^/]+/)?)(sprite|clips)\.json)");
    std::set<std::string> pieces = {""};
    for (const Pair& file : pair_.files()) {
      const std::string path = *PathBelow(pair_.name(), file.name());
      if (std::regex_match(path, kPiece)) pieces.emplace(FolderOf(path));
    }
    return pieces;
  }

  // Returns whether the findings about clips and pieces already cover a difference in this file.
  bool IsExplained(const Pair& file, bool has_changed) const {
    const std::string path = *PathBelow(pair_.name(), file.name());
    const std::string name(FileNameOf(path));
    const bool is_on_both = !file.accepted().empty() && !file.captured().empty();
    if (IsInLonePiece(path)) return true;
    if (path == kLayerIndex) return is_on_both || !lone_pieces_.empty();
    const bool is_map = IsSpriteFile(name) || std::ranges::count(kDeclaredMaps, name, &DeclaredMap::file) > 0;
    const std::string folder(FolderOf(file.captured().empty() ? file.accepted(0) : file.captured(0)));
    if (is_map && read_folders_.contains(folder)) return true;
    if (IsPreview(path) && has_changed) return true;
    return is_on_both && (has_changed || is_reframed_) && (IsPreview(path) || IsExport(path));
  }

  bool IsInLonePiece(const std::string& path) const {
    return std::ranges::any_of(lone_pieces_,
                               [&](const std::string& lone) { return PathBelow(lone, path).has_value(); });
  }

  std::string FolderOn(const std::string& piece, int side) const {
    return piece.empty() ? Folders(side)[0] : JoinPath(Folders(side)[0], piece);
  }

  // Adds a finding about a whole piece. It has no pictures.
  Finding& AddDifference(const std::string& piece, const std::string& message) {
    Finding& finding = AddFinding(piece, "", {Take{FolderOn(piece, Folders(1).empty() ? 0 : 1)}});
    finding.set_kind(Finding::KIND_DIFFERENT);
    finding.set_message(Printable(message));
    return finding;
  }

  void CompareLayerIndexes(bool has_changed) {
    // The order in which layers are drawn follows from their maps.
    const std::string difference =
        DescribeKeys({JoinPath(Folders(0)[0], kLayerIndex), JoinPath(Folders(1)[0], kLayerIndex)},
                     has_changed ? "order" : "");
    if (!difference.empty()) AddDifference("", difference);
  }

  // Returns a piece's clips on one side, or none if that side lacks it, or what is wrong with its index.
  absl::StatusOr<std::vector<Take>> TakesOf(const std::string& piece, int side) {
    std::vector<Take> takes;
    if (Folders(side).empty()) return takes;
    const std::string folder = FolderOn(piece, side);
    if (!inputs_.Contains(JoinPath(folder, "sprite.json")) &&
        !inputs_.Contains(JoinPath(folder, "clips.json")))
      return takes;
    Problems problems;
    for (const IndexedClip& clip : ClipsIn(inputs_, folder, problems)) takes.push_back({folder, clip});
    KILN_RETURN_IF_ERROR(FirstErrorOf(problems, side));
    read_folders_.insert(folder);
    for (const Take& take : takes) {
      if (side == 1) std::ranges::copy(take.clip.folders, std::back_inserter(captured_steps_));
      for (const std::string& step : take.clip.folders) read_folders_.insert({step, JoinPath(step, "bare")});
    }
    return takes;
  }

  // Returns the first error as a status, and notes it if it is the capture's.
  absl::Status FirstErrorOf(const Problems& problems, int side) {
    const auto first = std::ranges::find(problems.list(), Severity::kError, &Problem::severity);
    if (first == problems.list().end()) return absl::OkStatus();
    absl::Status error = absl::InvalidArgumentError(first->place.file + ": " + first->message);
    if (side == 1) damage_.Update(error);
    return error;
  }

  absl::Status ComparePiece(const std::string& piece) {
    // The layers of a sprite or a skin that one side lacks need no findings of their own.
    if (IsInLonePiece(piece)) return absl::OkStatus();
    const std::array read = {TakesOf(piece, 0), TakesOf(piece, 1)};
    if (!read[0].ok() || !read[1].ok()) {
      lone_pieces_.push_back(piece);
      AddDifference(piece, MessageOf(read[read[1].ok() ? 0 : 1].status()));
      return absl::OkStatus();
    }
    const std::array<std::vector<Take>, 2> sides = {*read[0], *read[1]};
    if (sides[0].empty() != sides[1].empty()) {
      lone_pieces_.push_back(piece);
      return AddAlone(piece, "", sides[0].empty() ? Takes{std::nullopt, sides[1][0]} : Takes{sides[0][0]});
    }
    if (!sides[0].empty() && findings_.empty()) CompareClipIndexes(piece, sides);
    return CompareClips(piece, sides);
  }

  // Compares what an index says of all its clips.
  void CompareClipIndexes(const std::string& piece, const std::array<std::vector<Take>, 2>& sides) {
    const auto name_of = [](const Take& take) { return take.clip.name; };
    std::string difference = DescribeKeys(
        {JoinPath(sides[0][0].folder, "clips.json"), JoinPath(sides[1][0].folder, "clips.json")}, "clips");
    if (std::ranges::is_permutation(sides[0], sides[1], {}, name_of, name_of) &&
        !std::ranges::equal(sides[0], sides[1], {}, name_of, name_of))
      difference = "its clips are in another order";
    if (!difference.empty()) AddDifference(piece, difference);
  }

  absl::Status CompareClips(const std::string& piece, const std::array<std::vector<Take>, 2>& sides) {
    std::map<std::string, Takes> by_clip;
    for (const int side : {0, 1}) {
      for (const Take& take : sides[side]) by_clip[take.clip.name][side] = take;
    }
    for (const auto& [clip, takes] : by_clip) {
      if (takes[0] && takes[1]) {
        KILN_RETURN_IF_ERROR(CompareClip(piece, takes));
      } else if (!finding_of_clip_.contains(clip)) {
        finding_of_clip_[clip] = findings_.size();
        KILN_RETURN_IF_ERROR(AddAlone(piece, clip, takes));
      }
    }
    return absl::OkStatus();
  }

  Finding& AddFinding(const std::string& piece, const std::string& clip, const Takes& takes) {
    Finding& finding = findings_.emplace_back();
    const std::string name = piece.empty() ? pair_.name() : JoinPath(pair_.name(), piece);
    finding.set_name(name.empty() ? job_.captured_label() : name);
    finding.set_sprite(pair_.name());
    finding.set_number(pair_.number());
    finding.set_file(takes[takes[1] ? 1 : 0]->folder);
    if (!clip.empty()) finding.set_where(Printable("clip " + clip));
    return finding;
  }

  absl::Status AddAlone(const std::string& piece, const std::string& clip, const Takes& takes) {
    NoteAlone(job_, /*is_missing=*/!takes[1], AddFinding(piece, clip, takes));
    return Show(takes);
  }

  // A clip's finding is about the first piece in which it differs, and names the others.
  absl::Status CompareClip(const std::string& piece, const Takes& takes) {
    KILN_ASSIGN_OR_RETURN(const std::string difference, DescribeClip(takes));
    if (difference.empty()) return absl::OkStatus();
    const auto [entry, is_first] = finding_of_clip_.emplace(takes[0]->clip.name, findings_.size());
    if (!is_first) {
      Finding& first = findings_[entry->second];
      const bool has_list = first.message().find("; it also differs in ") != std::string::npos;
      first.set_message(Printable(first.message() + (has_list ? ", " : "; it also differs in ") + piece));
      return absl::OkStatus();
    }
    Finding& finding = AddFinding(piece, entry->first, takes);
    finding.set_kind(Finding::KIND_DIFFERENT);
    finding.set_message(Printable(difference));
    return Show(takes);
  }

  // Returns a step, or an error that says what is wrong with it.
  absl::StatusOr<SetMember> ReadStep(const std::string& folder, int side) {
    Problems problems;
    std::optional<SetMember> step = ReadSprite(inputs_, folder, problems);
    KILN_RETURN_IF_ERROR(FirstErrorOf(problems, side));
    if (!step) return absl::InvalidArgumentError(folder + " cannot be read");
    return *std::move(step);
  }

  bool HaveSameFiles(const std::string& a, const std::string& b) const {
    const auto is_same = [&](const char* name) {
      return std::ranges::all_of(std::array{"", "bare"}, [&](const char* twin) {
        const std::string first = JoinPath(JoinPath(a, twin), name);
        const std::string second = JoinPath(JoinPath(b, twin), name);
        const bool is_unread =
            inputs_.Sha256Of(first).empty() && (inputs_.Contains(first) || inputs_.Contains(second));
        return !is_unread && inputs_.Sha256Of(first) == inputs_.Sha256Of(second);
      });
    };
    return std::ranges::all_of(kSpriteFiles, is_same) &&
           std::ranges::all_of(kDeclaredMaps, is_same, &DeclaredMap::file);
  }

  // Compares two JSON files, or one clip's entries in two indexes. It leaves out `ignored_key`, and the keys
  // that follow from the framing.
  std::string DescribeKeys(const std::array<std::string, 2>& files, std::string_view ignored_key = "",
                           const std::string* clip = nullptr) const {
    if (!inputs_.Contains(files[0]) || !inputs_.Contains(files[1])) return "";
    Problems problems;
    const std::array documents = {ReadJson(files[0], inputs_, problems),
                                  ReadJson(files[1], inputs_, problems)};
    if (!documents[0] || !documents[1])
      return problems.list()[0].place.file + ": " + problems.list()[0].message;
    const auto node_of = [&](int side) {
      for (const JsonNode& each :
           clip != nullptr ? documents[side]->root()["clips"].Elements() : std::vector<JsonNode>()) {
        if (each["name"].Text() == *clip) return each;
      }
      return documents[side]->root();
    };
    const Difference difference = CompareValues(
        node_of(0), node_of(1),
        {ignored_key, "frame_w", "frame_h", "anchor", "height_range", "body_height_range", "depth_range"});
    return difference
               ? fmt::format("in {} at {}, {}", FileNameOf(files[1]), difference->first, difference->second)
               : "";
  }

  // Says how a clip differs, or returns "".
  absl::StatusOr<std::string> DescribeClip(const Takes& takes) {
    const std::vector<std::string>& accepted = takes[0]->clip.folders;
    const std::vector<std::string>& captured = takes[1]->clip.folders;
    if (accepted.size() != captured.size())
      return fmt::format("it has {}, and had {}", CountOf(captured.size(), "step"), accepted.size());
    std::string first;
    int steps_off = 0;
    for (size_t step = 0; step < accepted.size(); ++step) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      if (HaveSameFiles(accepted[step], captured[step])) continue;
      const std::string difference = DescribeStep({accepted[step], captured[step]});
      if (difference.empty() || steps_off++ > 0) continue;
      first = accepted.size() > 1 ? fmt::format("step {}: {}", step, difference) : difference;
    }
    if (steps_off > 1)
      return fmt::format("{} of {} steps differ, from {}", steps_off, accepted.size(), first);
    if (steps_off == 1) return first;
    return DescribeKeys({JoinPath(takes[0]->folder, "clips.json"), JoinPath(takes[1]->folder, "clips.json")},
                        "steps", &takes[0]->clip.name);
  }

  std::string DescribeStep(const std::array<std::string, 2>& folders) {
    const absl::StatusOr<SetMember> a = ReadStep(folders[0], 0);
    const absl::StatusOr<SetMember> b = ReadStep(folders[1], 1);
    if (!a.ok() || !b.ok()) return MessageOf(b.ok() ? a.status() : b.status());
    is_reframed_ =
        is_reframed_ || a->sprite.Window() != b->sprite.Window() || !HasSameRanges(a->sprite, b->sprite);
    std::string difference = DescribeTexels(a->sprite, b->sprite);
    if (difference.empty())
      difference = DescribeKeys({JoinPath(folders[0], "sprite.json"), JoinPath(folders[1], "sprite.json")});
    if (!difference.empty() || !a->bare || !b->bare) return difference;
    difference = DescribeTexels(*a->bare, *b->bare);
    return difference.empty() ? "" : "in its bare twin, " + difference;
  }

  std::string DescribeTexels(const Sprite& a, const Sprite& b) const {
    if (a.frames != b.frames)
      return fmt::format("it has {}, and had {}", CountOf(b.frames, "frame"), a.frames);
    if (a.shadow_color && b.shadow_color && a.shadow_color != b.shadow_color)
      return "its shadow has another colour";
    const Rect window = Union(a.Window(), b.Window());
    const StepErrors found = CompareStep(a, b, window, job_.tolerance());
    if (found.map == nullptr) return "";
    const Errors errors = Summarize(found.texels);
    return fmt::format("its {} differs, with {} off, by {:.4g} at worst, at ({}, {}) from the anchor of {}",
                       found.map, CountOf(errors.pixels_off, "texel"), errors.worst,
                       errors.worst_at.x % window.width + window.x, errors.worst_at.y + window.y,
                       NameOfFrame(a, errors.worst_at.x / window.width));
  }

  static std::string NameOfFrame(const Sprite& sprite, int frame) {
    return sprite.variants > 1 ? fmt::format("variant {}", frame) : FacingName(frame, sprite.frames);
  }

  // Returns those of a take's first steps that can be read and shown.
  absl::StatusOr<std::vector<Sprite>> StepsToShow(const std::optional<Take>& take, int side) {
    std::vector<Sprite> steps;
    int64_t texels = 0;
    for (const std::string& folder : take ? take->clip.folders : std::vector<std::string>()) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      absl::StatusOr<SetMember> step = ReadStep(folder, side);
      if (!step.ok() || texels > kMostShownTexels ||
          (!steps.empty() && step->sprite.frames != steps[0].frames))
        break;
      texels += std::ssize(steps.emplace_back(std::move(step->sprite)).texels.cells);
    }
    return steps;
  }

  // Gives the latest finding its panels, which share one window about the anchor.
  absl::Status Show(const Takes& takes) {
    if (!job_.page()) return absl::OkStatus();
    std::array<std::vector<Sprite>, 2> steps;
    std::optional<Rect> window;
    for (const int side : {0, 1}) {
      KILN_ASSIGN_OR_RETURN(steps[side], StepsToShow(takes[side], side));
      for (const Sprite& step : steps[side]) window = Union(window.value_or(step.Window()), step.Window());
    }
    if (!window) return absl::OkStatus();
    PanelWriter panels(pair_, outputs_, findings_.back(), findings_.size());
    std::array<Reel, 2> reels;
    for (const int side : {0, 1}) {
      if (steps[side].empty()) continue;
      reels[side] = {{}, steps[side][0].frames, {}};
      for (const Sprite& step : steps[side]) {
        reels[side].seconds.push_back(takes[side]->clip.SecondsOf(reels[side].seconds.size()));
        AddLitFrames(step, *window, reels[side]);
      }
      KILN_RETURN_IF_ERROR(panels.Add(side == 0 ? "accepted" : "captured", reels[side]));
    }
    const Sprite& shown = steps[steps[1].empty() ? 0 : 1][0];
    for (int frame = 0; frame < shown.frames; ++frame)
      findings_.back().add_facings(NameOfFrame(shown, frame));
    return panels.AddHeat(ErrorsOfFrames(steps, *window), reels[0]);
  }

  std::vector<ErrorMap> ErrorsOfFrames(const std::array<std::vector<Sprite>, 2>& steps,
                                       const Rect& window) const {
    std::vector<ErrorMap> frames;
    for (size_t step = 0; step < std::min(steps[0].size(), steps[1].size()); ++step) {
      if (steps[0][step].frames != steps[1][step].frames) break;
      const ErrorMap strip = CompareStep(steps[0][step], steps[1][step], window, job_.tolerance()).texels;
      for (int left = 0; left < strip.width; left += window.width)
        frames.push_back(GridOf(window.size(), [&](int x, int y) { return strip.at(left + x, y); }));
    }
    return frames;
  }

  const v1::DiffJob& job_;
  const Pair& pair_;
  const InputTree& inputs_;
  const std::function<absl::Status()>& keep_alive_;
  OutputTree& outputs_;
  std::vector<Finding> findings_;
  std::map<std::string, size_t> finding_of_clip_;
  // The pieces that only one side has, or can read.
  std::vector<std::string> lone_pieces_;
  std::vector<std::string> captured_steps_;
  // The first thing in the capture that could not be read.
  absl::Status damage_;
  // The folders whose maps and descriptions are compared as sprites, and so not as files.
  std::set<std::string> read_folders_;
  // Whether a frame, an anchor or a range differs, which is no finding but changes the previews.
  bool is_reframed_ = false;
};

}  // namespace

absl::StatusOr<std::vector<Finding>> CompareSprites(const v1::DiffJob& job, const Pair& pair,
                                                    const InputTree& inputs,
                                                    const std::function<absl::Status()>& keep_alive,
                                                    OutputTree& outputs) {
  return SpriteComparison(job, pair, inputs, keep_alive, outputs).Run();
}

}  // namespace kiln::diff
