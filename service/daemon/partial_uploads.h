#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "service/store/blob_store.h"

namespace kiln {

// Holds the temporary files of streamed uploads open, so that what has arrived outlasts a broken call. A file
// is held from its start, since a client may come back before the daemon has noticed that it left. Safe to
// call from any thread.
class PartialUploads : NonCopyable {
 public:
  // The start of some content.
  struct Kept {
    uint64_t bytes = 0;
    ChunkSource content = SourceOf("");
  };

  PartialUploads();

  // The sender is in the key, so that nobody can spoil another's upload.
  static std::string KeyOf(const std::string& sender, const std::string& upload) {
    return sender + '\n' + upload;
  }

  void Hold(const std::string& key, const Path& file);
  // Returns up to `most` bytes of the longest start that is held under the key, and lets the others go.
  Kept Longest(const std::string& key, uint64_t most = UINT64_MAX);
  // Lets go of an upload that ended with `status`, unless the sender `may_resume` it.
  void Finish(const std::string& key, const absl::Status& status, bool may_resume);

 private:
  struct Upload {
    std::string key;
    std::shared_ptr<const Descriptor> file;
  };

  std::mutex mutex_;
  std::list<Upload> uploads_;
  std::jthread sweeper_;
};

}  // namespace kiln
