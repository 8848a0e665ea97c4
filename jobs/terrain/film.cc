// The task that films a landscape. It reads only what the landscape's task hands over, so
// another recording of the same world does not erode it again.
#include <fmt/core.h>

#include <cstring>

#include "base/tree_path.h"
#include "formats/bytes.h"
#include "formats/picture/picture.h"
#include "jobs/kit/handover.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/terrain/steps.h"
#include "render/landscape/flight.h"
#include "render/landscape/orbit.h"

namespace kiln::terrain {
namespace {

// The most cells a side that are handed over, and those that an orbit draws: about one for each pixel at
// 1080p.
constexpr int kFilmSide = 4097;
constexpr int kOrbitSide = 2048;

glm::dvec3 PointOf(const v1::ViewPoint& point) { return {point.x(), point.y(), point.height_m()}; }

std::unique_ptr<Movie> MovieOf(gl::Device& device, Land land, const v1::TerrainView& view, const Job& job,
                               const RecordingSettings& settings) {
  const double hour = settings.hour.value_or(kDefaultHour);
  if (job.eyes().empty()) {
    return NewOrbitMovie(device, {Shrunk(land.heights, kOrbitSide), Shrunk(land.cover, kOrbitSide)},
                         ScreenOf(settings), {hour, settings.seconds, view.caption()});
  }
  FlightPath flight{
      .width_m = view.width_m(), .hour = hour, .seconds = settings.seconds, .caption = view.caption()};
  for (const v1::ViewPoint& eye : job.eyes()) flight.eyes.push_back(PointOf(eye));
  if (job.has_look_at()) flight.target = PointOf(job.look_at());
  return NewFlightMovie(device, std::move(land), ScreenOf(settings), flight);
}

}  // namespace

std::string FilmHandover() { return JoinPath(kHandoverFolder, "film"); }

absl::Status HandOverLand(const World& world, const Patch& patch, const Image& cover, OutputTree& outputs) {
  const Site& site = world.site;
  Field scaled = Shrunk(SurfaceOf(patch, static_cast<float>(site.sea_level_m)), kFilmSide);
  for (float& height : scaled.cells)
    height = static_cast<float>((height - site.sea_level_m) / site.width_m());
  KILN_RETURN_IF_ERROR(outputs.Write(JoinPath(FilmHandover(), "heights"), AsBytes(scaled.cells)));
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(FilmHandover(), "cover"),
                                            EncodePng(Shrunk(cover, kFilmSide), {.in_strips = true})));
  v1::TerrainView view;
  view.set_caption(fmt::format("{}, seed {}, {:.3g} km", world.name, site.seed, site.width_m() / 1000));
  view.set_width_m(site.width_m());
  return outputs.Write(JoinPath(FilmHandover(), "view"), view.SerializeAsString());
}

absl::Status FilmLand(const v1::TerrainTask& task, const InputTree& inputs, Context& context,
                      OutputTree& outputs) {
  std::optional<RecordingSettings> settings = ReadRecording(task.recording(), context.problems());
  if (!settings) return absl::OkStatus();
  settings->folder = kRecordingFolder;
  Land land;
  KILN_ASSIGN_OR_RETURN(land.cover, DecodePicture(Peek("cover", inputs)));
  land.heights = Grid<float>(land.cover.size());
  const std::string heights = Peek("heights", inputs);
  v1::TerrainView view;
  if (heights.size() != AsBytes(land.heights.cells).size() || !view.ParseFromString(Peek("view", inputs)))
    return absl::InternalError("the land that was handed over is damaged");
  std::memcpy(land.heights.cells.data(), heights.data(), heights.size());
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  return RecordMovie(*MovieOf(*device, std::move(land), view, task.job(), *settings), *settings,
                     /*done_before=*/0, context, outputs);
}

}  // namespace kiln::terrain
