// kiln-pictures.so: the formats that go through OpenImageIO.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <vector>

#include "jobs/media/picture_codec.h"

namespace kiln {
namespace {

OIIO::TypeDesc TypeOf(Sample sample) {
  if (sample == Sample::kFloat) return OIIO::TypeDesc::FLOAT;
  return sample == Sample::k8 ? OIIO::TypeDesc::UINT8 : OIIO::TypeDesc::UINT16;
}

std::string Fault(const std::string& reason) {
  return reason.empty() ? "OpenImageIO gives no reason" : reason;
}

// OpenImageIO's own follows a damaged file's offsets out of the buffer.
class BoundedReader : public OIIO::Filesystem::IOMemReader {
 public:
  using IOMemReader::IOMemReader;

  size_t read(void* to, size_t bytes) override {
    const size_t taken = pread(to, bytes, m_pos);
    m_pos += static_cast<int64_t>(taken);
    return taken;
  }

  size_t pread(void* to, size_t bytes, int64_t offset) override {
    if (offset < 0 || static_cast<size_t>(offset) >= size()) return 0;
    return IOMemReader::pread(to, std::min(bytes, size() - offset), offset);
  }
};

class Decoder : public PictureDecoder {
 public:
  Decoder(const char* format, std::string_view bytes)
      : format_(format), source_(const_cast<char*>(bytes.data()), bytes.size()) {}

  std::string Open(PictureShape& shape) override {
    input_ = OIIO::ImageInput::create(format_);
    if (!input_) return Fault(OIIO::geterror());
    input_->threads(1);
    OIIO::ImageSpec config;
    config.attribute("oiio:UnassociatedAlpha", 1);
    OIIO::ImageSpec spec;
    if (!input_->set_ioproxy(&source_) || !input_->open("memory." + format_, spec, config))
      return Fault(input_->geterror());
    shape = {spec.width, spec.height, spec.nchannels, spec.get_int_attribute("Orientation", 1)};
    return spec.deep || spec.depth != 1 || spec.nchannels < 1 ? "it is not a flat picture" : "";
  }

  std::string Read(int channels, Sample sample, void* texels, size_t texel_bytes) override {
    const bool is_read = input_->read_image(0, 0, 0, channels, TypeOf(sample), texels,
                                            static_cast<OIIO::stride_t>(texel_bytes));
    return is_read ? "" : Fault(input_->geterror());
  }

 private:
  std::string format_;
  BoundedReader source_;
  std::unique_ptr<OIIO::ImageInput> input_;
};

std::unique_ptr<PictureDecoder> NewDecoder(const char* format, std::string_view bytes) {
  return std::make_unique<Decoder>(format, bytes);
}

std::string Write(const std::string& format, const OIIO::ImageSpec& spec, const Texels& texels,
                  std::string& file) {
  std::vector<unsigned char> bytes;
  OIIO::Filesystem::IOVecOutput sink(bytes);
  const auto output = OIIO::ImageOutput::create(format);
  if (!output) return Fault(OIIO::geterror());
  output->threads(1);
  if (!output->set_ioproxy(&sink) || !output->open("memory." + format, spec) ||
      !output->write_image(TypeOf(texels.sample), texels.first,
                           static_cast<OIIO::stride_t>(texels.texel_bytes)) ||
      !output->close()) {
    return Fault(output->geterror());
  }
  file.assign(bytes.begin(), bytes.end());
  return "";
}

std::string WriteJpeg(const Texels& texels, std::string& file) {
  OIIO::ImageSpec spec(texels.width, texels.height, texels.channels, OIIO::TypeDesc::UINT8);
  spec.attribute("Compression", "jpeg:80");
  return Write("jpeg", spec, texels, file);
}

std::string WriteExr(const Texels& texels, const std::string& software, std::string& file) {
  const bool is_single = texels.channels == 1;
  OIIO::ImageSpec spec(texels.width, texels.height, texels.channels,
                       is_single ? OIIO::TypeDesc::FLOAT : OIIO::TypeDesc::HALF);
  if (is_single) spec.channelnames = {"Y"};
  spec.attribute("compression", "zip:1");
  // Otherwise it is the time of writing.
  spec.attribute("DateTime", "1970:01:01 00:00:00");
  if (!software.empty()) spec.attribute("Software", software);
  return Write("exr", spec, texels, file);
}

}  // namespace

const PictureModule kKilnPictureModule1 = {NewDecoder, WriteJpeg, WriteExr};

}  // namespace kiln
