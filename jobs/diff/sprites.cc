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

// A map, with white as 1. Heights and depths are measured by `unit`, which has the larger ranges of the two
// sides.
struct Map {
  const char* name;
  glm::vec4 (*read)(const SpriteTexel& texel, const SpriteFacts& own, const SpriteFacts& unit);
  bool is_ranged = false;
};

template <Rgba SpriteTexel::*kMember>
glm::vec4 ReadColor(const SpriteTexel& texel, const SpriteFacts& /*own*/, const SpriteFacts& /*unit*/) {
  const Rgba color = texel.*kMember;
  return glm::vec4(color.r, color.g, color.b, texel.albedo.a) / 255.0F;
}

template <uint16_t SpriteTexel::*kMember>
glm::vec4 ReadHeight(const SpriteTexel& texel, const SpriteFacts& own, const SpriteFacts& unit) {
  return {texel.*kMember / 65535.0 * own.height_range / unit.height_range, 0, 0, 1};
}

template <uint16_t SpriteTexel::*kMember>
glm::vec4 ReadDepth(const SpriteTexel& texel, const SpriteFacts& own, const SpriteFacts& unit) {
  if (unit.depth_range == 0 || !texel.covered()) return {};
  return {(texel.*kMember / 65535.0 - 0.5) * own.depth_range / unit.depth_range, 0, 0, 1};
}

glm::vec4 ReadMasks(const SpriteTexel& texel, const SpriteFacts& /*own*/, const SpriteFacts& /*unit*/) {
  return {static_cast<float>(texel.debris) / 255, texel.shadow, texel.is_behind_body, 1};
}

constexpr auto kMaps = std::to_array<Map>({
    {"albedo", ReadColor<&SpriteTexel::albedo>},
    {"lit", ReadColor<&SpriteTexel::lit>},
    {"normal", ReadColor<&SpriteTexel::normal>},
    {"material", ReadColor<&SpriteTexel::material>},
    {"emissive", ReadColor<&SpriteTexel::emissive>},
    {"tint", ReadColor<&SpriteTexel::tint>},
    {"height", ReadHeight<&SpriteTexel::height>, true},
    {"height_back", ReadHeight<&SpriteTexel::height_back>, true},
    {"depth", ReadDepth<&SpriteTexel::depth>, true},
    {"depth_back", ReadDepth<&SpriteTexel::depth_back>, true},
    {"debris, shadow or cut", ReadMasks},
});

bool HasSameRanges(const Sprite& a, const Sprite& b) {
  return a.height_range == b.height_range && a.depth_range == b.depth_range;
}

// Compares one map of two sprites that have the same window.
ErrorMap CompareMap(const Map& map, const Sprite& a, const Sprite& b) {
  const SpriteFacts unit{.height_range = std::max(a.height_range, b.height_range),
                         .depth_range = std::max(a.depth_range, b.depth_range)};
  // Under another range, the same height is rounded to another of the 65,535 steps.
  const bool is_rescaled = map.is_ranged && !HasSameRanges(a, b);
  const float rounding = is_rescaled ? 2 * 255.0F / 65535 : 0;
  return GridOf(a.texels.size(), [&](int x, int y) {
    const SpriteTexel& first = a.texels.at(x, y);
    const SpriteTexel& second = b.texels.at(x, y);
    if (!first.covered() && !second.covered() && first.shadow == second.shadow) return 0.0F;
    const float error = ErrorOf(map.read(first, a, unit), map.read(second, b, unit), ClearColor::kIgnored);
    return error > rounding ? error : 0;
  });
}

// How one step differs: the worst error of each texel in any map, and the first map that is past the
// tolerance.
struct StepErrors {
  ErrorMap texels;
  const char* map = nullptr;
};

StepErrors CompareStep(const Sprite& a, const Sprite& b, const Rect& window,
                       const v1::DiffTolerance& tolerance) {
  const Sprite accepted = a.Reframed(window);
  const Sprite captured = b.Reframed(window);
  StepErrors found{ErrorMap(accepted.texels.size())};
  for (const Map& map : kMaps) {
    const ErrorMap errors = CompareMap(map, accepted, captured);
    if (IsTolerated(Summarize(errors), tolerance)) continue;
    if (found.map == nullptr) found.map = map.name;
    std::ranges::transform(found.texels.cells, errors.cells, found.texels.cells.begin(), std::ranges::max);
  }
  return found;
}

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

// Returns whether Kiln makes this file of a body or a layer from its maps.
bool IsDerived(const std::string& path) {
  static const std::regex kDerived(
      R"((.*/)?(preview\.png|outfits\.png|(previews|atlas)/[^/]+|[^/]+\.aseprite))");
  return std::regex_match(path, kDerived);
}

class SpriteComparison {
 public:
  SpriteComparison(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                   const std::function<absl::Status()>& keep_alive, OutputTree& outputs)
      : job_(job), pair_(pair), inputs_(inputs), keep_alive_(keep_alive), outputs_(outputs) {}

  absl::StatusOr<std::vector<Finding>> Run() {
    for (const std::string& piece : Pieces()) KILN_RETURN_IF_ERROR(ComparePiece(piece));
    const bool has_changed = !findings_.empty();
    for (const Pair& file : pair_.files()) {
      if (IsExplained(file, has_changed) || IsIdentical(file, inputs_)) continue;
      KILN_ASSIGN_OR_RETURN(Finding finding, Compare(job_, file, inputs_, keep_alive_, outputs_));
      if (finding.kind() != Finding::KIND_ALIKE) findings_.push_back(std::move(finding));
    }
    if (findings_.empty()) findings_.emplace_back().set_number(pair_.number());
    return std::move(findings_);
  }

 private:
  const auto& Folders(int side) const { return side == 0 ? pair_.accepted() : pair_.captured(); }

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

  // Returns whether the clips' findings already cover a difference in this file.
  bool IsExplained(const Pair& file, bool has_changed) const {
    const std::string& path = file.captured().empty() ? file.accepted(0) : file.captured(0);
    const std::string name(FileNameOf(path));
    const bool is_map = IsSpriteFile(name) || std::ranges::count(kDeclaredMaps, name, &DeclaredMap::file) > 0;
    if (name == kLayerIndex) return has_changed;
    if (is_map && read_folders_.contains(std::string(FolderOf(path)))) return true;
    return (has_changed || is_reframed_) && IsDerived(*PathBelow(pair_.name(), file.name()));
  }

  // Returns a piece's clips on one side, or none if that side lacks it.
  std::vector<Take> TakesOf(const std::string& piece, int side) {
    if (Folders(side).empty()) return {};
    const std::string folder = piece.empty() ? Folders(side)[0] : JoinPath(Folders(side)[0], piece);
    if (!inputs_.Contains(JoinPath(folder, "sprite.json")) &&
        !inputs_.Contains(JoinPath(folder, "clips.json")))
      return {};
    Problems problems;
    std::vector<Take> takes;
    for (const IndexedClip& clip : ClipsIn(inputs_, folder, problems)) takes.push_back({folder, clip});
    // A damaged index is left to be compared as a plain file.
    if (problems.has_errors()) return takes;
    read_folders_.insert(folder);
    for (const Take& take : takes) {
      for (const std::string& step : take.clip.folders) read_folders_.insert({step, JoinPath(step, "bare")});
    }
    return takes;
  }

  absl::Status ComparePiece(const std::string& piece) {
    const std::array<std::vector<Take>, 2> sides = {TakesOf(piece, 0), TakesOf(piece, 1)};
    if (sides[0].empty() != sides[1].empty()) {
      // The layers of a sprite or a skin that one side lacks need no findings of their own.
      if (std::ranges::any_of(lone_pieces_,
                              [&](const std::string& lone) { return PathBelow(lone, piece).has_value(); }))
        return absl::OkStatus();
      lone_pieces_.push_back(piece);
      return AddAlone(piece, "", sides[0].empty() ? Takes{std::nullopt, sides[1][0]} : Takes{sides[0][0]});
    }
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
  absl::StatusOr<SetMember> ReadStep(const std::string& folder) const {
    Problems problems;
    std::optional<SetMember> step = ReadSprite(inputs_, folder, problems);
    if (step && !problems.has_errors()) return *std::move(step);
    const Problem& first = *std::ranges::find(problems.list(), Severity::kError, &Problem::severity);
    return absl::InvalidArgumentError(first.place.file + ": " + first.message);
  }

  bool HaveSameFiles(const std::string& a, const std::string& b) const {
    const auto is_same = [&](const char* name) {
      return std::ranges::all_of(std::array{"", "bare"}, [&](const char* twin) {
        return inputs_.Sha256Of(JoinPath(JoinPath(a, twin), name)) ==
               inputs_.Sha256Of(JoinPath(JoinPath(b, twin), name));
      });
    };
    return std::ranges::all_of(kSpriteFiles, is_same) &&
           std::ranges::all_of(kDeclaredMaps, is_same, &DeclaredMap::file);
  }

  // Compares the values of two JSON files, or of one clip in two indexes, that do not follow from the
  // framing.
  std::string DescribeKeys(const std::array<std::string, 2>& files, const std::string* clip = nullptr) const {
    Problems ignored;
    const std::array documents = {ReadJson(files[0], inputs_, ignored), ReadJson(files[1], inputs_, ignored)};
    if (!documents[0] || !documents[1]) return "";
    const auto node_of = [&](int side) {
      for (const JsonNode& each :
           clip != nullptr ? documents[side]->root()["clips"].Elements() : std::vector<JsonNode>()) {
        if (each["name"].Text() == *clip) return each;
      }
      return documents[side]->root();
    };
    const Difference difference = CompareValues(
        node_of(0), node_of(1), {"frame_w", "frame_h", "anchor", "height_range", "depth_range", "steps"});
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
                        &takes[0]->clip.name);
  }

  std::string DescribeStep(const std::array<std::string, 2>& folders) {
    const absl::StatusOr<SetMember> a = ReadStep(folders[0]);
    const absl::StatusOr<SetMember> b = a.ok() ? ReadStep(folders[1]) : a.status();
    if (!b.ok()) return MessageOf(b.status());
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
  absl::StatusOr<std::vector<Sprite>> StepsToShow(const std::optional<Take>& take) const {
    std::vector<Sprite> steps;
    int64_t texels = 0;
    for (const std::string& folder : take ? take->clip.folders : std::vector<std::string>()) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      absl::StatusOr<SetMember> step = ReadStep(folder);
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
      KILN_ASSIGN_OR_RETURN(steps[side], StepsToShow(takes[side]));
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
  std::vector<std::string> lone_pieces_;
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
