#include "service/web/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <ctime>

namespace kiln {
namespace {

// libarchive takes names to be in the thread's locale.
class Utf8Locale : NonCopyable {
 public:
  Utf8Locale() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), earlier_(uselocale(own_)) {}
  ~Utf8Locale() {
    uselocale(earlier_);
    if (own_ != nullptr) freelocale(own_);
  }

 private:
  locale_t own_;
  locale_t earlier_;
};

la_ssize_t Pass(archive* /*zip*/, void* sink, const void* bytes, size_t count) {
  return (*static_cast<ChunkSink*>(sink))({static_cast<const char*>(bytes), count}).ok()
             ? static_cast<la_ssize_t>(count)
             : -1;
}

absl::Status Check(bool succeeded) {
  return succeeded ? absl::OkStatus() : absl::AbortedError("the zip could not be sent");
}

absl::Status Add(archive* zip, const std::string& path, const v1::Blob& blob, BlobStore& blobs) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), path.c_str());
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(blob.size_bytes()));
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  KILN_RETURN_IF_ERROR(Check(archive_write_header(zip, entry.get()) >= ARCHIVE_WARN));
  return blobs.Read(blob.sha256(), [&](std::string_view chunk) {
    return Check(archive_write_data(zip, chunk.data(), chunk.size()) >= 0);
  });
}

}  // namespace

absl::Status WriteZip(const BlobsByPath& files, BlobStore& blobs, const ChunkSink& sink) {
  const Utf8Locale locale;
  absl::Status status;
  // After a failure the zip gets no ending, which would make it look whole.
  ChunkSink guarded = [&](std::string_view bytes) { return status.ok() ? sink(bytes) : status; };
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_set_options(zip.get(), "compression=store,hdrcharset=UTF-8");
  archive_write_set_bytes_in_last_block(zip.get(), 1);
  status = Check(archive_write_open(zip.get(), &guarded, nullptr, Pass, nullptr) == ARCHIVE_OK);
  for (const auto& [path, blob] : files) {
    if (status.ok()) status = Add(zip.get(), path, blob, blobs);
  }
  status.Update(Check(archive_write_close(zip.get()) == ARCHIVE_OK));
  return status;
}

}  // namespace kiln
