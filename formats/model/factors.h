// Turns the numbers that exporters write, which may be anything, into factors of a material.
#pragma once

#include "render/geometry/material.h"

namespace kiln {

// Clamps to 0..1. NaN becomes 0.
float ToShare(double value);
glm::vec3 ToShares(const glm::dvec3& values);
glm::vec3 LinearOfSrgb(const glm::dvec3& color);

// Keeps the strength of a normal map within what modelling programs offer.
float ToNormalScale(double strength);

// Sets the colour and strength of a material's emission from linear light of any brightness.
void SetEmission(const glm::dvec3& light, Material& material);

// The roughness that Blender's exporters mean by a Phong exponent, where `glossiest` is that of a mirror.
float RoughnessOfExponent(double exponent, double glossiest);

}  // namespace kiln
