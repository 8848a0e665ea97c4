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

// Sets up the log. `format` is "text", or "json" for an object on each line.
absl::Status StartLog(const std::string& program, const std::string& format);

// Logs one line. Empty fields are left out. A text log shows only "job" and "task", before the message.
void Log(LogLevel level, std::string_view message, LogFields fields = {});

// Reports why the program is ending: as a line of JSON in a JSON log, and otherwise as any command would.
void LogFatalError(const absl::Status& failure);

}  // namespace kiln
