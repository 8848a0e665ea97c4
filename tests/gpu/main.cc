// gpu-check DEVICE FRAMES OUT [REFERENCE]
//
// Draws subjects that between them use every pipeline on one device, times them, and leaves a picture of each
// in OUT. It fails if a second run differs, if the driver has anything to warn of, or if a picture is not
// close to the one in REFERENCE, which is another device's OUT. It links only render/, to be easy to carry.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>

#include "base/sandbox.h"
#include "render/gl/device.h"
#include "render/gl/download.h"
#include "tests/gpu/subjects.h"
#include "tests/support/driver.h"

namespace kiln::gpu {
namespace {

using Path = std::filesystem::path;

DriverLog* driver = nullptr;

double Milliseconds() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

template <typename Cell>
size_t HashOf(const Grid<Cell>& grid) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(grid.cells.data()), grid.cells.size() * sizeof(Cell)});
}

struct Take {
  Image picture;
  // A hash of all that was drawn, before any rounding.
  size_t hash = 0;
  std::string times;
};

// The time is the median of up to 15 runs. The picture has the maps, one below another.
absl::StatusOr<Take> TakeBake(gl::Device& device, decltype(&BakeProp) bake, int frames) {
  Sprite sprite;
  std::vector<double> times(std::min((frames + 1) / 2, 15));
  for (double& time : times) {
    driver->draw_calls = 0;
    const double start = Milliseconds();
    KILN_ASSIGN_OR_RETURN(sprite, bake(device));
    time = Milliseconds() - start;
  }
  std::ranges::sort(times);
  Take take{.times = fmt::format("{:.1f} ms, {} draws", times[times.size() / 2], driver->draw_calls)};
  std::vector<Rgba>& cells = take.picture.cells;
  for (const auto map : {&SpriteTexel::albedo, &SpriteTexel::normal, &SpriteTexel::material,
                         &SpriteTexel::emissive, &SpriteTexel::lit}) {
    for (const SpriteTexel& texel : sprite.texels.cells) cells.push_back(texel.*map);
  }
  for (const SpriteTexel& texel : sprite.texels.cells)
    cells.push_back({static_cast<uint8_t>(texel.height >> 8), static_cast<uint8_t>(texel.height_back >> 8),
                     static_cast<uint8_t>(texel.shadow ? 255 : texel.depth >> 8)});
  take.picture.width = sprite.texels.width;
  take.picture.height = 6 * sprite.texels.height;
  take.hash = HashOf(take.picture) + HashOf(sprite.Channel(&SpriteTexel::height));
  return take;
}

// Times a movie once as Kiln records it, and once waiting for each frame, which shows where the time goes.
absl::StatusOr<std::string> TimeMovie(gl::Device& device, Movie& movie, int frames) {
  driver->draw_calls = 0;
  const double start = Milliseconds();
  KILN_RETURN_IF_ERROR(RenderFrames(device, movie, 0, frames, [](const Frame&) { return absl::OkStatus(); }));
  const double filmed = Milliseconds() - start;
  const int draws = driver->draw_calls;
  double issuing = 0;
  double drawing = 0;
  double reading = 0;
  gl::Download download;
  for (int frame = 0; frame < frames; ++frame) {
    const double begun = Milliseconds();
    const gl::Texture& texture = movie.Draw(frame);
    const double issued = Milliseconds();
    FinishDrawing();
    const double drawn = Milliseconds();
    download.Start(texture);
    download.has_8_bits() ? void(download.Finish<Rgba>()) : void(download.Finish());
    issuing += issued - begun;
    drawing += drawn - issued;
    reading += Milliseconds() - drawn;
  }
  return fmt::format(
      "{:.2f} ms and {} draws a frame; in turn, {:.2f} to issue, {:.2f} to wait and {:.2f} to read",
      filmed / frames, draws / frames, issuing / frames, drawing / frames, reading / frames);
}

absl::StatusOr<Take> TakeMovie(gl::Device& device, decltype(&ShowScene) show, int frames) {
  constexpr int kFirst = 36;
  Take take;
  const Viewer viewer = [&](Movie& movie) -> absl::Status {
    KILN_RETURN_IF_ERROR(RenderFrames(device, movie, kFirst, frames, [&](const Frame& frame) {
      if (take.picture.cells.empty()) take.picture = ToneMapFrame(frame);
      take.hash = 31 * take.hash + HashOf(frame.texels) + HashOf(frame.tone_mapped);
      return absl::OkStatus();
    }));
    KILN_ASSIGN_OR_RETURN(take.times, TimeMovie(device, movie, frames));
    return absl::OkStatus();
  };
  KILN_RETURN_IF_ERROR(show(device, viewer));
  return take;
}

std::string PpmOf(const Image& picture) {
  std::string bytes = fmt::format("P6 {} {} 255\n", picture.width, picture.height);
  for (const Rgba& texel : picture.cells) bytes.insert(bytes.end(), &texel.r, &texel.a);
  return bytes;
}

// Compares two pictures by the tolerances of the effects' golden images.
bool IsClose(const std::string& ppm, const Path& reference) {
  std::ifstream file(reference, std::ios::binary);
  const std::string other(std::istreambuf_iterator<char>(file), {});
  const size_t start = ppm.find('\n') + 1;
  if (other.size() != ppm.size() || other.compare(0, start, ppm, 0, start) != 0) {
    fmt::print("  {} is missing or of another size\n", reference.string());
    return false;
  }
  double sum = 0;
  double far = 0;
  for (size_t at = start; at < ppm.size(); at += 3) {
    int error = 0;
    for (size_t i = at; i < at + 3; ++i)
      error = std::max(error, std::abs(static_cast<uint8_t>(ppm[i]) - static_cast<uint8_t>(other[i])));
    sum += error;
    far += error > 8 ? 1 : 0;
  }
  const double pixels = static_cast<double>(ppm.size() - start) / 3;
  fmt::print("  off by {:.3f} levels on average, and {:.3f}% of pixels by more than 8\n", sum / pixels,
             100 * far / pixels);
  return sum / pixels < 0.5 && far / pixels < 0.005;
}

absl::StatusOr<bool> Check(std::span<char*> arguments) {
  const std::string_view digits = arguments.size() == 3 || arguments.size() == 4 ? arguments[1] : "";
  int frames = 0;
  const bool is_number = std::from_chars(digits.begin(), digits.end(), frames).ptr == digits.end();
  KILN_RETURN_IF_ERROR(
      Require(is_number && frames > 0, "usage: gpu-check software|gpu|N FRAMES OUT [REFERENCE]"));
  std::filesystem::create_directories(arguments[2]);
  // As a job process is, since a driver may need something that the sandbox denies.
  const Sandbox sandbox = EnterSandbox({arguments.begin() + 3, arguments.end()}, {arguments[2]});
  fmt::print("Landlock: {}, seccomp: {}\n", sandbox.landlock, sandbox.seccomp);
  KILN_ASSIGN_OR_RETURN(const auto device, gl::Device::Open(arguments[0]));
  fmt::print("{}, OpenGL {}\n", device->info().renderer, device->info().version);
  driver = &WatchDriver();
  bool is_sound = true;
  const std::map<std::string, std::function<absl::StatusOr<Take>()>> subjects = {
      {"bake", [&] { return TakeBake(*device, BakeProp, frames); }},
      {"opposite", [&] { return TakeBake(*device, BakeUnpeeled, frames); }},
      {"glass", [&] { return TakeBake(*device, BakeGlass, frames); }},
      {"pixel", [&] { return TakeBake(*device, BakePixelArt, frames); }},
      {"side", [&] { return TakeBake(*device, BakeFromTheSide, frames); }},
      {"bands", [&] { return TakeMovie(*device, ShowBandedScene, frames); }},
      {"scene", [&] { return TakeMovie(*device, ShowScene, frames); }},
      {"gallery", [&] { return TakeMovie(*device, ShowGalleryPage, frames); }},
      {"sparks", [&] { return TakeMovie(*device, ShowPixelEffects, frames); }},
      {"depths", [&] { return TakeMovie(*device, ShowEffectDepths, frames); }},
      {"sideways", [&] { return TakeMovie(*device, ShowSideStage, frames); }},
      {"channel", [&] { return TakeMovie(*device, ShowSceneHeights, frames); }},
      {"stage", [&] { return TakeMovie(*device, ShowDimetricStage, frames); }},
      {"reveal", [&] { return TakeMovie(*device, ShowTownProxies, frames); }},
      {"orbit", [&] { return TakeMovie(*device, ShowOrbit, frames); }},
      {"flight", [&] { return TakeMovie(*device, ShowFlight, frames); }},
      {"town", [&] { return TakeMovie(*device, ShowTown, frames); }}};
  for (const auto& [name, draw] : subjects) {
    std::array<Take, 2> takes;
    for (Take& take : takes) {
      KILN_ASSIGN_OR_RETURN(take, draw());
    }
    const bool repeats = takes[0].hash == takes[1].hash;
    fmt::print("{}: {}\n  hash {:016x}, {}\n", name, takes[1].times, takes[0].hash,
               repeats ? "twice" : "and then ANOTHER");
    const std::string ppm = PpmOf(takes[0].picture);
    const bool is_written =
        (std::ofstream(Path(arguments[2]) / (name + ".ppm"), std::ios::binary) << ppm << std::flush).good();
    const bool is_close = arguments.size() == 3 || IsClose(ppm, Path(arguments[3]) / (name + ".ppm"));
    is_sound = is_sound && repeats && is_written && is_close;
  }
  for (const auto& [text, count] : driver->warnings) fmt::print("{} times: {}\n", count, text);
  fmt::print("{} kinds of warning from the driver\n", driver->warnings.size());
  return is_sound && driver->warnings.empty();
}

}  // namespace
}  // namespace kiln::gpu

int main(int argc, char** argv) {
  const absl::StatusOr<bool> passed = kiln::gpu::Check({argv + 1, argv + argc});
  fmt::print("{}\n", !passed.ok() ? kiln::MessageOf(passed.status()) : *passed ? "passed" : "FAILED");
  return passed.value_or(false) ? 0 : 1;
}
