#include "service/process/log.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>

#include "base/text.h"
#include "formats/document/json_writer.h"
#include "service/process/console.h"

namespace kiln {
namespace {

bool is_json = false;

std::string Member(const char* name, std::string_view text) {
  return fmt::format("\"{}\":{}", name, JsonString(Printable(text)));
}

}  // namespace

absl::Status StartLog(const std::string& program, const std::string& format) {
  KILN_RETURN_IF_ERROR(Require(format == "text" || format == "json", "--log-format must be text or json"));
  spdlog::set_default_logger(spdlog::stderr_color_mt(program));
  is_json = format == "json";
  if (is_json)
    spdlog::set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","program":"%n",%v})",
                        spdlog::pattern_time_type::utc);
  return absl::OkStatus();
}

void Log(LogLevel level, std::string_view message, LogFields fields) {
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  std::string line;
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    if (is_json) {
      line += Member(name, value) + ',';
    } else if (const std::string_view key = name; key == "job" || key == "task") {
      line += fmt::format("{}{}: ", key == "job" ? "job " : "", Printable(value));
    }
  }
  spdlog::log(kLevels[static_cast<int>(level)], "{}{}", line,
              is_json ? Member("message", message) : Printable(message));
}

void LogFatalError(const absl::Status& failure) {
  is_json ? Log(LogLevel::kError, MessageOf(failure))
          : PrintNote("kiln: {}\n", Printable(MessageOf(failure)));
}

}  // namespace kiln
