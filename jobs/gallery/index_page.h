#pragma once

#include <string>

#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {

// A page that plays the videos beside it, and finds them by key. It needs no server or network.
std::string IndexPage(const v1::GalleryTask::Index& index);

}  // namespace kiln::gallery
