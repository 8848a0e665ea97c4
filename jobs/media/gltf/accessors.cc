#include "jobs/media/gltf/accessors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace kiln::gltf {
namespace {

template <typename Stored>
double Load(const char* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof(value));
  return static_cast<double>(value);
}

struct ComponentType {
  int code;
  int64_t size;
  bool is_index;
  // The stored value that means 1 when normalised.
  float unit;
  double (*load)(const char*);
};

constexpr std::array<ComponentType, 6> kComponentTypes = {{
    {5120, 1, false, 127, Load<int8_t>},
    {5121, 1, true, 255, Load<uint8_t>},
    {5122, 2, false, 32767, Load<int16_t>},
    {5123, 2, true, 65535, Load<uint16_t>},
    {5125, 4, true, 4294967295.0F, Load<uint32_t>},
    {5126, 4, false, 1, Load<float>},
}};

struct Format {
  const ComponentType* type;
  int components;
  int64_t count;
};

const ComponentType* ReadComponentType(const JsonNode& node, bool for_indices) {
  const std::optional<int64_t> code = ReadSize(node.Required());
  if (!code) return nullptr;
  for (const ComponentType& type : kComponentTypes) {
    if (type.code == *code && (type.is_index || !for_indices)) return &type;
  }
  node.Error("bad-accessor", fmt::format("{} is not a component type{}; export the model again", *code,
                                         for_indices ? " that indices may have" : ""));
  return nullptr;
}

// MAT2 and MAT3 are left out: nothing that Kiln draws uses them.
std::optional<int> ReadComponents(const JsonNode& node, bool for_indices) {
  const std::map<std::string_view, int> types = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const auto type = types.find(node.Required().Text());
  if (type != types.end() && (type->second == 1 || !for_indices)) return type->second;
  if (node) {
    node.Error("bad-accessor", fmt::format("\"{}\" is not a type that can be used here", node.Text()));
  }
  return std::nullopt;
}

std::optional<Format> ReadFormat(const JsonNode& accessor, bool for_indices) {
  accessor.ExpectKeys({"bufferView", "byteOffset", "componentType", "normalized", "count", "type", "max",
                       "min", "sparse", "name", "extensions", "extras"});
  const ComponentType* type = ReadComponentType(accessor["componentType"], for_indices);
  const std::optional<int> components = ReadComponents(accessor["type"], for_indices);
  const std::optional<int64_t> count = ReadSize(accessor["count"].Required());
  if (type == nullptr || !components || !count) return std::nullopt;
  return Format{type, *components, *count};
}

// `source` has a bufferView and a byteOffset. With no view, the elements are zeros.
template <typename T>
std::optional<std::vector<T>> ReadDense(Buffers& buffers, const JsonNode& source, const Format& format) {
  Buffers::View view;
  const int64_t element = format.type->size * format.components;
  const int64_t offset = ReadSize(source["byteOffset"]).value_or(0);
  const bool has_view = source["bufferView"] && format.count > 0;
  if (has_view) {
    const std::optional<Buffers::View> found = buffers.GetView(source["bufferView"]);
    if (!found) return std::nullopt;
    view = {found->bytes, found->stride > 0 ? found->stride : element};
    if (view.stride < element ||
        offset + (format.count - 1) * view.stride + element > std::ssize(view.bytes)) {
      source.Error(
          "out-of-bounds",
          fmt::format("{} elements of {} bytes, {} apart from byte {}, do not fit a view of {} bytes; "
                      "export the model again",
                      format.count, element, view.stride, offset, view.bytes.size()));
      return std::nullopt;
    }
  }
  if (!buffers.Reserve(format.count * format.components * int64_t{sizeof(T)}, source)) return std::nullopt;
  std::vector<T> numbers(format.count * format.components);
  for (int64_t i = 0; has_view && i < format.count; ++i) {
    const char* bytes = view.bytes.data() + offset + i * view.stride;
    for (int k = 0; k < format.components; ++k) {
      numbers[i * format.components + k] = static_cast<T>(format.type->load(bytes + k * format.type->size));
    }
  }
  return numbers;
}

template <typename T>
bool ApplySparse(Buffers& buffers, const JsonNode& sparse, const Format& format, std::vector<T>& numbers) {
  const std::optional<int64_t> count = sparse["count"].Required().Integer(0, format.count);
  const ComponentType* index_type = ReadComponentType(sparse["indices"]["componentType"], true);
  if (!sparse["indices"]["bufferView"].Required() || !sparse["values"]["bufferView"].Required()) return false;
  if (!count || index_type == nullptr) return false;
  const auto indices = ReadDense<uint32_t>(buffers, sparse["indices"], {index_type, 1, *count});
  const auto values = ReadDense<T>(buffers, sparse["values"], {format.type, format.components, *count});
  if (!indices || !values) return false;
  for (int64_t i = 0; i < *count; ++i) {
    const int64_t index = (*indices)[i];
    if (index >= format.count) {
      sparse["indices"].Error(
          "out-of-bounds",
          fmt::format("it replaces element {} of {}; export the model again", index, format.count));
      return false;
    }
    std::copy_n(&(*values)[i * format.components], format.components, &numbers[index * format.components]);
  }
  return true;
}

template <typename T>
std::optional<std::vector<T>> ReadNumbers(Buffers& buffers, const JsonNode& accessor, const Format& format) {
  std::optional<std::vector<T>> numbers = ReadDense<T>(buffers, accessor, format);
  if (numbers && accessor["sparse"] && !ApplySparse(buffers, accessor["sparse"], format, *numbers)) {
    return std::nullopt;
  }
  return numbers;
}

}  // namespace

std::shared_ptr<const Values> Accessors::Read(const JsonNode& reference) {
  const std::optional<int> index = reference.Required().IndexInto(root_["accessors"]);
  if (!index) return nullptr;
  const auto [entry, is_new] = decoded_.try_emplace(*index);
  if (!is_new) return entry->second;
  const JsonNode accessor = root_["accessors"].At(*index);
  const std::optional<Format> format = ReadFormat(accessor, false);
  auto numbers = format ? ReadNumbers<float>(buffers_, accessor, *format) : std::nullopt;
  if (!numbers) return nullptr;
  Values values{format->components, *std::move(numbers)};
  Normalize(reference, values);
  return entry->second = std::make_shared<const Values>(std::move(values));
}

std::optional<std::vector<uint32_t>> Accessors::ReadIndices(const JsonNode& reference) {
  const std::optional<int> index = reference.IndexInto(root_["accessors"]);
  if (!index) return std::nullopt;
  const JsonNode accessor = root_["accessors"].At(*index);
  const std::optional<Format> format = ReadFormat(accessor, true);
  return format ? ReadNumbers<uint32_t>(buffers_, accessor, *format) : std::nullopt;
}

void Accessors::Normalize(const JsonNode& reference, Values& values) const {
  const std::optional<int> index = reference.IndexInto(root_["accessors"]);
  if (!index) return;
  const JsonNode accessor = root_["accessors"].At(*index);
  const ComponentType* type = ReadComponentType(accessor["componentType"], false);
  if (type == nullptr || type->unit == 1 || !accessor["normalized"].Bool(false)) return;
  for (float& number : values.numbers) number = std::max(number / type->unit, -1.0F);
}

bool CheckShape(const Values* values, const JsonNode& reference, int fewest, int most,
                std::optional<size_t> count) {
  if (values == nullptr) return false;
  if (values->components < fewest || values->components > most) {
    reference.Error("bad-accessor",
                    fmt::format("its accessor has {} components, where {} are needed; export the model again",
                                values->components, fewest));
    return false;
  }
  if (count && values->count() != *count) {
    reference.Error("bad-accessor",
                    fmt::format("its accessor has {} elements, where {} are needed; export the model again",
                                values->count(), *count));
    return false;
  }
  return true;
}

}  // namespace kiln::gltf
