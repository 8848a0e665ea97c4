// A packed art pack is an Asheron's Call container: numbered records in chains of blocks, under a B-tree.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "formats/bytes.h"

namespace kiln::art {

// The file must be smaller than this, since the top bit of a block's link marks it as free.
inline constexpr uint64_t kMostContainerBytes = uint64_t{1} << 31;

// These append little-endian 32-bit numbers, and a text as its length and then its bytes.
inline void PutWord(std::string& out, uint64_t word) { out += LittleEndianBytes(word); }
void PutWords(std::string& out, auto... words) { (PutWord(out, words), ...); }
void PutText(std::string& out, std::string_view text);

// Reads what PutText wrote.
inline std::string_view TakeText(ByteReader& reader) { return reader.Take(reader.Uint32()); }

// Writes a container in one pass, since it knows every size beforehand.
class ContainerWriter {
 public:
  struct Record {
    uint32_t id;
    uint64_t size;
  };

  // `records` are in the order in which they will be added. None may be empty.
  explicit ContainerWriter(const std::vector<Record>& records);

  uint64_t file_size() const { return file_size_; }

  // Call Begin, Add for each record, and Finish, but only if the size is below kMostContainerBytes.
  absl::Status Begin(const ChunkSink& sink) const;
  absl::Status Add(std::string_view record, const ChunkSink& sink);
  absl::Status Finish(const ChunkSink& sink);

 private:
  std::vector<std::string> nodes_;
  uint64_t file_size_;
  uint64_t written_;
};

// Reads an untrusted file's records by id. An error's message completes "the file ..." or "the record ...".
class ContainerReader {
 public:
  static absl::StatusOr<ContainerReader> Open(Descriptor file);

  absl::StatusOr<std::string> Read(uint32_t id) const;

 private:
  struct Chain {
    uint32_t first;
    uint32_t size;
  };

  explicit ContainerReader(Descriptor file) : file_(std::move(file)) {}
  absl::StatusOr<std::string> Follow(Chain chain) const;
  absl::Status ReadNode(uint32_t offset, int depth);

  Descriptor file_;
  uint64_t file_size_ = 0;
  uint32_t block_bytes_ = 0;
  std::map<uint32_t, Chain> chains_;
};

}  // namespace kiln::art
