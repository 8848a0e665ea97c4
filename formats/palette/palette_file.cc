#include "formats/palette/palette_file.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "formats/bytes.h"
#include "formats/document/json_values.h"
#include "formats/document/text_encoding.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "render/pixel/ramps.h"

namespace kiln {
namespace {

// Parses red, green and blue from 0 to 255. Whatever follows them, such as a name, is ignored.
std::optional<Rgba> ParseLevels(const std::string& line, bool has_alpha) {
  const std::vector<std::string> words = absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  std::array<int, 4> levels = {0, 0, 0, 255};
  for (size_t i = 0; i < (has_alpha ? 4U : 3U); ++i) {
    if (i >= words.size() || !absl::SimpleAtoi(words[i], &levels[i]) || levels[i] < 0 || levels[i] > 255)
      return std::nullopt;
  }
  const auto level = [&](int i) { return static_cast<uint8_t>(levels[i]); };
  return Rgba{level(0), level(1), level(2), level(3)};
}

class PaletteReader {
 public:
  PaletteReader(const std::string& path, Problems& problems) : path_(path), problems_(problems) {}

  std::vector<Rgba> Read(const std::string& bytes) && {
    if (IsPng(bytes)) {
      ReadPicture(bytes);
    } else if (bytes.starts_with("RIFF")) {
      ReadRiff(bytes);
    } else {
      ReadText(bytes);
    }
    if (colors_.empty()) Refuse("it has no colours; save the palette again");
    return has_failed_ ? std::vector<Rgba>() : std::move(colors_);
  }

 private:
  void Refuse(const std::string& message, ProblemCode code = "bad-palette") {
    if (!std::exchange(has_failed_, true))
      problems_.Error(code, {path_, line_ > 0 ? fmt::format("line {}", line_) : ""}, message);
  }

  void Add(Rgba color) {
    // A clear entry is the background's, and no paint.
    if (color.a == 0 || has_failed_) return;
    color.a = 255;
    if (seen_.insert(std::bit_cast<uint32_t>(color)).second) colors_.push_back(color);
    if (colors_.size() > pixel::kMaxPaletteColors)
      Refuse(
          fmt::format("it has over {} colours; give a palette, and not a painting", pixel::kMaxPaletteColors),
          "too-large");
  }

  void ReadPicture(std::string_view bytes) {
    const absl::StatusOr<Image> picture = DecodePicture(bytes);
    if (!picture.ok())
      return Refuse("the picture " + MessageOf(picture.status()), CodeOfPictureError(picture.status()));
    for (const Rgba color : picture->cells) Add(color);
  }

  void ReadRiff(std::string_view bytes) {
    ByteReader file(bytes);
    file.Take(8);
    if (file.Take(8) != "PAL data") return Refuse("it is a RIFF file, but no palette; save it again");
    file.Take(6);
    for (int count = file.Uint16(); count > 0 && file.ok(); --count) {
      Add({file.Uint8(), file.Uint8(), file.Uint8(), 255});
      file.Uint8();
    }
    if (!file.ok()) Refuse("it is cut short; save it again");
  }

  void ReadText(std::string_view bytes) {
    const std::vector<std::string> lines = absl::StrSplit(WithLineFeeds(ToUtf8(bytes)), '\n');
    std::string header;
    for (line_ = 1; line_ <= lines.size() && !has_failed_; ++line_) {
      const std::string line(absl::StripAsciiWhitespace(lines[line_ - 1]));
      if (line.empty()) continue;
      if (std::exchange(is_first_, false) && (line == "GIMP Palette" || line == "JASC-PAL")) {
        header = line;
      } else if (header == "JASC-PAL") {
        ReadJascLine(line);
      } else {
        header.empty() ? ReadHexLine(line) : ReadGimpLine(line);
      }
    }
    line_ = std::max<size_t>(lines.size() - (lines.back().empty() ? 1 : 0), 1);
    if (jasc_lines_ > 2 && jasc_lines_ - 2 != jasc_count_)
      Refuse(fmt::format("it lists {} colours, but its header says {}; save it again", jasc_lines_ - 2,
                         jasc_count_));
  }

  void AddLevels(const std::string& line) {
    const std::optional<Rgba> color = ParseLevels(line, has_alpha_);
    color
        ? Add(*color)
        : Refuse(fmt::format(R"("{}" is not three numbers from 0 to 255; correct it)", Printable(line, 60)));
  }

  void ReadGimpLine(const std::string& line) {
    // Aseprite adds a column of alpha, and says so.
    if (line.starts_with("Channels:")) has_alpha_ = line.ends_with("RGBA");
    if (!line.starts_with('#') && !line.starts_with("Name:") && !line.starts_with("Columns:") &&
        !line.starts_with("Channels:"))
      AddLevels(line);
  }

  // The header has a version, and then the number of colours.
  void ReadJascLine(const std::string& line) {
    if (++jasc_lines_ > 2) return AddLevels(line);
    if (jasc_lines_ == 2 && !absl::SimpleAtoi(line, &jasc_count_))
      Refuse("the number of colours belongs here; save it again");
  }

  void ReadHexLine(const std::string& line) {
    if (line.find('\0') != std::string::npos)
      return Refuse("this is not a palette that Kiln reads; save it as .gpl, .hex or .png");
    if (line.starts_with("# ") || line == "#") return;
    const std::string colors = line.substr(0, std::min(line.find(';'), line.find("//")));
    for (const auto word : absl::StrSplit(colors, absl::ByAnyChar(" \t,"), absl::SkipEmpty())) {
      const std::string digits(word.substr(word[0] == '#' ? 1 : 0));
      // Three bare digits may well be a decimal level, and eight may have alpha at either end.
      const auto color = digits.size() == 6 || word[0] == '#' ? ParseHexLevels('#' + digits) : std::nullopt;
      color
          ? Add(*color)
          : Refuse(fmt::format(
                R"("{}" is not a colour such as 1a2b3c; correct it, or save the palette as .gpl, .hex or .png)",
                Printable(std::string(word), 60)));
    }
  }

  const std::string& path_;
  Problems& problems_;
  std::vector<Rgba> colors_;
  absl::flat_hash_set<uint32_t> seen_;
  bool has_failed_ = false;
  // The rest are for text.
  size_t line_ = 0;
  bool is_first_ = true;
  bool has_alpha_ = false;
  int jasc_lines_ = 0;
  int jasc_count_ = 0;
};

}  // namespace

std::vector<Rgba> ReadPalette(const InputTree& inputs, const std::string& path, Problems& problems) {
  if (inputs.SizeOf(path) > limits::kPaletteFileBytes) {
    problems.Error("too-large", {path},
                   fmt::format("a palette may take {}; check the path", ByteSize(limits::kPaletteFileBytes)));
    return {};
  }
  const std::optional<std::string> bytes = inputs.Read(path, problems);
  return bytes ? PaletteReader(path, problems).Read(*bytes) : std::vector<Rgba>();
}

std::string GimpPaletteText(std::span<const Rgba> colors) {
  std::string text = "GIMP Palette\nName: Kiln\nColumns: 8\n#\n";
  for (const Rgba color : colors)
    text += fmt::format("{0:3} {1:3} {2:3}\t{0:02x}{1:02x}{2:02x}\n", color.r, color.g, color.b);
  return text;
}

}  // namespace kiln
