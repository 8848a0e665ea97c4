#include "formats/gltf/writer.h"

#include <algorithm>
#include <array>

namespace kiln::town {
namespace {

using Json = JsonValue;

constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;

template <typename Value>
std::string_view BytesOf(std::span<const Value> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string Word(size_t value) { return std::string(BytesOf<uint32_t>({{static_cast<uint32_t>(value)}})); }

void Pad(std::string& bytes, char filler) { bytes.append((4 - bytes.size() % 4) % 4, filler); }

}  // namespace

int GlbWriter::Add(const std::string& list, const JsonValue& entry) {
  lists_[list].entries.Append(entry);
  return lists_[list].count++;
}

int GlbWriter::AddView(std::string_view bytes, Target target) {
  Json view = Json::Object({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
  if (target != kNoTarget) view.Set("target", static_cast<int>(target));
  buffer_ += bytes;
  Pad(buffer_, '\0');
  return Add("bufferViews", view);
}

int GlbWriter::AddFloats(std::span<const float> values, int components, Target target) {
  constexpr std::array kTypes = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  Json least = Json::Array();
  Json most = Json::Array();
  for (int component = 0; component < components; ++component) {
    float low = values[component];
    float high = low;
    for (size_t i = component; i < values.size(); i += components) {
      low = std::min(low, values[i]);
      high = std::max(high, values[i]);
    }
    least.Append(low);
    most.Append(high);
  }
  return Add("accessors", Json::Object({{"bufferView", AddView(BytesOf(values), target)},
                                        {"componentType", kFloat},
                                        {"count", values.size() / components},
                                        {"type", kTypes[components - 1]},
                                        {"min", std::move(least)},
                                        {"max", std::move(most)}}));
}

int GlbWriter::AddIndices(std::span<const uint32_t> indices) {
  return Add("accessors", Json::Object({{"bufferView", AddView(BytesOf(indices), kIndices)},
                                        {"componentType", kUnsignedInt},
                                        {"count", indices.size()},
                                        {"type", "SCALAR"}}));
}

std::string GlbWriter::Finish(JsonValue root) {
  constexpr size_t kHeaderBytes = 28;
  Add("buffers", Json::Object({{"byteLength", buffer_.size()}}));
  for (const auto& [name, list] : lists_) root.Set(name, list.entries);
  std::string text = root.Text();
  Pad(text, ' ');
  return "glTF" + Word(2) + Word(kHeaderBytes + text.size() + buffer_.size()) + Word(text.size()) + "JSON" +
         text + Word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
}

}  // namespace kiln::town
