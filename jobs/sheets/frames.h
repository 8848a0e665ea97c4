// What the sources that read pictures share.
#pragma once

#include "formats/picture/animation.h"
#include "jobs/sheets/source.h"

namespace kiln::sheets {

// Decodes a GIF, or an animated PNG or WebP. For anything else, it reports an error and returns no frames.
std::vector<TimedPicture> DecodeFrames(std::string_view bytes, const std::string& file, Problems& problems);

// Decodes a picture of one frame. For anything else, it reports an error and returns nothing.
std::optional<Image> DecodeFramePicture(const std::optional<std::string>& bytes, const std::string& file,
                                        Problems& problems);

// Reports an error and returns false if a row of such frames would pass a sheet's limits.
bool FitsSheet(const std::string& name, int64_t frames, glm::ivec2 size, const Place& place,
               Problems& problems);

// Gives a flipbook its one row and its rate, from frames that each last their own time.
void SetTimedFrames(const std::string& name, const std::vector<Image>& frames,
                    std::span<const double> seconds, Flipbook& flipbook, Problems& problems);

}  // namespace kiln::sheets
