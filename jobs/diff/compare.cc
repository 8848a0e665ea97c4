#include <fmt/core.h>

#include "base/parallel.h"
#include "base/tree_path.h"
#include "jobs/diff/documents.h"
#include "jobs/diff/measure.h"
#include "jobs/diff/panels.h"
#include "jobs/diff/playback.h"
#include "jobs/diff/steps.h"

namespace kiln::diff {
namespace {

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
        keep_alive_(keep_alive),
        finding_(finding),
        a_({pair.accepted().begin(), pair.accepted().end()}, inputs),
        b_({pair.captured().begin(), pair.captured().end()}, inputs),
        panels_(pair, outputs, finding) {}

  absl::Status Run() {
    PlaybackComparison playback(a_, b_);
    std::array<int, 2> frames = {0, 0};
    for (;; ++frame_) {
      KILN_RETURN_IF_ERROR(keep_alive_());
      std::array<absl::StatusOr<bool>, 2> has_frame;
      ParallelFor(2, [&](int side) { has_frame[side] = (side == 0 ? a_ : b_).Next(); });
      const auto& [has_a, has_b] = has_frame;
      if (!has_a.ok() || !has_b.ok()) {
        const absl::Status& failure = (has_a.ok() ? has_b : has_a).status();
        // A broken installation must not pass for changed art.
        if (absl::IsInternal(failure)) return failure;
        Note(MessageOf(failure));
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
      absl::StatusOr<Picture> a = a_.TakeLayer(layer);
      absl::StatusOr<Picture> b =
          a.ok() ? b_.TakeLayer(std::ranges::find(captured, accepted[layer]) - captured.begin()) : a.status();
      if (!b.ok()) {
        NoteInFrame(MessageOf(b.status()));
        break;
      }
      KILN_RETURN_IF_ERROR(CompareLayers(accepted[layer], *std::move(a), *std::move(b)));
    }
    return absl::OkStatus();
  }

  absl::Status CompareLayers(const std::string& name, Picture a, Picture b) {
    // An EXR is premultiplied, so colour with no alpha is a glow.
    const bool shows_clear = a_.is_linear() || b_.is_linear() || HasHiddenData(a, b);
    const ClearColor clear = shows_clear ? ClearColor::kCompared : ClearColor::kIgnored;
    const glm::ivec2 was = SizeOf(a);
    const glm::ivec2 is = SizeOf(b);
    const bool is_resized = is != was;
    const Errors errors = Summarize(a, b, clear);
    if (!is_resized && IsTolerated(errors, job_.tolerance())) return absl::OkStatus();
    worst_ = std::max(worst_, errors.worst);
    const std::string difference =
        is_resized ? fmt::format("it is {}x{}, and was {}x{}", is.x, is.y, was.x, was.y)
                   : fmt::format("{} off, by {:.4g} at worst, at ({}, {}), with a mean error of {:.3g}",
                                 CountOf(errors.pixels_off, "pixel"), errors.worst, errors.worst_at.x,
                                 errors.worst_at.y, errors.mean);
    const bool is_first = NoteInFrame(name.empty() ? difference : fmt::format("in {}, {}", name, difference));
    if (!is_first || !job_.page()) return absl::OkStatus();
    const ErrorMap map = ErrorsBetween(a, b, clear);
    Reel accepted;
    accepted.cells.push_back(ForDisplay(std::move(a), a_.is_linear()));
    KILN_RETURN_IF_ERROR(panels_.Add("accepted", accepted.cells[0], a_.showable_png()));
    KILN_RETURN_IF_ERROR(
        panels_.Add("captured", ForDisplay(std::move(b), b_.is_linear()), b_.showable_png()));
    return panels_.AddHeat({&map, 1}, accepted);
  }

  const v1::DiffJob& job_;
  const std::function<absl::Status()>& keep_alive_;
  Finding& finding_;
  FrameReader a_;
  FrameReader b_;
  PanelWriter panels_;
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

// Shows the first frame of something that only one side has, if it has any that can be read.
absl::Status ShowAlone(const Pair& pair, const InputTree& inputs, OutputTree& outputs, Finding& finding) {
  FrameReader reader({finding.file()}, inputs);
  if (!HasFrames(finding.file()) || !reader.Next().value_or(false) || reader.LayerNames().empty())
    return absl::OkStatus();
  const absl::StatusOr<Picture> picture = reader.TakeLayer(0);
  if (!picture.ok()) return absl::OkStatus();
  return PanelWriter(pair, outputs, finding)
      .Add(pair.captured().empty() ? "accepted" : "captured", ForDisplay(*picture, reader.is_linear()),
           reader.showable_png());
}

}  // namespace

void NoteAlone(const v1::DiffJob& job, bool is_missing, Finding& finding) {
  finding.set_kind(is_missing ? Finding::KIND_MISSING : Finding::KIND_EXTRA);
  finding.set_message(is_missing ? "it is missing from " + job.captured_label()
                                 : "it is extra, as " + job.accepted_label() + " lacks it");
}

absl::StatusOr<Finding> Compare(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs,
                                const std::function<absl::Status()>& keep_alive, OutputTree& outputs) {
  Finding finding;
  finding.set_name(pair.name());
  finding.set_number(pair.number());
  finding.set_file(pair.captured().empty() ? pair.accepted(0) : pair.captured(0));
  if (pair.accepted().empty() || pair.captured().empty()) {
    NoteAlone(job, pair.captured().empty(), finding);
    if (job.page()) KILN_RETURN_IF_ERROR(ShowAlone(pair, inputs, outputs, finding));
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
