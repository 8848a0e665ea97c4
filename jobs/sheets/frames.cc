#include "jobs/sheets/frames.h"

#include <fmt/core.h>

#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "jobs/sheets/cadence.h"

namespace kiln::sheets {

std::vector<TimedPicture> DecodeFrames(std::string_view bytes, const std::string& file, Problems& problems) {
  absl::StatusOr<std::vector<TimedPicture>> frames = DecodeAnimation(bytes);
  if (frames.ok()) return *std::move(frames);
  problems.Error(absl::IsOutOfRange(frames.status()) ? ProblemCode("too-large") : ProblemCode("bad-picture"),
                 {file}, "the picture " + MessageOf(frames.status()));
  return {};
}

std::optional<Image> DecodeFramePicture(const std::optional<std::string>& bytes, const std::string& file,
                                        Problems& problems) {
  if (!bytes) return std::nullopt;
  if (IsAnimation(*bytes)) {
    std::vector<TimedPicture> frames = DecodeFrames(*bytes, file, problems);
    if (frames.size() > 1)
      problems.Error("bad-picture", {file},
                     "the picture is animated, and a still one is needed; export it again");
    return frames.size() == 1 ? std::optional(std::move(frames[0].picture)) : std::nullopt;
  }
  absl::StatusOr<Image> picture = DecodePicture(*bytes, file);
  if (picture.ok()) return *std::move(picture);
  problems.Error("bad-picture", {file}, "the picture " + MessageOf(picture.status()));
  return std::nullopt;
}

bool FitsSheet(const std::string& name, int64_t frames, glm::ivec2 size, const Place& place,
               Problems& problems) {
  Problems found;
  CheckOptions(name, {.frames = static_cast<int>(std::min<int64_t>(frames, INT32_MAX)), .size = size}, place,
               found);
  for (const Problem& problem : found.list()) problems.Add(problem);
  return !found.has_errors();
}

void SetTimedFrames(const std::string& name, const std::vector<Image>& frames,
                    std::span<const double> seconds, Flipbook& flipbook, Problems& problems) {
  const glm::ivec2 size(frames[0].width, frames[0].height);
  const auto most = std::min<int64_t>(
      {limits::kSheetFrames, limits::kPictureSide / size.x, limits::kPictureTexels / size.x / size.y});
  const Cadence cadence = CadenceOf(seconds, flipbook.options.fps, static_cast<int>(most));
  if (!FitsSheet(name, std::ssize(cadence.picks), size, flipbook.place, problems)) return;
  const size_t shown = std::set(cadence.picks.begin(), cadence.picks.end()).size();
  if (shown < frames.size() && !problems.has_errors()) {
    problems.Warning(
        "frames-dropped", flipbook.place,
        fmt::format("{}: {} of its {} frames are too brief to show at {} fps; lengthen them, or change fps",
                    name, frames.size() - shown, frames.size(), cadence.fps));
  }
  flipbook.options.fps = cadence.fps;
  flipbook.rows.resize(1);
  for (const int pick : cadence.picks) flipbook.rows[0].push_back(frames[pick]);
}

void CopyPart(const Image& from, const Rect& part, Image& to, glm::ivec2 corner) {
  for (int y = 0; y < part.height && part.width > 0; ++y)
    std::copy_n(&from.at(part.x, part.y + y), part.width, &to.at(corner.x, corner.y + y));
}

}  // namespace kiln::sheets
