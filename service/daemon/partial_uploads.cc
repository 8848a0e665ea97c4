#include "service/daemon/partial_uploads.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>

#include "service/process/interrupts.h"

namespace kiln {
namespace {

constexpr size_t kMostPartialUploads = 32;
constexpr std::time_t kKeepPartialSeconds = 300;

struct stat StatusOf(const Descriptor& file) {
  struct stat status {};
  fstat(file.get(), &status);
  return status;
}

}  // namespace

PartialUploads::PartialUploads()
    : sweeper_([this](const std::stop_token& stop) {
        while (SleepUnlessStopped(stop, std::chrono::seconds(30))) {
          const std::time_t oldest = std::time(nullptr) - kKeepPartialSeconds;
          const std::lock_guard lock(mutex_);
          uploads_.remove_if([&](const Upload& upload) { return StatusOf(*upload.file).st_mtime < oldest; });
        }
      }) {}

void PartialUploads::Hold(const std::string& key, const Path& file) {
  absl::StatusOr<Descriptor> opened = OpenToRead(file);
  if (!opened.ok()) return;
  const std::lock_guard lock(mutex_);
  // The shortest is the quickest to send again.
  if (uploads_.size() == kMostPartialUploads)
    uploads_.erase(std::ranges::min_element(
        uploads_, {}, [](const Upload& upload) { return StatusOf(*upload.file).st_size; }));
  uploads_.push_front({key, std::make_shared<Descriptor>(*std::move(opened))});
}

PartialUploads::Kept PartialUploads::Longest(const std::string& key, uint64_t most) {
  const auto bytes_of = [&](const Upload& upload) {
    return upload.key == key ? StatusOf(*upload.file).st_size : 0;
  };
  const std::lock_guard lock(mutex_);
  const auto longest = std::ranges::max_element(uploads_, {}, bytes_of);
  const uint64_t bytes = longest == uploads_.end() ? 0 : std::min<uint64_t>(bytes_of(*longest), most);
  if (bytes == 0) return {};
  const std::shared_ptr<const Descriptor> file = longest->file;
  uploads_.remove_if([&](const Upload& upload) { return upload.key == key && upload.file != file; });
  return {bytes, [file, bytes](const ChunkSink& sink) {
            return ReadRange(*file, "a broken upload", 0, bytes, sink);
          }};
}

void PartialUploads::Finish(const std::string& key, const absl::Status& status, bool may_resume) {
  const std::lock_guard lock(mutex_);
  if (!may_resume) uploads_.remove_if([&](const Upload& upload) { return upload.key == key; });
  // They may be what fills the disk.
  if (absl::IsResourceExhausted(status)) uploads_.clear();
}

}  // namespace kiln
