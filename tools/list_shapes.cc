// Prints the registry of shapes as JSON, for tools/reference.py.
#include <cstdio>

#include "base/numbers.h"
#include "formats/document/json_writer.h"
#include "render/effects/shape.h"

namespace kiln {
namespace {

double Tidy(double value) { return Rounded(value, 3); }

JsonValue Describe(const Envelope& envelope) {
  if (envelope.keys.size() == 1) return Tidy(envelope.keys[0].y);
  JsonValue keys = JsonValue::Array();
  for (const glm::vec2 key : envelope.keys) keys.Append(JsonValue::Array({Tidy(key.x), Tidy(key.y)}));
  return keys;
}

// As a JSON Schema.
JsonValue Describe(const Parameter& parameter) {
  JsonValue schema = JsonValue::Object({{"description", parameter.help}});
  if (parameter.type == Parameter::kSwitch) {
    schema.Set("type", "boolean");
    schema.Set("default", false);
  } else {
    schema.Set("type", parameter.type == Parameter::kCount ? "integer" : "number");
    schema.Set("minimum", Tidy(parameter.min));
    schema.Set("maximum", Tidy(parameter.max));
    schema.Set("default", Tidy(parameter.usual));
  }
  return schema;
}

JsonValue Describe(const ShapeKind& kind) {
  JsonValue parameters = JsonValue::Object();
  for (const Parameter& parameter : kind.parameters)
    parameters.Set(std::string(parameter.name), Describe(parameter));
  JsonValue description = JsonValue::Object({{"summary", kind.summary}});
  description.Set("parameters", parameters);
  description.Set("layer", JsonValue::Object({{"at", kAnchorNames[static_cast<int>(kind.at)]},
                                              {"height", Tidy(kind.height)},
                                              {"life", Tidy(kind.life)},
                                              {"reshape", Tidy(kind.reshape)},
                                              {"solid", kind.solid},
                                              {"emission", Tidy(kind.emission)},
                                              {"scale", Describe(kind.scale)},
                                              {"flat_scale", Describe(kind.flat_scale)},
                                              {"alpha", Describe(kind.alpha)},
                                              {"progress", Describe(kind.progress)}}));
  return description;
}

}  // namespace
}  // namespace kiln

int main() {
  kiln::JsonValue shapes = kiln::JsonValue::Object();
  for (const kiln::ShapeKind& kind : kiln::AllShapes())
    shapes.Set(std::string(kind.name), kiln::Describe(kind));
  std::fputs(shapes.Text().c_str(), stdout);
}
