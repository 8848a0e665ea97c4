#include <fmt/core.h>

#include "base/tree_path.h"
#include "jobs/diff/measure.h"
#include "jobs/diff/steps.h"
#include "jobs/media/json.h"
#include "jobs/media/picture.h"

namespace kiln::diff {
namespace {

// A place in a file, and how it differs.
using Difference = std::optional<std::pair<std::string, std::string>>;

std::string Brief(const JsonNode& node) { return node ? Printable(node.Dump(), 60) : "absent"; }

// The first, in the order of the keys' names.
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
  for (std::string* bytes : {&a, &b})
    std::erase_if(*bytes, [&](char letter) { return is_text && letter == '\r'; });
  if (a == b) return std::nullopt;
  const auto at = std::ranges::mismatch(b, a).in1;
  if (is_text)
    return std::pair(fmt::format("line {}", 1 + std::count(b.begin(), at, '\n')),
                     "this is the first line that differs");
  return std::pair(
      fmt::format("byte {}", at - b.begin()),
      fmt::format("this is the first byte that differs; it has {}, and had {}", b.size(), a.size()));
}

class ReelComparison {
 public:
  ReelComparison(const v1::DiffJob& job, const Pair& pair, const InputTree& inputs, OutputTree& outputs)
      : job_(job),
        outputs_(outputs),
        a_({pair.accepted().begin(), pair.accepted().end()}, inputs),
        b_({pair.captured().begin(), pair.captured().end()}, inputs),
        pictures_(JoinPath(kPicturesFolder, std::to_string(pair.number()))) {}

  absl::Status Run(const std::function<absl::Status()>& go_on, Finding& finding) {
    std::array<int, 2> frames = {0, 0};
    std::string retimed;
    for (int frame = 0;; ++frame) {
      KILN_RETURN_IF_ERROR(go_on());
      const absl::StatusOr<Picture> a = a_.Next();
      const absl::StatusOr<Picture> b = a.ok() ? b_.Next() : a.status();
      if (!b.ok()) return Note(MessageOf(b.status()), finding);
      if (a->cells.empty() && b->cells.empty()) break;
      frames[0] += a->cells.empty() ? 0 : 1;
      frames[1] += b->cells.empty() ? 0 : 1;
      if (frames[0] != frames[1]) continue;
      KILN_RETURN_IF_ERROR(CompareFrames(frame, *a, *b, finding));
      if (retimed.empty() && a_.delay_ms() > 0 && b_.delay_ms() > 0 && a_.delay_ms() != b_.delay_ms())
        retimed =
            fmt::format("frame {} stays for {} ms, and stayed for {}", frame, b_.delay_ms(), a_.delay_ms());
    }
    if (frames_off_ > 1)
      finding.set_message(fmt::format("{}; {} of {} frames differ, by up to {:.4g}", finding.message(),
                                      frames_off_, std::min(frames[0], frames[1]), worst_));
    if (frames[0] != frames[1]) {
      if (finding.where().empty()) finding.set_where(fmt::format("frame {}", std::min(frames[0], frames[1])));
      return Note(fmt::format("it has {}, and had {}", CountOf(frames[1], "frame"), frames[0]), finding);
    }
    if (!retimed.empty()) return Note(retimed, finding);
    const bool changes_pace = a_.fps() > 0 && b_.fps() > 0 && std::abs(b_.fps() / a_.fps() - 1) > 0.02;
    return changes_pace
               ? Note(fmt::format("it has {:.4g} frames a second, and had {:.4g}", b_.fps(), a_.fps()),
                      finding)
               : absl::OkStatus();
  }

 private:
  static absl::Status Note(const std::string& message, Finding& finding) {
    finding.set_kind(Finding::KIND_DIFFERENT);
    finding.set_message(Printable(finding.message().empty() ? message : finding.message() + "; " + message));
    return absl::OkStatus();
  }

  bool IsTolerated(const Errors& errors) const {
    const v1::DiffTolerance& most = job_.tolerance();
    const bool bounds_worst = most.has_max_error() || !most.has_mean_error();
    return (!bounds_worst || errors.worst <= most.max_error()) &&
           (!most.has_mean_error() || errors.mean <= most.mean_error());
  }

  absl::Status CompareFrames(int frame, const Picture& a, const Picture& b, Finding& finding) {
    const bool is_resized = a.width != b.width || a.height != b.height;
    const Errors errors = is_resized ? Errors{255} : Measure(a, b);
    if (!is_resized && IsTolerated(errors)) return absl::OkStatus();
    worst_ = std::max(worst_, errors.worst);
    if (++frames_off_ > 1) return absl::OkStatus();
    finding.set_file(b_.file());
    if (a_.moves() || b_.moves()) finding.set_where(fmt::format("frame {}", frame));
    const std::string start = finding.where().empty() ? "" : "the first frame that differs: ";
    KILN_RETURN_IF_ERROR(Note(
        start + (is_resized
                     ? fmt::format("it is {}x{}, and was {}x{}", b.width, b.height, a.width, a.height)
                     : fmt::format("{} off, by {:.4g} at worst, at ({}, {}), with a mean error of {:.3g}",
                                   CountOf(errors.pixels_off, "pixel"), errors.worst, errors.worst_at.x,
                                   errors.worst_at.y, errors.mean)),
        finding));
    if (!job_.page()) return absl::OkStatus();
    finding.set_pictures(pictures_);
    finding.set_width(std::max(a.width, b.width));
    finding.set_has_heat_map(!is_resized);
    const auto is_light = [](const Reel& reel) { return HasEnding(reel.file(), ".exr"); };
    KILN_RETURN_IF_ERROR(
        outputs_.WriteEncoded(pictures_ + "-accepted.png", EncodePng(ForDisplay(a, is_light(a_)))));
    KILN_RETURN_IF_ERROR(
        outputs_.WriteEncoded(pictures_ + "-captured.png", EncodePng(ForDisplay(b, is_light(b_)))));
    return is_resized
               ? absl::OkStatus()
               : outputs_.WriteEncoded(pictures_ + "-heat.png", EncodePng(HeatMap(a, b, errors.worst)));
  }

  const v1::DiffJob& job_;
  OutputTree& outputs_;
  Reel a_;
  Reel b_;
  std::string pictures_;
  int frames_off_ = 0;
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
                                const std::function<absl::Status()>& go_on, OutputTree& outputs) {
  Finding finding;
  finding.set_name(pair.name());
  finding.set_number(pair.number());
  finding.set_file(pair.captured().empty() ? pair.accepted(0) : pair.captured(0));
  if (pair.accepted().empty() || pair.captured().empty()) {
    finding.set_kind(pair.captured().empty() ? Finding::KIND_MISSING : Finding::KIND_EXTRA);
    finding.set_message(pair.captured().empty() ? "it is missing from " + job.captured_label()
                                                : "it is extra, as " + job.accepted_label() + " lacks it");
  } else if (HasFrames(pair.accepted(0)) && HasFrames(pair.captured(0))) {
    KILN_RETURN_IF_ERROR(ReelComparison(job, pair, inputs, outputs).Run(go_on, finding));
  } else if (const Difference difference = CompareFiles(pair, inputs)) {
    finding.set_kind(Finding::KIND_DIFFERENT);
    finding.set_where(Printable(difference->first));
    finding.set_message(Printable(difference->second));
  }
  return finding;
}

}  // namespace kiln::diff
