// The sources that are one sheet each: a strip or grid, numbered pictures, and an animated picture.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/tree_path.h"
#include "image/blit.h"
#include "jobs/sheets/frames.h"
#include "jobs/sheets/source_names.h"

namespace kiln::sheets {
namespace {

bool IsClear(const Image& picture) {
  return std::ranges::all_of(picture.cells, [](Rgba texel) { return texel.a == 0; });
}

class Pictures : public Source {
 public:
  Pictures(SourceSpec spec, const InputTree& inputs, Problems& problems)
      : spec_(std::move(spec)), inputs_(inputs), problems_(problems), place_{spec_.files(0)} {}

  std::vector<std::string> Names() const override { return {spec_.name()}; }

  absl::StatusOr<Flipbook> Read(const std::string& /*name*/, const OptionsOverride& override_options,
                                const ProgressCallback& on_progress) override {
    Flipbook flipbook{place_};
    override_options(flipbook.options);
    if (spec_.kind() == SourceSpec::KIND_SEQUENCE) {
      KILN_RETURN_IF_ERROR(ReadSequence(flipbook, on_progress));
    } else if (spec_.kind() == SourceSpec::KIND_GIF) {
      ReadAnimation(flipbook);
    } else if (const std::optional<Image> picture = Load(place_.file)) {
      Cut(*picture, flipbook);
    }
    return flipbook;
  }

 private:
  std::optional<Image> Load(const std::string& file) {
    return DecodeFramePicture(inputs_.Read(file, problems_), file, problems_);
  }

  absl::Status ReadSequence(Flipbook& flipbook, const ProgressCallback& on_progress) {
    std::vector<Image> frames;
    for (const std::string& file : spec_.files()) {
      KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(frames.size()) / spec_.files_size()));
      std::optional<Image> picture = Load(file);
      if (!picture) return absl::OkStatus();
      const Image& first = frames.empty() ? *picture : frames[0];
      if (picture->width != first.width || picture->height != first.height) {
        problems_.Error(
            "wrong-size", {file},
            fmt::format("this frame is {}x{}, and {} is {}x{}; export them at one size, or if each is a "
                        "strip, give --frame-size",
                        picture->width, picture->height, FileNameOf(place_.file), first.width, first.height));
        return absl::OkStatus();
      }
      if (!FitsSheet(spec_.name(), spec_.files_size(), {first.width, first.height}, place_, problems_))
        return absl::OkStatus();
      frames.push_back(*std::move(picture));
    }
    if (!flipbook.options.w && frames[0].width >= 3 * frames[0].height &&
        frames[0].width % frames[0].height == 0)
      problems_.Warning("guessed-frames", place_,
                        fmt::format("the numbered pictures were taken for frames; if each is a strip, give "
                                    "--frame-size, and if not, put \"w\" in {}.json",
                                    spec_.name()));
    CheckNumbers();
    flipbook.rows.push_back(std::move(frames));
    return absl::OkStatus();
  }

  // Warns if the pictures' numbers do not rise evenly. Any step will do, if it is always the same.
  void CheckNumbers() {
    const auto step_to = [&](int i) {
      return NumberOf(StemOf(spec_.files(i))) - NumberOf(StemOf(spec_.files(i - 1)));
    };
    double least = INFINITY;
    for (int i = 1; i < spec_.files_size(); ++i) least = step_to(i) > 0 ? std::min(least, step_to(i)) : least;
    for (int i = 1; i < spec_.files_size(); ++i) {
      if (step_to(i) == least) continue;
      problems_.Warning(
          "uneven-numbers", {spec_.files(i)},
          fmt::format("it comes straight after {}; is a frame {}?", FileNameOf(spec_.files(i - 1)),
                      step_to(i) > 0 ? "missing" : "there twice"));
    }
  }

  void ReadAnimation(Flipbook& flipbook) {
    const std::optional<std::string> bytes = inputs_.Read(place_.file, problems_);
    if (!bytes) return;
    std::vector<Image> frames;
    std::vector<double> seconds;
    for (TimedPicture& each : DecodeFrames(*bytes, place_.file, problems_)) {
      frames.push_back(std::move(each.picture));
      seconds.push_back(each.seconds);
    }
    if (!frames.empty()) SetTimedFrames(spec_.name(), frames, seconds, flipbook, problems_);
  }

  glm::ivec2 FrameSize(const Image& picture, const GivenOptions& options) {
    const int height =
        options.h.value_or(std::max(picture.height / options.facings.value_or(options.rows.value_or(1)), 1));
    if (options.w) return {*options.w, height};
    if (options.frames) return {std::max(picture.width / *options.frames, 1), height};
    if (picture.width == height || picture.width % height != 0) {
      if (picture.width > 2 * height || (!options.h && height >= 3 * picture.width))
        problems_.Warning("guessed-frames", place_,
                          "this was taken for one frame; confirm that or cut it, with --frame-size");
      return {picture.width, height};
    }
    problems_.Warning("guessed-frames", place_,
                      fmt::format("this was taken for {} frames of {}x{}; confirm that with --frame-size, or "
                                  "with \"w\" and \"h\" in {}.json",
                                  picture.width / height, height, height, StemOf(place_.file)));
    return {height, height};
  }

  // Cuts a grid into frames row by row. It keeps its rows if the options ask for just that many.
  void Cut(const Image& picture, Flipbook& flipbook) {
    const GivenOptions& options = flipbook.options;
    if (!options.w && picture.width % options.frames.value_or(1) != 0) {
      return problems_.Error("wrong-size", place_,
                             fmt::format("a strip {} pixels wide does not divide into {} frames; correct "
                                         "that, or for a grid, give the frame size",
                                         picture.width, *options.frames));
    }
    const glm::ivec2 size = FrameSize(picture, options);
    const glm::ivec2 grid = glm::ivec2(picture.width, picture.height) / size;
    if (grid * size != glm::ivec2(picture.width, picture.height)) {
      return problems_.Error("wrong-size", place_,
                             fmt::format("the picture is {}x{}, which frames of {}x{} do not fill; correct "
                                         "the frame size, or export it without gaps",
                                         picture.width, picture.height, size.x, size.y));
    }
    const int rows = options.facings.value_or(options.rows.value_or(1)) == grid.y ? grid.y : 1;
    const int cells = grid.x * grid.y / rows;
    const auto cell = [&](int index) {
      return Cropped(picture, {index % grid.x * size.x, index / grid.x * size.y, size.x, size.y});
    };
    int frames = std::min(options.frames.value_or(cells), cells);
    // A grid's last row is seldom full.
    while (!options.frames && frames > grid.x && frames > cells - grid.x + 1 && IsClear(cell(frames - 1)))
      --frames;
    if (!FitsSheet(spec_.name(), frames, size, place_, problems_)) return;
    flipbook.rows.resize(rows);
    for (int i = 0; i < rows * frames; ++i)
      flipbook.rows[i / frames].push_back(cell(i / frames * cells + i % frames));
  }

  SourceSpec spec_;
  const InputTree& inputs_;
  Problems& problems_;
  Place place_;
};

}  // namespace

std::unique_ptr<Source> OpenPictures(const SourceSpec& spec, const InputTree& inputs, Problems& problems) {
  return std::make_unique<Pictures>(spec, inputs, problems);
}

}  // namespace kiln::sheets
