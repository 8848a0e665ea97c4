#include "formats/effects/curves.h"

#include <fmt/core.h>

#include "formats/document/json_values.h"

namespace kiln {
namespace {

constexpr size_t kMostKeys = 256;

}  // namespace

std::optional<Envelope> ReadEnvelope(const JsonNode& node, double min, double max) {
  node.Trace({"curve", min, max});
  if (!node) return std::nullopt;
  if (node.IsNumber()) return Envelope::Constant(ReadFloat(node, 1, min, max));
  if (!node.IsArray() || node.Count() == 0 || node.Count() > kMostKeys || !node.At(0).IsArray()) {
    node.Error("bad-value",
               fmt::format("a curve is a number, or up to {} keys such as [[0, 1], [1, 0]]", kMostKeys));
    return std::nullopt;
  }
  Envelope envelope{.keys = std::vector<glm::vec2>()};
  for (const JsonNode& key : node.Elements()) {
    if (!ExpectLength(key, 2, 3, R"(a curve's key is [t, value], or [t, value, "ease"])")) continue;
    const float before = envelope.keys.empty() ? 0 : envelope.keys.back().x;
    const float t = ReadFloat(key.At(0).Required(), before, 0, 1);
    if (t < before)
      key.Error("curve-order",
                fmt::format("t goes back from {} to {}; put the curve's keys in order", before, t));
    envelope.keys.emplace_back(t, ReadFloat(key.At(1).Required(), 1, min, max));
    ReadInto(key.At(2), envelope.eases.emplace_back(Ease::kLinear), kEaseNames);
  }
  return envelope.keys.empty() ? std::nullopt : std::optional(envelope);
}

std::optional<VectorEnvelope> ReadVectorEnvelope(const JsonNode& node, double most, const char* form) {
  node.Trace({"three-curves", -most, most});
  if (!node || !ExpectLength(node, 3, 3, fmt::format("it is {}, and each is a number or a curve", form)))
    return std::nullopt;
  VectorEnvelope vector;
  for (size_t i = 0; i < vector.axes.size(); ++i)
    vector.axes[i] = ReadEnvelope(node.At(i).Required(), -most, most).value_or(Envelope::Constant(0));
  return vector;
}

}  // namespace kiln
