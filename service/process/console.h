// Standard output and error. Unlike fmt::print, nothing here throws when a terminal has gone or a disk is
// full.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "base/status.h"

namespace kiln {

// Call it before any file is opened. Writing to a closed stream or a broken pipe then fails like any other
// write.
void PrepareConsole();

void WriteTo(std::FILE* stream, std::string_view text);

// A failure is kept for FlushOutput.
template <typename... Arguments>
void Print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  WriteTo(stdout, fmt::format(format, std::forward<Arguments>(arguments)...));
}

// For progress and messages, on standard error. A failure is ignored, as there is nowhere to report it.
template <typename... Arguments>
void PrintNote(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  WriteTo(stderr, fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Fails if anything that was ever printed did not reach standard output. Cancelled if its reader has gone.
absl::Status FlushOutput();

}  // namespace kiln
