// Spies on OpenGL and breaks it, so that no test needs to include glad.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace kiln {

struct DriverLog {
  // How often the driver has given each warning.
  std::map<std::string, int> warnings;
  int draw_calls = 0;
};

// Starts logging for the current device. It hears more than a Device does, such as hints on speed.
DriverLog& WatchDriver();
// Waits until all drawing is done.
void FinishDrawing();
// Makes a call that is an error.
void MisuseOpenGl();
// Calls `action` while the driver says that its context was lost.
void WithLostContext(const std::function<void()>& action);

}  // namespace kiln
