#include "jobs/kit/recording/part_file.h"

#include <unistd.h>
#include <zstd.h>

#include <bit>

#include "base/tree_path.h"
#include "jobs/kit/handover.h"

namespace kiln {
namespace {

size_t BytesOf(const Image& picture) { return picture.cells.size() * sizeof(Rgba); }

void Xor(const Image& other, Image& picture) {
  for (size_t i = 0; i < picture.cells.size(); ++i) {
    picture.cells[i] = std::bit_cast<Rgba>(std::bit_cast<uint32_t>(picture.cells[i]) ^
                                           std::bit_cast<uint32_t>(other.cells[i]));
  }
}

class PartEncoder : public Encoder {
 public:
  PartEncoder(const RecordingSettings& settings, OutputTree& outputs, PendingFile file)
      : settings_(settings),
        outputs_(outputs),
        file_(std::move(file)),
        last_(settings.width, settings.height, Rgba{}) {}

  absl::Status Add(const Frame& frame) override {
    Image picture = Develop(frame);
    Xor(picture, last_);
    std::string packed(ZSTD_compressBound(BytesOf(last_)), '\0');
    const size_t size = ZSTD_compress(packed.data(), packed.size(), last_.cells.data(), BytesOf(last_), 1);
    if (ZSTD_isError(size) != 0) return absl::InternalError(ZSTD_getErrorName(size));
    last_ = std::move(picture);
    const auto length = static_cast<uint32_t>(size);
    KILN_RETURN_IF_ERROR(file_.Append({reinterpret_cast<const char*>(&length), sizeof(length)}));
    return file_.Append({packed.data(), size});
  }

  absl::Status Finish() override {
    KILN_RETURN_IF_ERROR(outputs_.Write(JoinPath(kHandoverFolder, kPartFolderFile), settings_.folder));
    return outputs_.Adopt(JoinPath(kHandoverFolder, kPartFramesFile), std::move(file_));
  }

 private:
  const RecordingSettings& settings_;
  OutputTree& outputs_;
  PendingFile file_;
  Image last_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Encoder>> NewPartEncoder(const RecordingSettings& settings,
                                                        OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(PendingFile file, outputs.Begin());
  return std::make_unique<PartEncoder>(settings, outputs, std::move(file));
}

absl::Status ReadPart(const Descriptor& file, const RecordingSettings& settings,
                      const std::function<absl::Status(Image)>& sink) {
  Image picture(settings.width, settings.height, Rgba{});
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
