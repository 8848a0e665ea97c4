// Takes bytes apart, and reads and writes the numbers of binary formats.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace kiln {

static_assert(std::endian::native == std::endian::little, "arrays are read and written in place");

// Reads one number, which need not be aligned.
template <typename Number>
Number LoadNumber(const char* bytes, bool big_endian = false) {
  std::array<char, sizeof(Number)> copy;
  std::memcpy(copy.data(), bytes, copy.size());
  if (big_endian) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

// Returns a view of the bytes of an array or a vector.
std::string_view AsBytes(const auto& values) {
  return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

// Removes the text through the first `separator` and returns what preceded it. With no separator, takes all.
inline std::string_view TakeUntil(char separator, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

// Reads a big-endian number from the first four bytes, or from as many as there are.
inline uint32_t BigEndian(std::string_view bytes) {
  uint32_t word = 0;
  for (const char byte : bytes.substr(0, 4)) word = word << 8 | static_cast<uint8_t>(byte);
  return word;
}

inline std::string LittleEndianBytes(uint32_t value) { return std::string(AsBytes(std::array{value})); }
inline std::string BigEndianBytes(uint32_t value) { return LittleEndianBytes(__builtin_bswap32(value)); }

// Reads little-endian values in turn. Once a read has run past the end, numbers are 0 and ok() is false.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view Take(size_t count) {
    ok_ = ok_ && count <= rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Number>
  Number Read() {
    const std::string_view bytes = Take(sizeof(Number));
    return ok_ ? LoadNumber<Number>(bytes.data()) : Number();
  }
  uint8_t Uint8() { return Read<uint8_t>(); }
  uint16_t Uint16() { return Read<uint16_t>(); }
  uint32_t Uint32() { return Read<uint32_t>(); }

  std::string_view rest() const { return rest_; }
  bool ok() const { return ok_; }
  bool is_at_end() const { return ok_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace kiln
