#include "formats/fbx/record.h"

namespace kiln::fbx {
namespace {

constexpr size_t kByteOrderOffset = 22;
// From this version on, a record's offsets and counts have 64 bits.
constexpr int64_t kFirstWideVersion = 7500;

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

  Tree Parse() && {
    tree_.binary = true;
    Take(kByteOrderOffset);
    tree_.big_endian = Read<uint8_t>() != 0;
    tree_.version = Read<uint32_t>();
    ReadChildren(tree_.root, std::nullopt, 0);
    return std::move(tree_);
  }

 private:
  void Fail(const char* reason) {
    if (!tree_.fault) tree_.fault = Fault{at_, reason};
  }

  // Returns the next `count` bytes, or none if the file has fewer left.
  std::string_view Take(uint64_t count) {
    if (count > bytes_.size() - at_) Fail("it is cut short");
    if (tree_.fault) return {};
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  template <typename Number>
  Number Read() {
    const std::string_view bytes = Take(sizeof(Number));
    return bytes.empty() ? 0 : LoadNumber<Number>(bytes.data(), tree_.big_endian);
  }

  uint64_t ReadSize() { return tree_.version >= kFirstWideVersion ? Read<uint64_t>() : Read<uint32_t>(); }

  // A list ends with a record of zeros, which some exporters leave out if the parent ends there anyway.
  void ReadChildren(Record& parent, std::optional<uint64_t> parent_end, int depth) {
    while (!tree_.fault && (!parent_end || at_ < *parent_end)) {
      Record record{.offset = at_};
      const uint64_t end = ReadSize();
      const uint64_t value_count = ReadSize();
      const uint64_t value_bytes = ReadSize();
      record.name = Take(Read<uint8_t>());
      if (end == 0 || tree_.fault) return;
      if (end > bytes_.size()) return Fail("it is cut short");
      if (end < at_ || end > parent_end.value_or(end) || value_bytes > end - at_ ||
          value_count > value_bytes) {
        return Fail("a record's size is wrong");
      }
      items_ += 1 + static_cast<int64_t>(value_count);
      tree_.fault = FaultOfSize(depth, items_, record.offset);
      ReadValues(record, value_count, at_ + value_bytes);
      ReadChildren(record, end, depth + 1);
      if (bytes_.substr(0, end).find_first_not_of('\0', at_) != std::string_view::npos)
        Fail("part of it is zeroed");
      if (tree_.fault) return;
      at_ = end;
      parent.children.push_back(std::move(record));
    }
  }

  void ReadValues(Record& record, uint64_t count, size_t end) {
    if (tree_.fault) return;
    record.values.reserve(count);
    while (!tree_.fault && record.values.size() < count) record.values.push_back(ReadValue());
    if (at_ > end) Fail("a record's values run past its end");
    at_ = end;
  }

  Value ReadValue() {
    switch (const char type = Read<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        return int64_t{Read<uint8_t>()};
      case 'Y':
        return int64_t{Read<int16_t>()};
      case 'I':
        return int64_t{Read<int32_t>()};
      case 'L':
        return Read<int64_t>();
      case 'F':
        return double{Read<float>()};
      case 'D':
        return Read<double>();
      case 'R':
      case 'S':
        return Take(Read<uint32_t>());
      case 'b':
      case 'c':
      case 'd':
      case 'f':
      case 'i':
      case 'l':
        return ReadArray(type);
      default:
        Fail("a value is of no known type");
        return {};
    }
  }

  StoredArray ReadArray(char type) {
    StoredArray array{.type = type, .count = Read<uint32_t>()};
    array.deflated = Read<uint32_t>() != 0;
    array.bytes = Take(Read<uint32_t>());
    return array;
  }

  std::string_view bytes_;
  size_t at_ = 0;
  int64_t items_ = 0;
  Tree tree_;
};

}  // namespace

Tree ParseBinary(std::string_view bytes) { return BinaryParser(bytes).Parse(); }

}  // namespace kiln::fbx
