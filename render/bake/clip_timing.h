#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

namespace kiln {

// What a game needs in order to play the steps of a baked clip.
struct ClipTiming {
  struct Event {
    std::string name;
    int step = 0;
  };

  double SecondsOf(size_t step) const { return durations.empty() ? step_seconds : durations[step]; }
  // Returns when a step begins, counted from the clip's start.
  double StartOf(size_t step) const {
    if (durations.empty()) return step_seconds * static_cast<double>(step);
    double seconds = 0;
    for (size_t i = 0; i < step; ++i) seconds += durations[i];
    return seconds;
  }

  std::string name;
  bool loops = false;
  // How long a step shows, on average.
  double step_seconds = 0;
  // How long each step shows. It is empty if all are alike.
  std::vector<double> durations;
  std::vector<Event> events;
  // The travel that was taken out between each step and the next, in game space, for a figure that faces
  // south. It is empty if there was none.
  std::vector<glm::dvec2> root_motion;
};

}  // namespace kiln
