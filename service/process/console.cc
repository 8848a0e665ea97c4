#include "service/process/console.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/files.h"

namespace kiln {
namespace {

std::atomic<int> output_error = 0;

}  // namespace

void PrepareConsole() {
  // Otherwise the next file to be opened, such as a database, would take the stream's place.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
}

void WriteTo(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) < text.size() && stream == stdout)
    output_error = errno;
}

absl::Status FlushOutput() {
  if (std::fflush(stdout) != 0) output_error = errno;
  if (output_error == 0) return absl::OkStatus();
  const absl::Status failure = FileError(output_error, "write", "standard output");
  return {output_error == EPIPE ? absl::StatusCode::kCancelled : absl::StatusCode::kInternal,
          failure.message()};
}

}  // namespace kiln
