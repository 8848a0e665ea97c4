#include "formats/picture/exr_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "formats/limits.h"
#include "formats/module_loader.h"
#include "formats/picture/damage.h"

namespace kiln {
namespace {

// Viewers show the first part whatever its name, so only later ones are known by theirs.
std::string LayerNameIn(const ExrImage& image, std::string name) {
  const auto qualify = [&](const std::string& whole) { name = name.empty() ? whole : name + " of " + whole; };
  if (image.level > 0) qualify(fmt::format("mipmap level {}", image.level));
  if (image.part > 0) qualify("part " + image.part_name);
  return name;
}

bool HasChannel(const ExrImage& image, const std::string& name) {
  return std::ranges::count(image.channels, name, &ExrImage::Channel::name) > 0;
}

// Y is a luminance, unless it is beside colour or is part of a vector.
bool IsLuminance(const ExrImage& image, const std::string& prefix) {
  return std::ranges::none_of(std::string_view("RGBX"),
                              [&](char own) { return HasChannel(image, prefix + own); });
}

Grid<glm::vec4> InDisplayWindow(Grid<glm::vec4> data, const ExrImage& image, const glm::vec4& blank) {
  if (image.data == image.display) return data;
  Grid<glm::vec4> shown(static_cast<int>(image.display.width), static_cast<int>(image.display.height), blank);
  const int64_t left = image.data.x - image.display.x;
  const int64_t top = image.data.y - image.display.y;
  for (int64_t y = std::max<int64_t>(top, 0); y < std::min<int64_t>(top + data.height, shown.height); ++y) {
    for (int64_t x = std::max<int64_t>(left, 0); x < std::min<int64_t>(left + data.width, shown.width); ++x)
      shown.cells[y * shown.width + x] = data.cells[(y - top) * data.width + x - left];
  }
  return shown;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ExrReader>> ExrReader::Open(std::string bytes) {
  KILN_ASSIGN_OR_RETURN(const PictureModule* module, LoadFromModule<PictureModule>());
  auto reader = std::make_unique<ExrReader>();
  reader->bytes_ = std::move(bytes);
  reader->decoder_ = module->new_exr_decoder(reader->bytes_);
  if (const std::string fault = reader->decoder_->Open(); !fault.empty()) return DamagedPicture(fault);
  size_t channels = 0;
  while (std::optional<ExrImage> image = reader->decoder_->NextImage()) {
    if (image->is_deep) return absl::InvalidArgumentError("holds deep samples; flatten it");
    for (const ExrImage::Window& window : {image->data, image->display})
      KILN_RETURN_IF_ERROR(CheckPictureSize(window.width, window.height, "has a window of"));
    channels += image->channels.size();
    if (channels > limits::kExrChannels) {
      return absl::OutOfRangeError(
          fmt::format("has over {} channels in its parts and mipmaps; split it", limits::kExrChannels));
    }
    reader->images_.push_back(*std::move(image));
    reader->AddLayersOf(reader->images_.size() - 1);
  }
  if (const std::string fault = reader->decoder_->fault(); !fault.empty()) return DamagedPicture(fault);
  if (reader->layers_.empty()) return DamagedPicture("it has no channel");
  return reader;
}

void ExrReader::AddLayersOf(size_t image_index) {
  const ExrImage& image = images_[image_index];
  // Each prefix's place in `layers_`.
  std::map<std::string, size_t> colors;
  for (int channel = 0; channel < std::ssize(image.channels); ++channel) {
    const std::string& name = image.channels[channel].name;
    const std::string prefix = name.substr(0, name.rfind('.') + 1);
    const std::string own = name.substr(prefix.size());
    const bool is_luminance = own == "Y" && IsLuminance(image, prefix);
    const size_t slot = is_luminance ? 0 : std::string_view("RGBA").find(own);
    if (own.size() != 1 || slot == std::string_view::npos || image.channels[channel].is_whole) {
      layers_.push_back({LayerNameIn(image, "channel " + name), image_index, {channel, -1, -1, -1}, true});
      continue;
    }
    if (colors.emplace(prefix, layers_.size()).second) {
      const std::string title = prefix.empty() ? "" : "layer " + prefix.substr(0, prefix.size() - 1);
      layers_.push_back({LayerNameIn(image, title), image_index});
    }
    Layer& layer = layers_[colors[prefix]];
    layer.channels[slot] = channel;
    layer.is_gray |= is_luminance;
  }
}

std::vector<std::string> ExrReader::LayerNames() const {
  std::vector<std::string> names(layers_.size());
  std::ranges::transform(layers_, names.begin(), &Layer::name);
  return names;
}

// Every read unpacks the whole image, so neighbouring channels are read together.
absl::StatusOr<Grid<glm::vec4>> ExrReader::ReadDataWindow(const Layer& layer) const {
  const ExrImage& image = images_[layer.image];
  Grid<glm::vec4> data(static_cast<int>(image.data.width), static_cast<int>(image.data.height), {0, 0, 0, 1});
  for (int slot = 0, count = 1; slot < 4; slot += count) {
    const int first = layer.channels[slot];
    count = 1;
    if (first < 0) continue;
    while (slot + count < 4 && layer.channels[slot + count] == first + count) ++count;
    const std::string fault = decoder_->Read(image, first, count, &data.cells[0][slot], sizeof(glm::vec4));
    if (!fault.empty()) return DamagedPicture(fault);
  }
  return data;
}

absl::StatusOr<Grid<glm::vec4>> ExrReader::Read(size_t layer_index) const {
  const Layer& layer = layers_[layer_index];
  const ExrImage& image = images_[layer.image];
  KILN_ASSIGN_OR_RETURN(Grid<glm::vec4> data, ReadDataWindow(layer));
  if (layer.is_gray) {
    const bool is_whole = image.channels[layer.channels[0]].is_whole;
    for (glm::vec4& texel : data.cells) {
      const auto bits = std::bit_cast<uint32_t>(texel.r);
      texel = is_whole ? glm::vec4(bits & 0xFFFF, bits >> 16, 0, 1)
                       : glm::vec4(texel.r, texel.r, texel.r, texel.a);
    }
  }
  return InDisplayWindow(std::move(data), image, {0, 0, 0, layer.channels[3] < 0 ? 1 : 0});
}

Presentation ExrReader::presentation() const {
  const ExrImage& first = images_[0];
  return {.pixel_aspect = first.pixel_aspect,
          .color_space = first.chromaticities ? DescribePrimaries(*first.chromaticities) : ""};
}

}  // namespace kiln
