// A packed art pack: a container whose first record lists the others. docs/packed-file.md has the layout.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/artpack/container.h"
#include "formats/trees.h"

namespace kiln::art {

struct Record {
  // Whether it holds pictures that were made, not one of the pack's files.
  bool is_made = false;
  // A file's path, or a Recipe's key.
  std::string key;
  uint64_t size = 0;
  // The digest of its bytes, in hexadecimal.
  std::string sha256;
  // Its id in the container. An empty file is not stored, and has 0.
  uint32_t id = 0;
};

struct Contents {
  std::string name;
  std::string folder_hash;
  // Files come first and then pictures, each in order of key.
  std::vector<Record> records;
};

// Returns the size that WritePackedFile would write. Both need only each record's kind, key and size.
uint64_t PackedSize(const Contents& contents);
// `load` returns the bytes of the record with that index. Only one record is in memory at a time.
absl::Status WritePackedFile(Contents contents,
                             const std::function<absl::StatusOr<std::string>(size_t)>& load,
                             const ChunkSink& sink);

class PackedFile {
 public:
  // Returns null, and refuses the pack, if its header, directory or contents are damaged.
  static std::unique_ptr<PackedFile> Open(const InputTree& inputs, const std::string& path,
                                          Problems& problems);

  const Contents& contents() const { return contents_; }
  // Returns null if there is no such record.
  const Record* Find(bool is_made, const std::string& key) const;
  // An error's message names the record, and is fit to show.
  absl::StatusOr<std::string> Read(const Record& record) const;

  // Reads every record, refusing the pack for each damaged one. Calls `advance` often, and returns its error.
  absl::Status Verify(const std::function<absl::Status()>& advance, Problems& problems) const;

 private:
  PackedFile(std::string path, ContainerReader container, Contents contents);

  std::string path_;
  ContainerReader container_;
  Contents contents_;
  std::map<std::pair<bool, std::string>, const Record*> by_key_;
};

}  // namespace kiln::art
