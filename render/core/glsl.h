// Lets the CPU run a shading model from the same source as the shaders. Include the .glsl file in this
// namespace, in one source file. Its literals need the suffix f, and it may not swizzle or construct structs.
#pragma once

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace kiln::glsl {

using glm::abs, glm::clamp, glm::inversesqrt, glm::length, glm::max, glm::mix, glm::sqrt, glm::vec3;

}  // namespace kiln::glsl
