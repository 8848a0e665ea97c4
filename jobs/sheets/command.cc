// `kiln sheets`: its flags and its spec.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/references.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/sheet_files.h"
#include "jobs/kit/spec_checks.h"
#include "jobs/sheets/overrides.h"
#include "jobs/sheets/source_inputs.h"

namespace kiln::sheets {
namespace {

using Job = v1::SheetsJob;

// A name such as walk_%04d.png or walk_*.png stands for the files that match, as no shell may have expanded
// it.
std::vector<Path> Expanded(const std::string& source) {
  std::error_code error;
  const Path path = std::filesystem::exists(source, error) ? source : WithForwardSlashes(source);
  std::string pattern = path.filename();
  if (const size_t mark = pattern.find('%'), end = pattern.find_first_not_of("0123456789", mark + 1);
      mark != std::string::npos && end != std::string::npos && pattern[end] == 'd') {
    pattern.replace(mark, end + 1 - mark, "*");
  }
  if (std::filesystem::exists(path, error)) return {path};
  std::vector<Path> matches;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", error)) {
    if (MatchesGlob(FoldPath(pattern), FoldPath(entry.path().filename().native())))
      matches.push_back(path.parent_path() / entry.path().filename());
  }
  std::ranges::sort(matches);
  return matches.empty() ? std::vector{path} : matches;
}

std::optional<std::pair<int, int>> ParsePixel(const std::string& text) {
  const size_t comma = text.find(',');
  return comma == std::string::npos ? std::nullopt : ParseSize(std::string(text).replace(comma, 1, "x"));
}

class SheetsCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"[SOURCE]", "",
         "A .px.js script, a strip or grid, numbered pictures, a GIF, an animated PNG or WebP, an Aseprite "
         "file, an atlas's JSON, or a folder of them",
         &sources_},
        {"-o,--out", "DIR", "Where the sheets and their index go. Those already there stay in the index",
         &out_},
        {"--only", "A,B", "Pack just these sheets", &only_},
        {"--index", "", "Only rebuild vfx.json, from the sheets in -o DIR", &index_},
        {"--name", "NAME", "For one sheet, in place of its source's", &name_},
        {"--frame-size", "WxH", "Cut pictures into frames of this size, row by row", &frame_size_},
        {"--frames", "N", "How many frames a strip or grid has", &frames_},
        {"--fps", "N", "Frames in a second (default: the source's, or 12)", &fps_},
        {"--anchor", "X,Y", "The pixel that sits on the spawn point", &anchor_},
        {"--loop", "", "Play until despawned", &loop_},
        {"--once", "", "Play once", &once_},
        {"--emissive", "F", "How strongly glowing pixels give light, from 0 to 4", &emissive_},
        {"--plane", "NAME", "billboard or ground", &plane_},
        {"--rows", "N", "2 for a sheet that faces eight ways", &rows_},
        {"--glow", "#RRGGBB,...", "The colours that glow (default: the palette's glow tones)", &glow_},
        {"--nudge", "TILES", "Towards the camera", &nudge_},
        {"--mount", "NAME", "feet, body, head, ground or hand", &mount_},
        {"--with", "A,B", "Sheets that are spawned with it", &with_},
        {"--radius", "TILES", "A zone's", &radius_},
    };
  }

  std::vector<Detour> Detours() const override {
    return out_.empty() ? std::vector<Detour>() : std::vector{Detour{"", WithForwardSlashes(out_)}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    std::error_code error;
    const std::string words = name_ + plane_ + mount_ + JoinNames(only_, SIZE_MAX) +
                              JoinNames(glow_, SIZE_MAX) + JoinNames(with_, SIZE_MAX);
    for (const absl::Status& status :
         {Require(index_ || !sources_.empty(), "name a source, or give --index"),
          Require(!index_ || (only_.empty() && name_.empty()),
                  "--index packs nothing, so it takes no --only or --name"),
          Require(!index_ || std::filesystem::is_directory(WithForwardSlashes(out_), error),
                  "--index needs -o DIR to be a folder of sheets"),
          Require(!loop_ || !once_, "give --loop or --once, not both"),
          Require(!frame_size_ || ParseSize(*frame_size_), "--frame-size must be like 32x32"),
          Require(!anchor_ || ParsePixel(*anchor_), "--anchor must be like 8,15"),
          Require(!HasEnding(name_, ".png") && !HasEnding(name_, ".json"), "--name takes no extension"),
          Require(IsUtf8(words), "names must be UTF-8")}) {
      KILN_RETURN_IF_ERROR(status);
    }
    for (const std::string& source : index_ ? std::vector<std::string>() : sources_)
      std::ranges::move(Expanded(source), std::back_inserter(paths_));
    AddSources(paths_, inputs);
    if (!out_.empty()) AddSheetFolder(out_, SheetParts::kOptions, inputs);
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    for (const Path& path : paths_) job->add_sources(inputs.TreePathOf(path));
    for (const std::string& name : SplitAtCommas(only_)) job->add_only(name);
    if (!out_.empty()) job->set_packed_folder(inputs.TreePathOf(out_));
    job->set_name(name_);
    FillOverrides(*job->mutable_overrides());
    return job;
  }

  std::string Title() const override { return index_ ? kSheetIndex : JoinNames(sources_, 2); }

 private:
  void FillOverrides(v1::SheetOverrides& overrides) const {
    if (frame_size_) {
      overrides.set_frame_width(ParseSize(*frame_size_)->first);
      overrides.set_frame_height(ParseSize(*frame_size_)->second);
    }
    if (anchor_) {
      overrides.mutable_anchor()->set_x(ParsePixel(*anchor_)->first);
      overrides.mutable_anchor()->set_y(ParsePixel(*anchor_)->second);
    }
    if (frames_) overrides.set_frames(*frames_);
    if (fps_) overrides.set_fps(*fps_);
    if (loop_ || once_) overrides.set_loop(loop_);
    if (emissive_) overrides.set_emissive(*emissive_);
    if (rows_) overrides.set_rows(*rows_);
    if (nudge_) overrides.set_nudge_tiles(*nudge_);
    if (radius_) overrides.set_radius_tiles(*radius_);
    overrides.set_plane(plane_);
    overrides.set_mount(mount_);
    for (const std::string& color : SplitAtCommas(glow_)) overrides.add_glow(color);
    for (const std::string& name : SplitAtCommas(with_)) overrides.add_with_sheets(name);
  }

  std::vector<std::string> sources_, only_, glow_, with_;
  std::string out_, name_, plane_, mount_;
  std::optional<std::string> frame_size_, anchor_;
  std::optional<int> frames_, rows_, radius_;
  std::optional<double> fps_, emissive_, nudge_;
  bool index_ = false;
  bool loop_ = false;
  bool once_ = false;
  std::vector<Path> paths_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(Require(!job.sources().empty() || job.has_packed_folder(),
                               "a sheets job needs a source or a packed folder"));
  KILN_RETURN_IF_ERROR(RequireRange("the number of sources", job.sources_size(), 0, limits::kFilesPerTree));
  std::vector<std::string> paths(job.sources().begin(), job.sources().end());
  paths.push_back(job.packed_folder());
  KILN_RETURN_IF_ERROR(RequireTreePaths(paths));
  KILN_RETURN_IF_ERROR(Require(job.name().empty() || WhyNotSheetName(job.name()).empty(),
                               "--name: " + WhyNotSheetName(job.name())));
  GivenOptions options;
  return ApplyOverrides(job.overrides(), /*with_cuts=*/true, options);
}

}  // namespace

JobKind Kind() {
  return {.name = "sheets",
          .summary = "Pack flipbook sheets from scripts, strips, GIFs, Aseprite files and atlases",
          .example = "kiln sheets fire.px.js explosion.gif -o vfx",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<SheetsCommand>(); },
          .add_companions = AddCompanions};
}

}  // namespace kiln::sheets
