#include "formats/artpack/container.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <span>

namespace kiln::art {
namespace {

constexpr size_t kJournalAt = 0x100;
constexpr size_t kHeaderAt = 0x140;
constexpr size_t kFirstBlock = 0x400;
constexpr uint32_t kContainerMagic = 0x5442;
constexpr std::string_view kSubset = "Pack";
constexpr size_t kLinkBytes = 4;
constexpr size_t kBlock = 0x4000;
constexpr size_t kBlockContent = kBlock - kLinkBytes;
constexpr uint32_t kFree = 0x80000000;

constexpr size_t kNodeEntries = 61;
constexpr size_t kChildrenBytes = (kNodeEntries + 1) * 4;
constexpr size_t kNodeBytes = kChildrenBytes + 4 + kNodeEntries * 24;
constexpr int kDeepestDirectory = 8;

struct Listing {
  uint32_t id;
  uint64_t first_block;
  uint64_t size;
};

// Appends the nodes of a tree whose leaves are all `height` below its root, which comes last. Each node takes
// a block, from `first_block` on. Returns the offset of the root's block.
uint64_t BuildTree(std::span<const Listing> listings, int height, uint64_t first_block,
                   std::vector<std::string>& nodes) {
  // A full child takes this many listings, counting the one that follows it.
  size_t per_child = 1;
  for (int i = 0; i < height; ++i) per_child *= kNodeEntries + 1;
  const size_t children = (listings.size() + per_child) / per_child;
  std::string node;
  std::string entries;
  for (size_t child = 0, from = 0; child < children; ++child) {
    const size_t to = (listings.size() + 1) * (child + 1) / children - 1;
    if (height > 0)
      PutWord(node, BuildTree(listings.subspan(from, to - from), height - 1, first_block, nodes));
    if (to == listings.size()) break;
    const Listing& listing = listings[to];
    // The flags give the record's version, and no date or patch is recorded.
    PutWords(entries, 0x10000, listing.id, listing.first_block, listing.size, 0, 0);
    from = to + 1;
  }
  node.resize(kChildrenBytes);
  PutWord(node, children - 1);
  nodes.emplace_back(node + entries).resize(kNodeBytes);
  return first_block + (nodes.size() - 1) * kBlock;
}

absl::Status Damaged(const std::string& reason) { return absl::DataLossError(reason); }

bool ReadAt(const Descriptor& file, uint64_t offset, std::string& bytes) {
  return pread(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

}  // namespace

void PutText(std::string& out, std::string_view text) {
  PutWord(out, text.size());
  out += text;
}

ContainerWriter::ContainerWriter(const std::vector<Record>& records)
    : file_size_(kFirstBlock), written_(kFirstBlock) {
  std::vector<Listing> listings;
  for (const Record& record : records) {
    listings.push_back({record.id, file_size_, record.size});
    file_size_ += (record.size + kBlockContent - 1) / kBlockContent * kBlock;
  }
  std::ranges::sort(listings, {}, &Listing::id);
  int height = 0;
  for (size_t most = kNodeEntries; most < listings.size(); most = most * (kNodeEntries + 1) + kNodeEntries)
    ++height;
  // After the root comes one free block, so that the free list has a head.
  file_size_ = BuildTree(listings, height, file_size_, nodes_) + 2 * kBlock;
}

absl::Status ContainerWriter::Begin(const ChunkSink& sink) const {
  std::string start(kJournalAt, '\0');
  // This says that no change to the file is under way.
  start.append("\0PL", 3).resize(kHeaderAt);
  PutWords(start, kContainerMagic, kBlock, file_size_, 1);
  start += kSubset;
  const uint64_t free_block = file_size_ - kBlock;
  PutWords(start, free_block, free_block, 1, free_block - kBlock, 0, 0, 0, 0, 110, 0);
  start += "\xD2\xD7\xA7\x34\x2F\x72\x46\x4C\x8A\xB4\xEF\x51\x4F\x85\x6F\xFD";
  PutWord(start, 0x1A01);
  start.resize(kFirstBlock);
  return sink(start);
}

absl::Status ContainerWriter::Add(std::string_view record, const ChunkSink& sink) {
  std::string block;
  for (size_t at = 0; at < record.size(); at += kBlockContent) {
    written_ += kBlock;
    block.clear();
    PutWord(block, at + kBlockContent < record.size() ? written_ : 0);
    block.append(record.substr(at, kBlockContent)).resize(kBlock);
    KILN_RETURN_IF_ERROR(sink(block));
  }
  return absl::OkStatus();
}

absl::Status ContainerWriter::Finish(const ChunkSink& sink) {
  for (const std::string& node : nodes_) KILN_RETURN_IF_ERROR(Add(node, sink));
  if (written_ + kBlock != file_size_)
    return absl::InternalError("a record did not have the size that was planned");
  std::string block = LittleEndianBytes(kFree);
  block.resize(kBlock);
  return sink(block);
}

absl::StatusOr<ContainerReader> ContainerReader::Open(Descriptor file) {
  ContainerReader reader(std::move(file));
  reader.file_size_ = std::max<off_t>(lseek(reader.file_.get(), 0, SEEK_END), 0);
  std::string bytes(36, '\0');
  const bool has_header = ReadAt(reader.file_, kHeaderAt, bytes);
  ByteReader header(bytes);
  const uint32_t magic = header.Uint32();
  reader.block_bytes_ = header.Uint32();
  const uint32_t file_size = header.Uint32();
  header.Uint32();
  if (!has_header || magic != kContainerMagic || header.Take(4) != kSubset) {
    return absl::InvalidArgumentError("is not a packed art pack");
  }
  if (file_size > reader.file_size_) {
    return Damaged(fmt::format("is cut short: it has {} of its {} bytes", reader.file_size_, file_size));
  }
  if (reader.block_bytes_ < 64 || reader.block_bytes_ > reader.file_size_)
    return Damaged("has a damaged header");
  // The free list is of no use to a reader.
  header.Take(12);
  if (!reader.ReadNode(header.Uint32(), 0).ok()) return Damaged("has a damaged directory");
  return reader;
}

absl::Status ContainerReader::ReadNode(uint32_t offset, int depth) {
  KILN_ASSIGN_OR_RETURN(const std::string bytes, Follow({offset, kNodeBytes}));
  ByteReader entries(bytes);
  ByteReader children(entries.Take(kChildrenBytes));
  const uint32_t count = entries.Uint32();
  const bool is_leaf = ByteReader(bytes).Uint32() == 0;
  if (count < 1 || count > kNodeEntries || depth > kDeepestDirectory) return Damaged("");
  for (uint32_t i = 0; i <= count; ++i) {
    if (!is_leaf) KILN_RETURN_IF_ERROR(ReadNode(children.Uint32(), depth + 1));
    if (i == count) break;
    const bool is_compressed = (entries.Uint32() & 1) != 0;
    const uint32_t id = entries.Uint32();
    // A search would miss what is out of order. This also ends any cycle.
    if (is_compressed || (!chains_.empty() && id <= chains_.rbegin()->first)) return Damaged("");
    chains_[id] = {entries.Uint32(), entries.Uint32()};
    entries.Take(8);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ContainerReader::Follow(Chain chain) const {
  if (chain.size > file_size_) return Damaged("is longer than the file");
  std::string bytes;
  bytes.reserve(chain.size);
  std::string block;
  uint32_t next = chain.first;
  while (bytes.size() < chain.size) {
    block.resize(std::min<size_t>(block_bytes_, kLinkBytes + chain.size - bytes.size()));
    if (next < kFirstBlock || next >= kFree || !ReadAt(file_, next, block))
      return Damaged("has a broken chain of blocks");
    next = ByteReader(block).Uint32();
    bytes.append(block, kLinkBytes);
  }
  return next == 0 ? absl::StatusOr<std::string>(std::move(bytes))
                   : Damaged("has a chain of blocks that does not end");
}

absl::StatusOr<std::string> ContainerReader::Read(uint32_t id) const {
  const auto found = chains_.find(id);
  return found != chains_.end() ? Follow(found->second) : Damaged("is not in the directory");
}

}  // namespace kiln::art
