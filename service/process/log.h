// The log of a daemon or a worker, on standard error.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"

namespace kiln {

enum class LogLevel { kInfo, kWarning, kError };
using LogFields = std::initializer_list<std::pair<const char*, std::string_view>>;

// `format` is "text", or "json" for an object on each line.
absl::Status StartLog(const std::string& program, const std::string& format);

// Empty fields are left out. As text, only "job" and "task" are shown, before the message.
void Log(LogLevel level, std::string_view message, LogFields fields = {});

// Why the program is ending: as a line of JSON if the log is that, and otherwise as any command says it.
void LogLastWords(const absl::Status& failure);

}  // namespace kiln
