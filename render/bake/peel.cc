#include "render/bake/peel.h"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "shaders/uniforms.h"

namespace kiln {
namespace {

// Faces whose depths differ by less than this are taken to touch.
constexpr float kTouching = 1e-4F;

// The words before the crossings in their buffer.
enum CrossingsHeader { kCrossingCount, kRowLength, kNeedsCpuPeel, kHeaderWords };
using HeaderWords = std::array<uint32_t, kHeaderWords>;

uint32_t ShellOf(const Crossing& crossing) { return crossing.marks >> 2; }
bool IsOfClosedShell(const Crossing& crossing) { return (crossing.marks & 2) != 0; }
int SideOf(const Crossing& crossing) { return (crossing.marks & 1) != 0 ? 1 : -1; }

// A stretch of a ray that is inside a shell.
struct Stretch {
  float entry;
  float exit;
};

// `crossings` are one shell's on one ray, nearest first. Where entries and exits balance, counting them copes
// with a shell that overlaps itself or is inside out, and with one that is open somewhere else, as game props
// are underneath. A closed shell whose faces point both ways goes by parity.
void AddStretches(std::span<const Crossing> crossings, std::vector<Stretch>& stretches) {
  int balance = 0;
  for (const Crossing& crossing : crossings) balance += SideOf(crossing);
  const bool by_parity = balance != 0 && IsOfClosedShell(crossings[0]) && crossings.size() % 2 == 0;
  int inside = 0;
  for (const Crossing& crossing : crossings) {
    if (inside == 0) stretches.push_back({crossing.depth, crossing.depth});
    stretches.back().exit = crossing.depth;
    if (balance == 0) inside += SideOf(crossing);
    if (by_parity) inside = 1 - inside;
  }
}

// `ray` may be in any order, and `stretches` is only room to work in.
float FirstExit(std::vector<Crossing>& ray, std::vector<Stretch>& stretches) {
  std::ranges::sort(ray, {}, [](const Crossing& c) { return std::tuple(ShellOf(c), -c.depth, -SideOf(c)); });
  stretches.clear();
  for (auto first = ray.begin(), end = first; first != ray.end(); first = end) {
    end = std::find_if(first, ray.end(), [&](const Crossing& c) { return ShellOf(c) != ShellOf(*first); });
    AddStretches({first, end}, stretches);
  }
  std::ranges::sort(stretches, std::greater(), &Stretch::entry);
  float exit = stretches.front().exit;
  for (const Stretch& stretch : stretches) {
    if (stretch.entry < exit - kTouching) break;
    exit = std::min(exit, stretch.exit);
  }
  return exit;
}

// Sets `backs` for each of the rays that has a list.
void WalkRays(std::span<const uint32_t> firsts, std::span<const Crossing> crossings, float* backs) {
  std::vector<Crossing> ray;
  std::vector<Stretch> stretches;
  for (size_t i = 0; i < firsts.size(); ++i) {
    ray.clear();
    for (uint32_t link = firsts[i]; link != 0; link = ray.back().next) ray.push_back(crossings[link - 1]);
    if (!ray.empty()) backs[i] = FirstExit(ray, stretches);
  }
}

}  // namespace

Peeler::Peeler(gl::Device& device, const gl::Texture& target)
    : device_(device),
      target_(target),
      capacity_(std::max(4 * target.size().x * target.size().y, 1 << 16)),
      crossing_buffer_("crossings", sizeof(HeaderWords) + capacity_ * sizeof(Crossing)),
      first_buffer_("first crossings", sizeof(uint32_t) * target.size().x * target.size().y) {}

void Peeler::List(const Drawing& draw, glm::ivec2 size, const Rect& area) const {
  const HeaderWords header = {0, static_cast<uint32_t>(size.x), 0};
  crossing_buffer_.Write(std::as_bytes(std::span(header)));
  first_buffer_.Zero(sizeof(uint32_t) * size.x * area.bottom());
  gl::Pass pass(device_, {.depth = &target_, .size = size});
  pass.Bind(0, crossing_buffer_);
  pass.Bind(1, first_buffer_);
  pass.Scissor(area);
  draw(pass);
}

// If the list overflows, each half of the area is drawn again.
void Peeler::PeelArea(const Drawing& draw, glm::ivec2 size, const Rect& area, std::vector<float>& backs) {
  List(draw, size, area);
  HeaderWords header{};
  crossing_buffer_.Read(0, header);
  if (header[kCrossingCount] <= capacity_) {
    crossings_.resize(header[kCrossingCount]);
    crossing_buffer_.Read(sizeof(header), crossings_);
    const size_t start = static_cast<size_t>(size.x) * area.y;
    firsts_.resize(static_cast<size_t>(size.x) * area.height);
    first_buffer_.Read(sizeof(uint32_t) * start, firsts_);
    // The lists of a lost context may lead anywhere.
    if (const absl::Status health = device_.CheckHealth(); !health.ok()) return device_.Report(health);
    WalkRays(firsts_, crossings_, &backs[start]);
  } else if (area.height > 1) {
    PeelArea(draw, size, {area.x, area.y, area.width, area.height / 2}, backs);
    PeelArea(draw, size, {area.x, area.y + area.height / 2, area.width, area.height - area.height / 2},
             backs);
  } else if (area.width > 1) {
    PeelArea(draw, size, {area.x, area.y, area.width / 2, 1}, backs);
    PeelArea(draw, size, {area.x + area.width / 2, area.y, area.width - area.width / 2, 1}, backs);
  }
}

void Peeler::Peel(const Drawing& draw, glm::ivec2 size, std::vector<float>& backs) {
  backs.assign(static_cast<size_t>(size.x) * size.y, 1);
  PeelArea(draw, size, {0, 0, size.x, size.y}, backs);
}

const gl::Texture& Peeler::PeelOnDevice(const Drawing& draw, glm::ivec2 size) {
  if (backs_.id() == 0) backs_ = gl::Texture("peeled backs", gl::Format::kR32Float, target_.size());
  List(draw, size, {0, 0, size.x, size.y});
  {
    const gl::ComputePass pass(device_, "bake_peel");
    pass.Set(BakePeelUniforms{.size = size, .touching = kTouching});
    pass.Bind(0, crossing_buffer_);
    pass.Bind(1, first_buffer_);
    pass.BindOutput(backs_);
    pass.Run((size + 7) / 8);
  }
  HeaderWords header{};
  crossing_buffer_.Read(0, header);
  if (header[kNeedsCpuPeel] == 0) return backs_;
  Grid<float> backs(size);
  Peel(draw, size, backs.cells);
  backs_.Upload(backs);
  return backs_;
}

}  // namespace kiln
