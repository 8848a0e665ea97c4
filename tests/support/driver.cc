#include "tests/support/driver.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <array>
#include <string>
#include <utility>

namespace kiln {
namespace {

std::string NameOfProgramInUse() {
  GLint program = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  std::array<char, 256> label{};
  glGetObjectLabel(GL_PROGRAM, program, label.size(), nullptr, label.data());
  return label.data();
}

}  // namespace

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
    const size_t known = log.warnings.size();
    kDraw(mode, count, type, indices);
    if (log.warnings.size() > known) fmt::print("  while drawing with {}\n", NameOfProgramInUse());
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
