// Writes a bake's files.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "formats/sprite/atlas_writer.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/writer.h"
#include "jobs/bake/settings.h"
#include "jobs/bake/steps.h"
#include "jobs/kit/handover.h"
#include "jobs/kit/recording/recorder.h"
#include "render/bake/layers.h"
#include "render/bake/preview.h"
#include "render/core/board.h"

namespace kiln::bake {
namespace {

// Returns a clip's folder name, which any system accepts and which differs from `taken` by more than case.
std::string FolderFor(const std::string& clip, std::set<std::string>& taken) {
  std::string safe = Printable(clip, 100);
  std::ranges::replace_if(
      safe,
      [](char letter) { return std::string_view(R"(/\:*?"<>|. )").find(letter) != std::string_view::npos; },
      '_');
  std::string folder = safe;
  for (int copy = 2; !taken.insert(FoldPath(folder)).second; ++copy) {
    folder = fmt::format("{}_{}", safe, copy);
  }
  return folder;
}

// Returns the step that each frame of a GIF shows, and how long a frame lasts. Steps are skipped if they are
// too quick for a GIF, and repeated if they are held.
std::pair<std::vector<int>, double> GifFramesOf(const ClipTiming& timing, int count) {
  std::vector<int> shown;
  if (timing.durations.empty()) {
    const int stride = static_cast<int>(std::ceil(1 / (kMaxGifFps * timing.step_seconds) - 1e-6));
    for (int step = 0; step < count; step += stride) shown.push_back(step);
    return {shown, stride * timing.step_seconds};
  }
  constexpr double kMostFrames = 500;
  const double seconds = std::max(0.04, timing.StartOf(count) / kMostFrames);
  for (int step = 0; step < count; ++step)
    shown.insert(shown.end(), std::max(std::lround(timing.durations[step] / seconds), 1L), step);
  return {shown, seconds};
}

// Records a clip as a GIF. It loops even if the clip does not, as a stopped GIF is easily taken for a still.
absl::Status RecordPreview(std::span<const SetMember> steps, const ClipTiming& timing,
                           const std::string& path, const std::function<absl::Status()>& on_frame,
                           OutputTree& outputs) {
  const ClipPreview preview(steps);
  const Image first = preview.Draw(0);
  const auto [shown, frame_seconds] = GifFramesOf(timing, static_cast<int>(steps.size()));
  const RecordingSettings settings{.name = path,
                                   .form = Form::kGif,
                                   .width = first.width,
                                   .height = first.height,
                                   .zoom = first.width > 480 ? 1 : 2,
                                   .fps = 1 / std::min(frame_seconds, 60.0)};
  const auto produce = [&, &frames = shown](const FrameSink& sink) {
    for (const int step : frames) {
      KILN_RETURN_IF_ERROR(on_frame());
      KILN_RETURN_IF_ERROR(sink(FrameOf(preview.Draw(step))));
    }
    return absl::OkStatus();
  };
  return RecordFrames(settings, produce, outputs);
}

absl::Status WriteClips(const v1::BakeTask& task, std::span<const SetMember> sprites,
                        std::span<const ClipSteps> clips, const ProgressCallback& on_progress,
                        OutputTree& outputs) {
  const std::string home = OutputFolderOf(task);
  const std::string name(FileNameOf(home));
  std::vector<IndexedClip> index;
  std::vector<BakedClip> shown;
  std::set<std::string> taken;
  for (const ClipSteps& clip : clips) {
    const std::string folder = FolderFor(clip.name, taken);
    IndexedClip& entry = index.emplace_back(IndexedClip{clip});
    for (size_t step = 0; step < clip.count; ++step) {
      const std::string& path = entry.folders.emplace_back(fmt::format("clips/{}/{:04}", folder, step));
      KILN_RETURN_IF_ERROR(WriteSprite(sprites[clip.first + step],
                                       fmt::format("{}_{}_{:04}", name, folder, step), JoinPath(home, path),
                                       outputs));
      KILN_RETURN_IF_ERROR(on_progress(Fraction(clip.first + step, sprites.size())));
    }
    shown.push_back({clip.name, sprites.subspan(clip.first, clip.count)});
    // A layer that moves by itself tells little.
    if (task.has_layer()) continue;
    const double done = Fraction(clip.first + clip.count, sprites.size());
    KILN_RETURN_IF_ERROR(RecordPreview(
        shown.back().steps, clip, fmt::format("{}/previews/{}.gif", home, folder),
        [&] { return on_progress(done); }, outputs));
  }
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(home, "preview.png"),
                                            EncodePng(DrawClipsPreview(shown), {.opaque = true})));
  return outputs.Write(JoinPath(home, "clips.json"), ClipIndexJson(name, sprites.front().sprite, index));
}

// Returns an atlas tag for each clip and facing, or for each facing or variant of a still sprite. The bare
// twins' tags follow, and start with "bare_".
std::vector<AtlasTag> TagsOf(std::span<const SetMember> sprites, std::span<const ClipSteps> clips) {
  const std::array still = {ClipSteps{{.loops = true, .step_seconds = 0.1}, 0, 1}};
  const Sprite& first = sprites.front().sprite;
  std::vector<AtlasTag> tags;
  for (const bool bare : {false, true}) {
    if (bare && !sprites.front().bare) break;
    for (const ClipSteps& clip : clips.empty() ? still : clips) {
      for (int frame = 0; frame < first.frames; ++frame) {
        const std::string view =
            first.variants > 1 ? fmt::format("variant_{}", frame) : FacingName(frame, first.frames);
        AtlasTag& tag = tags.emplace_back(AtlasTag{clip});
        tag.name = fmt::format("{}{}{}{}", bare ? "bare_" : "", clip.name, clips.empty() ? "" : "_", view);
        for (const SetMember& step : sprites.subspan(clip.first, clip.count)) {
          tag.frames.push_back({bare ? &*step.bare : &step.sprite, frame});
        }
      }
    }
  }
  return tags;
}

// Writes the atlas and the Aseprite file. Neither has depth, so a layer has its body cut out.
absl::Status WriteFlatForms(const v1::BakeTask& task, std::span<const SetMember> sprites,
                            std::span<const ClipSteps> clips, const std::vector<Rgba>& palette,
                            OutputTree& outputs) {
  if (!task.settings().aseprite() && !task.settings().atlas()) return absl::OkStatus();
  std::vector<SetMember> cut;
  if (task.has_layer()) {
    cut.assign(sprites.begin(), sprites.end());
    for (Sprite* sprite : SpritesOf(cut)) *sprite = CutOut(std::move(*sprite));
  }
  const std::vector<AtlasTag> tags = TagsOf(cut.empty() ? sprites : cut, clips);
  if (task.settings().aseprite())
    KILN_RETURN_IF_ERROR(outputs.Write(AsepritePathOf(task), AsepriteFileOf(tags, palette)));
  if (!task.settings().atlas()) return absl::OkStatus();
  const std::string home = OutputFolderOf(task);
  return WriteAtlas(tags, std::string(FileNameOf(home)), JoinPath(home, "atlas"), outputs);
}

}  // namespace

void CheckSpriteName(const std::string& name, const std::string& model, Problems& problems) {
  if (IsTreePath(name) && name.find('/') == std::string::npos && name != kHandoverFolder &&
      name != kContactSheet && name != kJobPalette && Printable(name) == name)
    return;
  problems.Error("bad-name", {model}, fmt::format("\"{}\" cannot name a sprite's folder; rename it", name));
}

absl::Status WriteSprites(const v1::BakeTask& task, std::span<const SetMember> sprites,
                          std::span<const ClipSteps> clips, const std::vector<Rgba>& palette,
                          const ProgressCallback& on_progress, OutputTree& outputs) {
  KILN_RETURN_IF_ERROR(WriteFlatForms(task, sprites, clips, palette, outputs));
  if (task.has_layer() || task.has_skin()) KILN_RETURN_IF_ERROR(HandOverPiece(task, sprites, outputs));
  if (task.thumbnail()) {
    KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(kHandoverFolder, task.name()),
                                              EncodePng(DrawThumbnail(sprites.front().sprite))));
  }
  if (!clips.empty()) return WriteClips(task, sprites, clips, on_progress, outputs);
  const std::string home = OutputFolderOf(task);
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(home, "preview.png"),
                                            EncodePng(DrawPreview(sprites.front()), {.opaque = true})));
  return WriteSprite(sprites.front(), std::string(FileNameOf(home)), home, outputs);
}

absl::Status WriteContactSheet(const v1::BakeTask& task, const InputTree& inputs, Context& context,
                               OutputTree& outputs) {
  std::vector<BoardPanel> panels;
  double area = 0;
  for (const std::string& name : task.contact_sheet()) {
    KILN_ASSIGN_OR_RETURN(Image thumbnail, DecodePicture(inputs.Read(name, context.problems()).value_or("")));
    area += static_cast<double>(thumbnail.cells.size());
    panels.push_back({name, std::move(thumbnail)});
    KILN_RETURN_IF_ERROR(
        context.Advance(0.5 * static_cast<double>(panels.size()) / task.contact_sheet_size()));
  }
  // All have the same zoom, so that the sheet shows whether the sprites are in proportion.
  const int zoom = std::clamp(static_cast<int>(std::sqrt(900'000 / area)), 1, 3);
  for (BoardPanel& panel : panels) panel.zoom = zoom;
  const int width = std::max(1400, static_cast<int>(std::sqrt(3 * area)));
  return outputs.WriteEncoded(kContactSheet,
                              EncodePng(DrawBoard(panels, width), {.quick = true, .opaque = true}));
}

}  // namespace kiln::bake
