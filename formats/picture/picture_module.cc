// kiln-pictures.so: the formats that go through OpenImageIO, and colour profiles.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <OpenImageIO/tiffutils.h>
#include <lcms2.h>

#include <algorithm>
#include <vector>

#include "formats/picture/picture_codec.h"

namespace kiln {
namespace {

OIIO::TypeDesc TypeOf(Sample sample) {
  if (sample == Sample::kFloat) return OIIO::TypeDesc::FLOAT;
  return sample == Sample::k8 ? OIIO::TypeDesc::UINT8 : OIIO::TypeDesc::UINT16;
}

std::string Fault(const std::string& reason) {
  return reason.empty() ? "OpenImageIO gives no reason" : reason;
}

// OpenImageIO's own reader follows a damaged file's offsets out of the buffer.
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

// A file in memory, as OpenImageIO reads it.
class MemoryInput {
 public:
  MemoryInput(const char* format, std::string_view bytes)
      : format_(format), source_(const_cast<char*>(bytes.data()), bytes.size()) {}

  std::string Open() {
    input_ = OIIO::ImageInput::create(format_);
    if (!input_) return Fault(OIIO::geterror());
    input_->threads(1);
    OIIO::ImageSpec config;
    config.attribute("oiio:UnassociatedAlpha", 1);
    OIIO::ImageSpec spec;
    return FaultUnless(input_->set_ioproxy(&source_) && input_->open("memory." + format_, spec, config));
  }

  std::string FaultUnless(bool succeeded) const { return succeeded ? "" : Fault(input_->geterror()); }
  OIIO::ImageInput* operator->() const { return input_.get(); }

 private:
  std::string format_;
  BoundedReader source_;
  std::unique_ptr<OIIO::ImageInput> input_;
};

// OpenImageIO 2.4 crashes on a JPEG's damaged ICC profile, and its pixels do not depend on one.
std::string WithProfileHidden(std::string_view jpeg) {
  std::string copy(jpeg);
  for (size_t at = 0; (at = copy.find("ICC_PROFILE", at + 1)) != std::string::npos;) {
    if (at >= 4 && copy.compare(at - 4, 2, "\xFF\xE2") == 0) copy[at] = '_';
  }
  return copy;
}

class Decoder : public PictureDecoder {
 public:
  Decoder(const char* format, std::string_view bytes)
      : jpeg_(std::string_view(format) == "jpeg" ? WithProfileHidden(bytes) : ""),
        input_(format, jpeg_.empty() ? bytes : jpeg_) {}

  std::string Open(PictureShape& shape) override {
    if (std::string fault = input_.Open(); !fault.empty()) return fault;
    const OIIO::ImageSpec& spec = input_->spec();
    shape = {spec.width, spec.height, spec.nchannels, spec.get_int_attribute("Orientation", 1)};
    return spec.deep || spec.depth != 1 || spec.nchannels < 1 ? "it is not a flat picture" : "";
  }

  std::string Read(int channels, Sample sample, void* texels, size_t texel_bytes) override {
    return input_.FaultUnless(input_->read_image(0, 0, 0, channels, TypeOf(sample), texels,
                                                 static_cast<OIIO::stride_t>(texel_bytes)));
  }

 private:
  std::string jpeg_;
  MemoryInput input_;
};

std::unique_ptr<PictureDecoder> NewDecoder(const char* format, std::string_view bytes) {
  return std::make_unique<Decoder>(format, bytes);
}

ExrImage ExrImageOf(const OIIO::ImageSpec& spec, int part, int level) {
  ExrImage image{.part = part,
                 .level = level,
                 .part_name = spec.get_string_attribute("oiio:subimagename", std::to_string(part)),
                 .data = {spec.x, spec.y, spec.width, spec.height},
                 .display = {spec.full_x, spec.full_y, spec.full_width, spec.full_height},
                 .is_deep = spec.deep,
                 .pixel_aspect = spec.get_float_attribute("PixelAspectRatio", 1)};
  for (int i = 0; i < spec.nchannels; ++i)
    image.channels.push_back({spec.channelnames[i], spec.channelformat(i) == OIIO::TypeDesc::UINT32});
  if (std::array<float, 8> xy{}; spec.getattribute("chromaticities", {OIIO::TypeDesc::FLOAT, 8}, xy.data()))
    image.chromaticities = xy;
  return image;
}

class PartDecoder : public ExrDecoder {
 public:
  explicit PartDecoder(std::string_view bytes) : input_("exr", bytes) {}

  std::string Open() override { return input_.Open(); }

  std::optional<ExrImage> NextImage() override {
    if (!input_->seek_subimage(part_, ++level_)) {
      level_ = 0;
      if (input_->has_error() || !input_->seek_subimage(++part_, level_)) return std::nullopt;
    }
    return ExrImageOf(input_->spec(), part_, level_);
  }

  std::string fault() override { return input_->geterror(); }

  std::string Read(const ExrImage& image, int first, int count, void* texels, size_t texel_bytes) override {
    const OIIO::TypeDesc type =
        image.channels[first].is_whole ? OIIO::TypeDesc::UINT32 : OIIO::TypeDesc::FLOAT;
    return input_.FaultUnless(input_->read_image(image.part, image.level, first, first + count, type, texels,
                                                 static_cast<OIIO::stride_t>(texel_bytes)));
  }

 private:
  MemoryInput input_;
  int part_ = 0;
  int level_ = -1;
};

std::unique_ptr<ExrDecoder> NewExrDecoder(std::string_view bytes) {
  return std::make_unique<PartDecoder>(bytes);
}

int ReadExifOrientation(std::string_view exif) {
  constexpr size_t kHeaderBytes = 8;
  OIIO::ImageSpec spec;
  if (exif.size() > kHeaderBytes) OIIO::decode_exif(OIIO::string_view(exif.data(), exif.size()), spec);
  return spec.get_int_attribute("Orientation", 1);
}

// Passes red, green, blue and grey ramps through the profile. Makers' sRGB profiles differ by a level or two.
bool ShowsAsSrgb(std::string_view bytes) {
  using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
  const Profile profile(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  // Viewers ignore a damaged one.
  if (!profile) return true;
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const bool is_gray = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      cmsCreateTransform(profile.get(), is_gray ? TYPE_GRAY_8 : TYPE_RGB_8, srgb.get(), TYPE_RGB_8,
                         INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE),
      cmsDeleteTransform);
  if (!transform) return false;
  for (int level = 15; level <= 255; level += 30) {
    for (int strong = is_gray ? 3 : 0; strong <= 3; ++strong) {
      // The other channels stay above 0, where clipping would hide a wider gamut.
      std::array<uint8_t, 3> stored{};
      for (int i = 0; i < 3; ++i) stored[i] = strong == i || strong == 3 ? level : level / 3;
      std::array<uint8_t, 3> shown{};
      cmsDoTransform(transform.get(), stored.data(), shown.data(), 1);
      if (!std::ranges::equal(stored, shown, [](int a, int b) { return std::abs(a - b) <= 2; })) return false;
    }
  }
  return true;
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

const PictureModule kKilnPictureModule2 = {NewDecoder,    WriteJpeg,           WriteExr,
                                           NewExrDecoder, ReadExifOrientation, ShowsAsSrgb};

}  // namespace kiln
