#include "formats/obj/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/parse_number.h"
#include "base/text.h"
#include "formats/bytes.h"
#include "formats/model/factors.h"
#include "formats/model/model_builder.h"
#include "formats/obj/statements.h"

namespace kiln::obj {
namespace {

class GeometryReader {
 public:
  GeometryReader(const std::string& path, ModelBudget& budget, Problems& problems)
      : path_(path), budget_(budget), problems_(problems) {}

  std::optional<Geometry> Read(std::string_view bytes) && {
    Statements statements(bytes);
    while (sound_ && statements.Next(statement_)) ReadStatement();
    for (const Furthest& furthest : furthest_) CheckRange(furthest);
    if (sound_ && geometry_.faces.empty()) Fail({path_}, "it has no faces");
    if (!sound_) return std::nullopt;
    FinishColors();
    return std::move(geometry_);
  }

 private:
  // The highest number that a face has used from one list. It may come before the entry that it means.
  struct Furthest {
    const char* noun;
    size_t count = 0;
    int64_t number = 0;
    int line = 0;
  };

  Place Here() const { return {path_, fmt::format("line {}", statement_.line)}; }

  void Fail(const Place& place, const std::string& reason) {
    if (!std::exchange(sound_, false)) return;
    problems_.Error("bad-model", place,
                    fmt::format("it does not read as .obj ({}); export it again, or as glTF", reason));
  }

  void ReadStatement() {
    const std::string& keyword = statement_.keyword;
    if (keyword == "v") return ReadPoint();
    if (keyword == "vt") return Add(geometry_.uvs, TakeVector<glm::vec2>(1), furthest_[1]);
    if (keyword == "vn") return Add(geometry_.normals, TakeVector<glm::vec3>(3), furthest_[2]);
    if (keyword == "f") return ReadFace();
    if (keyword == "s")
      smoothing_group_ = statement_.rest == "on" ? 1 : IntegerOfWord(statement_.TakeWord()).value_or(0);
    if (keyword == "#mrgb") ReadPolypaint();
    if (keyword == "l" || keyword == "p") WarnOfLines({path_}, problems_);
    if (keyword == "surf") {
      problems_.Error("unsupported-feature", Here(),
                      "Kiln does not read free-form surfaces; convert them to polygons");
      sound_ = false;
    }
  }

  template <typename Vector>
  Vector TakeVector(int fewest) {
    Vector vector(0);
    for (int i = 0; i < Vector::length(); ++i) {
      const std::optional<double> number = statement_.TakeNumber();
      vector[i] = static_cast<float>(number.value_or(0));
      if (number) continue;
      const std::string_view word = statement_.TakeWord();
      if (!word.empty())
        Fail(Here(),
             fmt::format(R"("{}" is not a number with "." as its decimal point)", Printable(word, 60)));
      if (i < fewest) Fail(Here(), fmt::format("{} has too few numbers", statement_.keyword));
    }
    return vector;
  }

  template <typename Entry>
  void Add(std::vector<Entry>& list, const Entry& entry, Furthest& furthest) {
    sound_ = sound_ && budget_.AddBytes(sizeof(Entry));
    list.push_back(entry);
    furthest.count = list.size();
  }

  // One more number is a weight, which only curves use. Three more are a colour.
  void ReadPoint() {
    Add(geometry_.points, TakeVector<glm::vec3>(3), furthest_[0]);
    const std::array color = {statement_.TakeNumber(), statement_.TakeNumber(), statement_.TakeNumber()};
    if (!color[0] || !color[1] || !color[2]) return;
    geometry_.colors.resize(geometry_.points.size() - 1, glm::vec3(1));
    geometry_.colors.emplace_back(*color[0], *color[1], *color[2]);
  }

  // ZBrush puts its points' colours in comments, as a mask and three channels in hexadecimal.
  void ReadPolypaint() {
    constexpr size_t kDigits = 8;
    for (std::string_view hex = statement_.rest; hex.size() >= kDigits; hex.remove_prefix(kDigits)) {
      uint32_t packed = 0;
      std::from_chars(hex.data(), hex.data() + kDigits, packed, 16);
      geometry_.colors.push_back(glm::vec3(packed >> 16 & 0xFF, packed >> 8 & 0xFF, packed & 0xFF) / 255.0F);
    }
  }

  // Scanners' programs write colours up to 255.
  void FinishColors() {
    std::vector<glm::vec3>& colors = geometry_.colors;
    if (colors.empty()) return;
    const bool in_levels = std::ranges::any_of(colors, [](const glm::vec3& c) {
      return std::max({c.r, c.g, c.b}) >= 2;
    });
    for (glm::vec3& color : colors) color = LinearOfSrgb(in_levels ? color / 255.0F : color);
    colors.resize(geometry_.points.size(), glm::vec3(1));
  }

  void ReadFace() {
    Face face{.first_corner = static_cast<uint32_t>(geometry_.corners.size()),
              .smoothing_group = smoothing_group_};
    for (std::string_view word; sound_ && !(word = statement_.TakeWord()).empty(); ++face.corner_count) {
      const Corner corner = {TakeIndex(word, furthest_[0]), TakeIndex(word, furthest_[1]),
                             TakeIndex(word, furthest_[2])};
      if (corner.point == Corner::kAbsent) Fail(Here(), "a face's corner has no point");
      sound_ = sound_ && budget_.AddBytes(sizeof(Corner));
      geometry_.corners.push_back(corner);
    }
    sound_ = sound_ && budget_.AddBytes(sizeof(Face));
    geometry_.faces.push_back(face);
  }

  // Removes one number of "point/uv/normal". They count from 1 or, if negative, back from the latest entry.
  uint32_t TakeIndex(std::string_view& corner, Furthest& furthest) {
    const std::string_view word = TakeUntil('/', corner);
    // Some exporters write 0 for an attribute that they lack.
    if (word.empty() || word == "0") return Corner::kAbsent;
    int64_t number = IntegerOfWord(word).value_or(0);
    if (number < 0) number += static_cast<int64_t>(furthest.count) + 1;
    if (number <= 0)
      Fail(Here(), fmt::format("\"{}\" is not the number of a {}", Printable(word, 60), furthest.noun));
    if (number > furthest.number)
      std::tie(furthest.number, furthest.line) = std::pair(number, statement_.line);
    return static_cast<uint32_t>(number - 1);
  }

  void CheckRange(const Furthest& furthest) {
    if (std::cmp_less_equal(furthest.number, furthest.count)) return;
    Fail({path_, fmt::format("line {}", furthest.line)},
         fmt::format("a face uses {} {} of {}", furthest.noun, furthest.number, furthest.count));
  }

  const std::string& path_;
  ModelBudget& budget_;
  Problems& problems_;
  Geometry geometry_;
  Statement statement_;
  bool sound_ = true;
  uint32_t smoothing_group_ = 0;
  // These are in the order of a corner's numbers.
  std::array<Furthest, 3> furthest_ = {{{"point"}, {"texture coordinate"}, {"normal"}}};
};

}  // namespace

std::optional<Geometry> ReadGeometry(std::string_view bytes, const std::string& path, ModelBudget& budget,
                                     Problems& problems) {
  return GeometryReader(path, budget, problems).Read(bytes);
}

}  // namespace kiln::obj
