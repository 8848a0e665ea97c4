// Turns the frames of sources, and the options given for them, into sheets.
#include <fmt/core.h>

#include "formats/document/text_encoding.h"
#include "image/blit.h"
#include "jobs/sheets/overrides.h"
#include "jobs/sheets/script_text.h"
#include "jobs/sheets/source_names.h"
#include "jobs/sheets/steps.h"
#include "render/embedded.h"

namespace kiln::sheets {
namespace {

using Task = v1::SheetsTask;
using Row = std::vector<Image>;

std::string Describe(const Row& row) {
  return fmt::format("{} of {}x{}", row.size(), row[0].width, row[0].height);
}

// Sets a flipbook's size and counts from its frames, and reports any given option that disagrees.
void Measure(const std::string& name, Flipbook& flipbook, Problems& problems) {
  const auto error = [&](ProblemCode code, const std::string& message) {
    problems.Error(code, flipbook.place, fmt::format("{}: {}", name, message));
  };
  std::vector<Row>& rows = flipbook.rows;
  GivenOptions& options = flipbook.options;
  if (options.rows == 1 && rows.size() > 1) {
    problems.Warning("bad-value", flipbook.place,
                     fmt::format("{0} is given one row, so {0}{1} was left out", name, kSecondRow));
    rows.resize(1);
  }
  if (options.heights)
    error("bad-value",
          R"(its heights cannot be packed again; copy its three files and run --index, or remove "heights")");
  if (rows.size() > 2 && !options.facings)
    error("bad-value", "it has two rows already, so it cannot take another");
  if (options.rows == 2 && rows.size() == 1)
    error("missing-sheet",
          fmt::format("two rows need a second, which heads up and right; add \"{}{}\"", name, kSecondRow));
  if (Describe(rows.back()) != Describe(rows[0]))
    error("wrong-size", fmt::format("its rows must match, but one has frames {} and the other {}",
                                    Describe(rows[0]), Describe(rows.back())));
  const auto settle = [&](const char* key, std::optional<int>& option, int actual) {
    if (option.value_or(actual) != actual)
      error("wrong-size",
            fmt::format("\"{}\" is given as {}, but the source has {}; correct it, or leave it out", key,
                        *option, actual));
    option = actual;
  };
  settle("frames", options.frames, static_cast<int>(rows[0].size()));
  settle("w", options.w, rows[0][0].width);
  settle("h", options.h, rows[0][0].height);
  if (options.facings) settle("facings", options.facings, static_cast<int>(rows.size()));
  options.rows = static_cast<int>(rows.size());
}

Image Join(const std::vector<Row>& rows, const SheetOptions& options) {
  const glm::ivec2 size = options.size;
  Image picture(size.x * options.frames, size.y * options.rows);
  for (int row = 0; row < options.rows; ++row) {
    for (int frame = 0; frame < options.frames; ++frame)
      Paste(rows[row][frame], picture, frame * size.x, row * size.y);
  }
  return picture;
}

void FillGlow(const std::string& name, const Place& place, const std::set<uint32_t>& tones, Sheet& sheet,
              Problems& problems) {
  const std::set<uint32_t> used = ColorsIn(sheet.picture);
  std::optional<std::vector<Rgba>>& glow = sheet.options.glow;
  if (glow) {
    std::erase_if(*glow, [&](Rgba color) {
      if (used.contains(KeyOfColor(color))) return false;
      problems.Warning("absent-glow", place,
                       fmt::format("{}: no pixel is {}, so it was left out of \"glow\"", name, HexOf(color)));
      return true;
    });
    return;
  }
  for (const uint32_t tone : tones) {
    if (used.contains(tone)) (glow ? *glow : glow.emplace()).push_back(ColorOfKey(tone));
  }
  if (used.empty()) problems.Warning("blank-sheet", place, name + ": every pixel is clear");
}

class Packer {
 public:
  Packer(const Task& task, const InputTree& inputs, Context& context)
      : task_(task), inputs_(inputs), context_(context), problems_(context.problems()) {}

  absl::Status Run(const SheetSink& sink) {
    KILN_RETURN_IF_ERROR(Open(0));
    for (const Task::Order& order : task_.orders()) {
      KILN_ASSIGN_OR_RETURN(const std::optional<Sheet> sheet, Pack(order));
      if (sheet && !problems_.has_errors()) KILN_RETURN_IF_ERROR(sink(order.name(), *sheet));
      ++done_;
    }
    return absl::OkStatus();
  }

 private:
  // Opens a source and closes the previous one, as a thread can have only one script open.
  absl::Status Open(int index) {
    if (source_ && index == open_) return absl::OkStatus();
    source_.reset();
    KILN_ASSIGN_OR_RETURN(source_, OpenSource(task_.sources(open_ = index), inputs_, problems_));
    return absl::OkStatus();
  }

  absl::StatusOr<Flipbook> Read(const Task::Order& order, const Task::Row& row) {
    KILN_RETURN_IF_ERROR(Open(row.source()));
    const OptionsOverride override_options = [&](GivenOptions& options) {
      for (const std::string& file : order.options_files()) {
        if (const auto json = ReadJson(file, inputs_, problems_)) ReadOptions(json->root(), options);
      }
      // The overrides were checked when the job was submitted.
      ApplyOverrides(task_.overrides(), task_.sources(open_).kind() == SourceSpec::KIND_PICTURE, options)
          .IgnoreError();
    };
    const int count = task_.orders_size();
    return source_->Read(row.name(), override_options,
                         context_.Progress(Fraction(done_, count), Fraction(done_ + 1, count)));
  }

  std::set<uint32_t> GlowTonesBeside(const std::string& file) const {
    const auto palette = inputs_.Resolve(file, kPaletteFile);
    return GlowTonesOf(palette ? ToUtf8(inputs_.Read(palette->path, problems_).value_or(""))
                               : EmbeddedFile(kPaletteFile));
  }

  absl::StatusOr<std::optional<Sheet>> Pack(const Task::Order& order) {
    const std::string& name = order.name();
    KILN_ASSIGN_OR_RETURN(Flipbook flipbook, Read(order, order.rows(0)));
    if (flipbook.rows.empty()) return std::nullopt;
    if (order.rows_size() > 1) {
      KILN_ASSIGN_OR_RETURN(Flipbook second, Read(order, order.rows(1)));
      if (second.rows.empty()) return std::nullopt;
      if (second.options.fps && flipbook.options.fps != second.options.fps)
        problems_.Warning("ignored-option", second.place,
                          name + ": its second row plays at the first one's fps");
      std::ranges::move(second.rows, std::back_inserter(flipbook.rows));
    }
    if (!flipbook.options.with && !order.air().empty()) flipbook.options.with = {order.air()};
    Problems found;
    Measure(name, flipbook, found);
    Sheet sheet{CompleteOptions(name, flipbook.options)};
    CheckOptions(name, sheet.options, flipbook.place, found);
    for (const Problem& problem : found.list()) problems_.Add(problem);
    if (found.has_errors()) return std::nullopt;
    sheet.picture = Join(flipbook.rows, sheet.options);
    FillGlow(name, flipbook.place,
             flipbook.glow_tones ? *flipbook.glow_tones : GlowTonesBeside(flipbook.place.file), sheet,
             problems_);
    if (flipbook.glow_tones && !flipbook.glow_tones->empty() && !sheet.options.glow &&
        sheet.options.emissive > 0)
      problems_.Warning("absent-glow", flipbook.place,
                        name + R"(: it uses no glow tone, so all of it glows; use one, or give "glow")");
    return sheet;
  }

  const Task& task_;
  const InputTree& inputs_;
  Context& context_;
  Problems& problems_;
  std::unique_ptr<Source> source_;
  int open_ = 0;
  int done_ = 0;
};

}  // namespace

absl::Status PackSheets(const Task& task, const InputTree& inputs, Context& context, const SheetSink& sink) {
  return Packer(task, inputs, context).Run(sink);
}

}  // namespace kiln::sheets
