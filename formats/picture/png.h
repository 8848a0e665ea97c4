// Reads and writes PNG without OpenImageIO. Nearly every job needs PNG, and must not wait for that to load.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/picture/picture.h"
#include "formats/picture/picture_codec.h"

namespace kiln {

// The decoder reads 8 or 16 bits a sample, in one channel of grey, in four, or in as many as the picture has.
std::unique_ptr<PictureDecoder> NewPngDecoder(std::string_view bytes);

// Encodes texels of 8 or 16 bits a sample.
std::string WritePng(const Texels& texels, const PngOptions& options);

// Returns text such as "libpng 1.6.39, libdeflate 1.14".
std::string PngLibraryVersions();

}  // namespace kiln
