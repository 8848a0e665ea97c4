#include "formats/video/part_file.h"

#include <unistd.h>
#include <zstd.h>

#include <bit>

#include "formats/bytes.h"

namespace kiln {
namespace {

size_t BytesOf(const Image& picture) { return picture.cells.size() * sizeof(Rgba); }

void Xor(const Image& other, Image& picture) {
  for (size_t i = 0; i < picture.cells.size(); ++i) {
    picture.cells[i] = std::bit_cast<Rgba>(std::bit_cast<uint32_t>(picture.cells[i]) ^
                                           std::bit_cast<uint32_t>(other.cells[i]));
  }
}

class PartWriter : public FrameWriter {
 public:
  PartWriter(glm::ivec2 size, PendingFile& file) : file_(file), last_(size.x, size.y, Rgba{}) {}

  absl::Status Add(Image picture) override {
    Xor(picture, last_);
    std::string packed(ZSTD_compressBound(BytesOf(last_)), '\0');
    const size_t size = ZSTD_compress(packed.data(), packed.size(), last_.cells.data(), BytesOf(last_), 1);
    if (ZSTD_isError(size) != 0) return absl::InternalError(ZSTD_getErrorName(size));
    last_ = std::move(picture);
    KILN_RETURN_IF_ERROR(file_.Append(LittleEndianBytes(size)));
    return file_.Append({packed.data(), size});
  }

  absl::Status Finish() override { return absl::OkStatus(); }

 private:
  PendingFile& file_;
  Image last_;
};

}  // namespace

std::unique_ptr<FrameWriter> NewPartWriter(glm::ivec2 size, PendingFile& file) {
  return std::make_unique<PartWriter>(size, file);
}

absl::Status ReadPart(const Descriptor& file, glm::ivec2 size,
                      const std::function<absl::Status(Image)>& sink) {
  Image picture(size.x, size.y, Rgba{});
  Image change = picture;
  std::string packed(ZSTD_compressBound(BytesOf(picture)), '\0');
  uint32_t length = 0;
  for (off_t at = 0; pread(file.get(), &length, sizeof(length), at) == sizeof(length);
       at += static_cast<off_t>(sizeof(length)) + length) {
    if (length > packed.size() ||
        pread(file.get(), packed.data(), length, at + static_cast<off_t>(sizeof(length))) != length ||
        ZSTD_decompress(change.cells.data(), BytesOf(change), packed.data(), length) != BytesOf(change)) {
      return absl::DataLossError("a part of the recording is damaged");
    }
    Xor(change, picture);
    KILN_RETURN_IF_ERROR(sink(picture));
  }
  return absl::OkStatus();
}

}  // namespace kiln
