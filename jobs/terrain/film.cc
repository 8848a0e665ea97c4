// The task that records an orbit of a landscape. It reads only what the landscape's task hands over, so
// another recording of the same world does not erode it again.
#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "jobs/kit/handover.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/terrain/steps.h"
#include "render/landscape/orbit.h"

namespace kiln::terrain {
namespace {

// The side of the maps that are handed over, which is about a cell for each pixel of a 1080p recording.
constexpr int kSide = 2048;

}  // namespace

absl::Status HandOverLand(const World& world, const Field& heights, const Image& cover, OutputTree& outputs) {
  const Site& site = world.site;
  Field scaled = Shrunk(heights, kSide);
  for (float& height : scaled.cells)
    height = static_cast<float>((height - site.sea_level_m) / site.width_m());
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(kHandoverFolder, "heights"), EncodeExr(scaled)));
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(kHandoverFolder, "cover"),
                                            EncodePng(Shrunk(cover, kSide), {.quick = true})));
  return outputs.Write(JoinPath(kHandoverFolder, "caption"),
                       fmt::format("{}, seed {}, {:.3g} km", world.name, site.seed, site.width_m() / 1000));
}

absl::Status FilmLand(const v1::Recording& recording, const InputTree& inputs, Context& context,
                      OutputTree& outputs) {
  std::optional<RecordingSettings> settings = ReadRecording(recording, context.problems());
  if (!settings) return absl::OkStatus();
  settings->folder = kRecordingFolder;
  const auto read = [&](const char* name) { return inputs.Read(name, context.problems()).value_or(""); };
  KILN_ASSIGN_OR_RETURN(Heightmap heightmap, DecodeHeightPicture(read("heights")));
  KILN_ASSIGN_OR_RETURN(Image cover, DecodePicture(read("cover")));
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const Orbit orbit{settings->hour.value_or(Orbit().hour), settings->seconds, read("caption")};
  const std::unique_ptr<Movie> movie =
      NewOrbitMovie(*device, {std::move(heightmap.values), std::move(cover)}, ScreenOf(*settings), orbit);
  return RecordMovie(*movie, *settings, /*done_before=*/0, context, outputs);
}

}  // namespace kiln::terrain
