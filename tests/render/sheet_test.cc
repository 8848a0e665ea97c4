// Flipbook sheets as pixels.
#include "render/gl/download.h"
#include "render/toon/character.h"
#include "render/toon/toon_movie.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

using Light = Grid<glm::vec4>;

constexpr int kSide = 96;
constexpr glm::ivec2 kOrigin(kSide / 2);

class Still : public StageAnimation {
 public:
  explicit Still(StageFrame stage) : tableau_(std::move(stage)) {}

  StageFrame At(double /*seconds*/) const override { return tableau_; }

 private:
  StageFrame tableau_;
};

// Premultiplied, with the game's origin in the middle.
Light Draw(const std::vector<SheetSpawn>& spawns, double hour = 12, StageFrame stage = {},
           bool clear = true) {
  for (const SheetSpawn& spawn : spawns) PlaySheet(spawn, Projection(), stage.sheets);
  const Still still(std::move(stage));
  const auto movie = NewToonMovie(TestDevice(), {{&still}}, {1, 1}, {{kSide, kSide}, 30, clear}, {hour});
  gl::Download download;
  download.Start(movie->Draw(0));
  Must(TestDevice().CheckHealth());
  return download.Finish();
}

// Each texel has an alpha of its own, by which it is known under any light. One in each frame is clear.
Sheet Numbered(const SheetOptions& options) {
  Sheet sheet{options, Image(options.size.x * options.frames, options.size.y * options.rows)};
  for (size_t i = 0; i < sheet.picture.cells.size(); ++i)
    sheet.picture.cells[i] = {200, 100, 50, static_cast<uint8_t>(255 - i)};
  for (int frame = 0; frame < options.frames; ++frame) sheet.picture.at(frame * options.size.x + 1, 0).a = 0;
  return sheet;
}

Sheet Plain(Rgba color, SheetOptions options = {}) {
  options.size = {8, 8};
  options.anchor = {4, 4};
  return {options, Image(8, 8, color)};
}

std::vector<int> AlphasOf(const Light& light) {
  std::vector<int> alphas;
  alphas.reserve(light.cells.size());
  for (const glm::vec4& texel : light.cells) alphas.push_back(static_cast<int>(std::lround(texel.a * 255)));
  return alphas;
}

Grid<int> FrameOf(const Sheet& sheet, int frame, int row = 0) {
  const glm::ivec2 size = sheet.options.size;
  Grid<int> alphas(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x)
      alphas.at(x, y) = sheet.picture.at(frame * size.x + x, row * size.y + y).a;
  }
  return alphas;
}

// The right edge becomes the top.
Grid<int> Anticlockwise(const Grid<int>& square) {
  Grid<int> turned = square;
  for (int y = 0; y < square.height; ++y) {
    for (int x = 0; x < square.width; ++x) turned.at(y, square.width - 1 - x) = square.at(x, y);
  }
  return turned;
}

std::vector<int> Pasted(const Grid<int>& frame, glm::ivec2 corner, int scale = 1) {
  Grid<int> picture(kSide, kSide);
  for (int y = 0; y < frame.height * scale; ++y) {
    for (int x = 0; x < frame.width * scale; ++x)
      picture.at(corner.x + x, corner.y + y) = frame.at(x / scale, y / scale);
  }
  return picture.cells;
}

TEST(SheetTest, CoversExactlyItsOwnTexels) {
  for (const Plane plane : {Plane::kBillboard, Plane::kGround}) {
    const Sheet sheet = Numbered({.frames = 3, .size = {7, 10}, .anchor = {2, 9}, .plane = plane});
    for (const int scale : {1, 2, 3}) {
      // 16 (x - y) is 8.48, and 16 (x + y) is 11.68.
      const Light light = Draw({{.sheet = &sheet, .base = {0.63, 0.1, 0}, .scale = scale, .held_frame = 1}});
      EXPECT_EQ(AlphasOf(light),
                Pasted(FrameOf(sheet, 1), kOrigin + glm::ivec2(8 - 2 * scale, 12 - 9 * scale), scale));
    }
  }
}

TEST(SheetTest, EightFacingsAreQuarterTurnsOfTwoRows) {
  // Anticlockwise on the screen from its right, which is north-east.
  const std::vector<glm::dvec3> facings = {{1, -1, 0}, {0, -1, 0}, {-1, -1, 0}, {-1, 0, 0},
                                           {-1, 1, 0}, {0, 1, 0},  {1, 1, 0},   {1, 0, 0}};
  for (const int side : {6, 7}) {
    const Sheet sheet =
        Numbered({.frames = 2, .size = {side, side}, .anchor = glm::ivec2(side / 2), .rows = 2});
    std::array rows = {FrameOf(sheet, 1, 0), FrameOf(sheet, 1, 1)};
    for (int i = 0; i < 8; ++i) {
      // 17 degrees off still snaps to it.
      const glm::dvec3 near = facings[i] + 0.3 * glm::dvec3(-facings[i].y, facings[i].x, 0);
      for (const glm::dvec3& facing : {facings[i], near}) {
        EXPECT_EQ(AlphasOf(Draw({{.sheet = &sheet, .facing = facing, .held_frame = 1}})),
                  Pasted(rows[i % 2], kOrigin - side / 2))
            << side << " facing " << i;
      }
      rows[i % 2] = Anticlockwise(rows[i % 2]);
    }
  }
}

TEST(SheetTest, OneRowNeverTurns) {
  const Sheet sheet = Numbered({.size = {6, 6}});
  EXPECT_EQ(AlphasOf(Draw({{.sheet = &sheet, .facing = {-1, 0, 0}}})), Pasted(FrameOf(sheet, 0), kOrigin));
}

TEST(SheetTest, LoopsOrEndsAndBringsItsCompanions) {
  const Sheet once = Numbered({.frames = 4, .fps = 10, .size = {2, 2}});
  Sheet loop = Numbered({.frames = 3, .fps = 5, .size = {2, 2}, .loop = true});
  loop.companions = {&once};
  const auto frames_at = [&](double seconds) {
    std::vector<SheetQuad> quads;
    PlaySheet({.sheet = &loop, .seconds = seconds}, Projection(), quads);
    std::vector<int> frames(quads.size());
    std::ranges::transform(quads, frames.begin(), &SheetQuad::frame);
    return frames;
  };
  EXPECT_EQ(frames_at(-0.01), std::vector<int>());
  EXPECT_EQ(frames_at(0), std::vector({0, 0}));
  EXPECT_EQ(frames_at(0.3), std::vector({1, 3}));
  EXPECT_EQ(frames_at(0.4), std::vector({2}));
  EXPECT_EQ(frames_at(0.6), std::vector({0}));
}

TEST(SheetTest, GlowingColoursAddColourTimesEmissive) {
  // 188 is a half, in light.
  constexpr Rgba kEmber = {255, 188, 0, 255};
  const auto middle = [&](const SheetOptions& options, double hour) {
    const Sheet sheet = Plain(kEmber, options);
    return glm::vec3(Draw({{&sheet}}, hour).at(kOrigin.x, kOrigin.y));
  };
  for (const double hour : {0, 12}) {
    const glm::vec3 plain = middle({}, hour);
    for (const auto& glow : {std::optional<std::vector<Rgba>>(), std::optional(std::vector{kEmber})})
      EXPECT_LT(glm::distance(middle({.emissive = 2.5, .glow = glow}, hour) - plain, {2.5, 1.25, 0}), 0.02);
    EXPECT_EQ(middle({.emissive = 2.5, .glow = std::vector<Rgba>{{255, 188, 1, 255}}}, hour), plain);
  }
  EXPECT_LT(middle({}, 0).r, middle({}, 12).r / 3);
}

TEST(SheetTest, PartClearPixelsBlendOverTheGround) {
  const Sheet solid = Plain({40, 80, 250, 255});
  const Sheet mist = Plain({40, 80, 250, 51});
  const auto middle = [](const std::vector<SheetSpawn>& spawns) {
    return Draw(spawns, 12, {}, /*clear=*/false).at(kOrigin.x, kOrigin.y);
  };
  EXPECT_LT(glm::distance(middle({{&mist}}), 0.2F * middle({{&solid}}) + 0.8F * middle({})), 0.005);
}

TEST(SheetTest, ANudgeBringsItBeforeAFigureWithoutMovingIt) {
  const Character block(ModelOf(Cuboid({-0.25, 0, -0.25}, {0.25, 1.8, 0.25})), glm::dmat4(1), {});
  const StageFrame figure = {.actors = {{.character = &block, .action = "idle", .facing = {0, 1}}}};
  const auto draw = [&](double nudge, const StageFrame& stage) {
    const Sheet sheet = Plain({255, 0, 0, 255}, {.emissive = 4, .nudge = nudge});
    const Light light = Draw({{.sheet = &sheet, .offset = {0, 0, 1}}}, 12, stage);
    std::vector<bool> shows;
    shows.reserve(light.cells.size());
    for (const glm::vec4& texel : light.cells) shows.push_back(texel.r > 3);
    return shows;
  };
  EXPECT_EQ(std::ranges::count(draw(0, {}), true), 64);
  EXPECT_EQ(std::ranges::count(draw(0, figure), true), 0);
  EXPECT_EQ(draw(1, figure), draw(0, {}));
}

}  // namespace
}  // namespace kiln
