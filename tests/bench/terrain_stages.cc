// Times the stages of the default world, before any file is written. It needs no daemon and few libraries, so
// it can be carried to a machine with many cores.
//
//   terrain-stages THREADS...
#include <fmt/core.h>

#include <span>

#include "jobs/terrain/sim/maps.h"

namespace kiln::terrain {
namespace {

constexpr int kRuns = 5;

// Returns each stage's seconds, and their sum as "all".
absl::StatusOr<std::map<std::string, double>> TimeStages() {
  Stages stages([](double) { return absl::OkStatus(); });
  Brief brief;
  // These are the default world's.
  const LandformSettings landform{.peak_m = 1428, .depth_m = 285.6};
  KILN_RETURN_IF_ERROR(
      stages.Run("source", 0, [&] { brief.landform = NoiseContinent(landform, brief.world.site); }));
  std::vector<Fault> faults;
  KILN_ASSIGN_OR_RETURN(const Basis basis, BuildBasis(brief, stages, faults));
  KILN_ASSIGN_OR_RETURN(const Patch patch,
                        BuildPatch(brief, basis, Window::Whole(brief.world.site.side), stages));
  KILN_RETURN_IF_ERROR(stages.Run("maps", 1, [&] { DeriveMaps(brief, basis, patch); }));
  std::map<std::string, double> times;
  for (const auto& [name, seconds] : stages.figures()) {
    if (name.starts_with("droplet")) continue;
    times["all"] += times[name.substr(0, name.rfind('_'))] = seconds;
  }
  return times;
}

void PrintMedians(int threads) {
  std::map<std::string, std::vector<double>> runs;
  for (int run = 0; run < kRuns; ++run) {
    WithThreads(threads, [&] {
      const auto times = TimeStages();
      for (const auto& [name, seconds] : times.value()) runs[name].push_back(seconds);
    });
  }
  fmt::print("threads {}", threads);
  for (auto& [name, seconds] : runs) {
    std::ranges::sort(seconds);
    fmt::print(" {} {:.3f}", name, seconds[kRuns / 2]);
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace kiln::terrain

int main(int count, char** arguments) {
  for (const char* threads : std::span(arguments, count).subspan(1))
    kiln::terrain::PrintMedians(std::stoi(threads));
}
