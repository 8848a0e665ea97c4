#include "render/bake/peel.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace kiln {
namespace {

uint32_t ShellOf(const Crossing& crossing) { return crossing.shell_and_side >> 1; }
int SideOf(const Crossing& crossing) { return (crossing.shell_and_side & 1) != 0 ? 1 : -1; }

// A stretch of a ray that is inside a shell.
struct Stretch {
  float entry;
  float exit;
};

// `crossings` are one shell's on one ray, nearest first. Where entries and exits balance, counting them copes
// with a shell that overlaps itself or is inside out, and with one that is open somewhere else, as game props
// are underneath. A closed shell whose faces point both ways goes by parity.
void AddStretches(std::span<const Crossing> crossings, bool closed, std::vector<Stretch>& stretches) {
  int balance = 0;
  for (const Crossing& crossing : crossings) balance += SideOf(crossing);
  const bool by_parity = balance != 0 && closed && crossings.size() % 2 == 0;
  int inside = 0;
  for (const Crossing& crossing : crossings) {
    if (inside == 0) stretches.push_back({crossing.depth, crossing.depth});
    stretches.back().exit = crossing.depth;
    if (balance == 0) inside += SideOf(crossing);
    if (by_parity) inside = 1 - inside;
  }
}

float FirstExit(std::vector<Stretch>& stretches, float touching) {
  std::ranges::sort(stretches, std::greater(), &Stretch::entry);
  float exit = stretches.front().exit;
  for (const Stretch& stretch : stretches) {
    if (stretch.entry < exit - touching) break;
    exit = std::min(exit, stretch.exit);
  }
  return exit;
}

}  // namespace

void PeelFirstSolids(std::span<Crossing> crossings, const std::vector<bool>& closed, float touching,
                     std::vector<float>& back) {
  std::ranges::sort(crossings, {}, [](const Crossing& c) {
    return std::tuple(c.subsample, ShellOf(c), -c.depth, -SideOf(c));
  });
  std::vector<Stretch> stretches;
  for (auto first = crossings.begin(); first != crossings.end();) {
    const auto end = std::find_if(first, crossings.end(), [&](const Crossing& crossing) {
      return crossing.subsample != first->subsample || ShellOf(crossing) != ShellOf(*first);
    });
    AddStretches({first, end}, closed[ShellOf(*first)], stretches);
    if (end == crossings.end() || end->subsample != first->subsample) {
      back[first->subsample] = FirstExit(stretches, touching);
      stretches.clear();
    }
    first = end;
  }
}

}  // namespace kiln
