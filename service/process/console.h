// Writes to standard output and error. Unlike fmt::print, it never throws for a lost terminal or a full disk.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "base/status.h"

namespace kiln {

// Makes a write to a closed stream or a broken pipe fail like any other. Call it before opening any file.
void PrepareConsole();

void WriteTo(std::FILE* stream, std::string_view text);

// Prints to standard output. FlushOutput reports any failure.
template <typename... Arguments>
void Print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  WriteTo(stdout, fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Prints progress and messages to standard error. A failure is ignored, as there is nowhere to report it.
template <typename... Arguments>
void PrintNote(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  WriteTo(stderr, fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Fails if anything ever printed did not reach standard output, with Cancelled if its reader has gone.
absl::Status FlushOutput();

}  // namespace kiln
