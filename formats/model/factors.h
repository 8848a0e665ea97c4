// Turns the numbers that exporters write, which may be anything, into factors of a material.
#pragma once

#include "render/geometry/material.h"

namespace kiln {

// Clamps to 0..1. NaN becomes 0.
float ClampToUnit(double value);
glm::vec3 ClampToUnit(const glm::dvec3& values);
glm::vec3 LinearOfSrgb(const glm::dvec3& color);

// Clamps the strength of a normal map within what modelling programs offer.
float ToNormalScale(double strength);

// `light` is linear, of any brightness. What exceeds 1 becomes the emission's strength, multiplied by `gain`.
void SetEmission(const glm::dvec3& light, Material& material, double gain = 1);

// Converts a Phong exponent to roughness as Blender's exporters mean it. `glossiest` is a mirror's exponent.
float RoughnessOfExponent(double exponent, double glossiest);

}  // namespace kiln
