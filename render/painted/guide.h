#pragma once

#include "render/painted/proxy.h"

namespace kiln::painted {

// The proxy along the camera's axes, shaded from the upper left and outlined, on magenta. Its frame is 1,024
// pixels on its longer side, within a margin of 32.
Image GuideOf(const Proxy& proxy, double pitch);

}  // namespace kiln::painted
