// The registry of shapes. Each is a file of shapes/, which defines `ShapeKind shapes::NAME()`.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "render/effects/effect.h"

namespace kiln {

class ShapeBuilder;
struct LiveLayer;

struct Parameter {
  // A range is a number, or a least and a greatest one. A file is the layer's `picture` or `model`.
  enum Type { kNumber, kCount, kSwitch, kRange, kFile };

  static Parameter Length(const char* name, float default_value, const char* help) {
    return {name, default_value, 0, 50, help};
  }
  static Parameter Share(const char* name, float default_value, const char* help) {
    return {name, default_value, 0, 1, help};
  }
  static Parameter Degrees(const char* name, float default_value, const char* help) {
    return {name, default_value, -360, 360, help};
  }
  static Parameter Count(const char* name, float default_value, float min, float max, const char* help) {
    return {name, default_value, min, max, help, kCount};
  }
  static Parameter Switch(const char* name, const char* help) { return {name, 0, 0, 1, help, kSwitch}; }
  static Parameter File(const char* name, const char* help) { return {name, 0, 0, 0, help, kFile}; }

  std::string_view name;
  float default_value;
  float min;
  float max;
  const char* help;
  Type type = kNumber;
};

struct ShapeKind {
  // Returns the index of a parameter, which the shape must have.
  size_t IndexOf(std::string_view parameter) const;
  // Returns a layer of this shape with every default.
  Layer NewLayer() const;

  // The registry sets this to the name of the shape's file.
  std::string_view name;
  const char* summary;
  std::vector<Parameter> parameters;
  void (*draw)(const LiveLayer& layer, ShapeBuilder& shape);

  // The defaults for a layer of this shape.
  Anchor at = Anchor::kOrigin;
  float height = 0;
  double life = 1;
  double reshape = 0;
  bool solid = false;
  float emission = 1.3F;
  Envelope scale;
  Envelope flat_scale;
  Envelope alpha{{{0, 1}, {0.7, 1}, {1, 0}}};
  Envelope progress{{{0, 0.2}, {0.12, 0.8}, {0.25, 1}}};

  // A stroke has a start and an end, so a loop repeats it and never holds it steady.
  bool is_stroke = false;
  // If set, it names the parameter that says for how many seconds the drawing outlives the layer.
  const char* lingers = nullptr;
  // If set, it names a file that the layer must give.
  const char* needs = nullptr;
  bool has_children = false;
};

// Returns the least and the greatest value of a parameter, which are equal unless it was given as a range.
glm::vec2 RangeOf(const Layer& layer, std::string_view parameter);

// Returns every shape, sorted by name.
std::span<const ShapeKind> AllShapes();
const ShapeKind* FindShape(std::string_view name);

}  // namespace kiln
