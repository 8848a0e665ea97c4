#pragma once

#include "render/painted/proxy.h"

namespace kiln::painted {

// Draws the picture that an artist paints over: the proxy as the camera faces it, shaded from the upper left
// and outlined, on magenta. Its frame is 1,024 pixels on the longer side, within a margin of 32.
Image GuideOf(const Proxy& proxy, double pitch);

}  // namespace kiln::painted
