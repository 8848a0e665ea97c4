// Lets the CPU run a shading model from the same source as the shaders. Include the .glsl file in this
// namespace, in one source file. Such a file gives every literal the suffix f, and uses no swizzle or struct
// constructor.
#pragma once

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace kiln::glsl {

using glm::clamp, glm::inversesqrt, glm::max, glm::mix, glm::sqrt, glm::vec3;

}  // namespace kiln::glsl
