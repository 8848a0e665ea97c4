#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/document/json.h"
#include "formats/picture/picture.h"
#include "jobs/diff/measure.h"
#include "jobs/diff/playback.h"
#include "jobs/diff/steps.h"

namespace kiln::diff {
namespace {

// Where two files differ and how, or nothing if they are alike.
using Difference = std::optional<std::pair<std::string, std::string>>;

std::string Brief(const JsonNode& node) { return node ? Printable(node.Dump(), 60) : "absent"; }

// Returns the first difference, taking keys in alphabetical order.
Difference CompareValues(const JsonNode& a,
                         const JsonNode& b) {  // NOLINT(misc-no-recursion): depth is limited.
  if (a.IsObject() && b.IsObject()) {
    std::set<std::string_view> keys;
    for (const JsonNode* node : {&a, &b}) std::ranges::copy(node->Keys(), std::inserter(keys, keys.end()));
    for (const std::string_view key : keys) {
      if (Difference difference = CompareValues(a[key], b[key])) return difference;
    }
    return std::nullopt;
  }
  if (a.IsArray() && b.IsArray() && a.Count() == b.Count()) {
    for (size_t i = 0; i < a.Count(); ++i) {
      if (Difference difference = CompareValues(a.At(i), b.At(i))) return difference;
    }
    return std::nullopt;
  }
  // 4.0 is 4, but two large whole numbers may share one double.
  const auto is_fraction = [](const JsonNode& node) {
    return node.IsNumber() && node.Dump().find_first_of(".e") != std::string::npos;
  };
  const bool is_same_number = a.IsNumber() && b.IsNumber() && (is_fraction(a) || is_fraction(b)) &&
                              std::stod(a.Dump()) == std::stod(b.Dump());
  if (is_same_number || (a && b ? a.Dump() == b.Dump() : !a && !b)) return std::nullopt;
  return std::pair(b.place().where, fmt::format("this is {}, and was {}", Brief(b), Brief(a)));
}

Difference CompareBytes(const std::string& name, std::string a, std::string b) {
  Problems ignored;
  const auto parse = [&](const std::string& bytes) {
    return HasEnding(name, ".json") ? JsonDocument::Parse(bytes, name, ignored) : nullptr;
  };
  if (const auto first = parse(a), second = parse(b); first && second)
    return CompareValues(first->root(), second->root());
  const bool is_text =
      IsUtf8(a) && IsUtf8(b) && a.find('\0') == std::string::npos && b.find('\0') == std::string::npos;
  // Git may have changed the ends of lines.
  if (is_text) {
    for (std::string* text : {&a, &b}) absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, text);
  }
  if (a == b) return std::nullopt;
  const auto at = std::ranges::mismatch(b, a).in1;
  if (is_text)
    return std::pair(fmt::format("line {}", 1 + std::count(b.begin(), at, '\n')),
                     "this is the first line that differs");
  return std::pair(
      fmt::format("byte {}", at - b.begin()),
      fmt::format("this is the first byte that differs; it has {}, and had {}", b.size(), a.size()));
}

// Names the layers that only one side has, or gives "".
std::string DifferenceInLayers(const std::vector<std::string>& accepted,
                               const std::vector<std::string>& captured) {
  const auto only_in = [](std::vector<std::string> names, const std::vector<std::string>& others) {
    std::erase_if(names, [&](const std::string& name) { return std::ranges::count(others, name) > 0; });
    std::ranges::replace(names, std::string(), std::string("a colour picture"));
    return JoinNames(names, 5);
  };
  const std::string lost = only_in(accepted, captured);
  const std::string gained = only_in(captured, accepted);
  if (gained.empty()) return lost.empty() ? "" : "it lacks " + lost;
  return lost.empty() ? "it has gained " + gained : fmt::format("it has {} in place of {}", gained, lost);
}

class FrameComparison {
 public:
  FrameComparison(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs, OutputTree& outputs,
                  const std::function<absl::Status()>& keep_alive, Finding& finding)
      : job_(job),
        outputs_(outputs),
        keep_alive_(keep_alive),
        finding_(finding),
        a_({pair.accepted().begin(), pair.accepted().end()}, inputs),
        b_({pair.captured().begin(), pair.captured().end()}, inputs),
        pictures_(JoinPath(kPicturesFolder, std::to_string(pair.number()))) {}

  absl::Status Run() {
    PlaybackComparison playback(a_, b_);
    std::array<int, 2> frames = {0, 0};
    for (;; ++frame_) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      const absl::StatusOr<bool> has_a = a_.Next();
      const absl::StatusOr<bool> has_b = has_a.ok() ? b_.Next() : has_a;
      if (!has_b.ok()) {
        Note(MessageOf(has_b.status()));
        return absl::OkStatus();
      }
      if (!*has_a && !*has_b) break;
      frames[0] += *has_a ? 1 : 0;
      frames[1] += *has_b ? 1 : 0;
      if (frames[0] != frames[1]) continue;
      KILN_RETURN_IF_ERROR(CompareFrames());
      playback.CompareFrame(frame_);
    }
    Conclude(frames[0], frames[1], playback);
    return absl::OkStatus();
  }

 private:
  void Note(const std::string& message) {
    finding_.set_kind(Finding::KIND_DIFFERENT);
    finding_.set_message(
        Printable(finding_.message().empty() ? message : finding_.message() + "; " + message));
  }

  // Counts this frame as different. Only the first difference is described, and for that it returns true.
  bool NoteInFrame(const std::string& message) {
    const bool is_first = frames_off_.empty();
    frames_off_.insert(frame_);
    if (!is_first) return false;
    finding_.set_file(b_.file());
    if (a_.moves() || b_.moves()) finding_.set_where(fmt::format("frame {}", frame_));
    Note((finding_.where().empty() ? "" : "the first frame that differs: ") + message);
    return true;
  }

  void Conclude(int accepted_frames, int captured_frames, const PlaybackComparison& playback) {
    const int compared = std::min(accepted_frames, captured_frames);
    if (frames_off_.size() > 1)
      Note(fmt::format("{} of {} frames differ, by up to {:.4g}", frames_off_.size(), compared, worst_));
    if (accepted_frames != captured_frames) {
      if (finding_.where().empty()) finding_.set_where(fmt::format("frame {}", compared));
      Note(fmt::format("it has {}, and had {}", CountOf(captured_frames, "frame"), accepted_frames));
    } else if (const std::string difference = playback.Conclude(); !difference.empty()) {
      Note(difference);
    }
  }

  bool IsTolerated(const Errors& errors) const {
    const v1::DiffTolerance& most = job_.tolerance();
    const bool bounds_worst = most.has_max_error() || !most.has_mean_error();
    return (!bounds_worst || errors.worst <= most.max_error()) &&
           (!most.has_mean_error() || errors.mean <= most.mean_error());
  }

  absl::Status CompareFrames() {
    const std::vector<std::string> accepted = a_.LayerNames();
    const std::vector<std::string> captured = b_.LayerNames();
    if (const std::string difference = DifferenceInLayers(accepted, captured); !difference.empty()) {
      worst_ = std::max(worst_, 255.0);
      NoteInFrame(difference);
      return absl::OkStatus();
    }
    for (size_t layer = 0; layer < accepted.size(); ++layer) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      const absl::StatusOr<Picture> a = a_.TakeLayer(layer);
      const absl::StatusOr<Picture> b =
          a.ok() ? b_.TakeLayer(std::ranges::find(captured, accepted[layer]) - captured.begin()) : a.status();
      if (!b.ok()) {
        NoteInFrame(MessageOf(b.status()));
        break;
      }
      KILN_RETURN_IF_ERROR(CompareLayers(accepted[layer], *a, *b));
    }
    return absl::OkStatus();
  }

  absl::Status CompareLayers(const std::string& name, const Picture& a, const Picture& b) {
    // An EXR is premultiplied, so colour with no alpha is a glow.
    const bool shows_clear = a_.is_linear() || b_.is_linear() || HasHiddenData(a, b);
    const ClearColor clear = shows_clear ? ClearColor::kCompared : ClearColor::kIgnored;
    const bool is_resized = a.width != b.width || a.height != b.height;
    const Errors errors = is_resized ? Errors{255} : Measure(a, b, clear);
    if (!is_resized && IsTolerated(errors)) return absl::OkStatus();
    worst_ = std::max(worst_, errors.worst);
    const std::string difference =
        is_resized ? fmt::format("it is {}x{}, and was {}x{}", b.width, b.height, a.width, a.height)
                   : fmt::format("{} off, by {:.4g} at worst, at ({}, {}), with a mean error of {:.3g}",
                                 CountOf(errors.pixels_off, "pixel"), errors.worst, errors.worst_at.x,
                                 errors.worst_at.y, errors.mean);
    const bool is_first = NoteInFrame(name.empty() ? difference : fmt::format("in {}, {}", name, difference));
    if (!is_first || !job_.page()) return absl::OkStatus();
    finding_.set_pictures(pictures_);
    finding_.set_width(std::max(a.width, b.width));
    finding_.set_has_heat_map(!is_resized);
    KILN_RETURN_IF_ERROR(WritePicture("accepted", ForDisplay(a, a_.is_linear())));
    KILN_RETURN_IF_ERROR(WritePicture("captured", ForDisplay(b, b_.is_linear())));
    return is_resized ? absl::OkStatus() : WritePicture("heat", HeatMap(a, b, clear, errors.worst));
  }

  absl::Status WritePicture(const char* role, const Image& picture) {
    return outputs_.WriteEncoded(fmt::format("{}-{}.png", pictures_, role), EncodePng(picture));
  }

  const v1::DiffJob& job_;
  OutputTree& outputs_;
  const std::function<absl::Status()>& keep_alive_;
  Finding& finding_;
  FrameReader a_;
  FrameReader b_;
  std::string pictures_;
  int frame_ = 0;
  std::set<int> frames_off_;
  double worst_ = 0;
};

Difference CompareFiles(const Pair& pair, const InputTree& inputs) {
  Problems problems;
  std::optional<std::string> a = inputs.Read(pair.accepted(0), problems);
  std::optional<std::string> b = inputs.Read(pair.captured(0), problems);
  if (a && b) return CompareBytes(pair.name(), *std::move(a), *std::move(b));
  return std::pair("", problems.list()[0].place.file + ": " + problems.list()[0].message);
}

}  // namespace

absl::StatusOr<Finding> Compare(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                                const std::function<absl::Status()>& keep_alive, OutputTree& outputs) {
  Finding finding;
  finding.set_name(pair.name());
  finding.set_number(pair.number());
  finding.set_file(pair.captured().empty() ? pair.accepted(0) : pair.captured(0));
  if (pair.accepted().empty() || pair.captured().empty()) {
    finding.set_kind(pair.captured().empty() ? Finding::KIND_MISSING : Finding::KIND_EXTRA);
    finding.set_message(pair.captured().empty() ? "it is missing from " + job.captured_label()
                                                : "it is extra, as " + job.accepted_label() + " lacks it");
  } else if (HasFrames(pair.accepted(0)) && HasFrames(pair.captured(0))) {
    KILN_RETURN_IF_ERROR(FrameComparison(job, pair, inputs, outputs, keep_alive, finding).Run());
  } else if (const Difference difference = CompareFiles(pair, inputs)) {
    finding.set_kind(Finding::KIND_DIFFERENT);
    finding.set_where(Printable(difference->first));
    finding.set_message(Printable(difference->second));
  }
  return finding;
}

}  // namespace kiln::diff
