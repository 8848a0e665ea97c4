#include "tests/support/driver.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <utility>

namespace kiln {

DriverLog& WatchDriver() {
  static DriverLog log;
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
  // Notifications only describe what was made.
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr, GL_FALSE);
  const auto report = [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void*) {
    if (++log.warnings[text] == 1) fmt::print("the driver says: {}\n", text);
  };
  glDebugMessageCallback(report, nullptr);
  static const auto kDraw = glDrawElements;
  glDrawElements = [](GLenum mode, GLsizei count, GLenum type, const void* indices) {
    ++log.draw_calls;
    kDraw(mode, count, type, indices);
  };
  return log;
}

void FinishDrawing() { glFinish(); }

void MisuseOpenGl() { glEnable(0xBAD); }

void WithLostContext(const std::function<void()>& action) {
  const auto real =
      std::exchange(glGetGraphicsResetStatus, []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET; });
  action();
  glGetGraphicsResetStatus = real;
}

}  // namespace kiln
