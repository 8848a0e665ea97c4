#include "formats/gltf/accessors.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/gltf/check/schema.h"

namespace kiln::gltf {
namespace {

struct Format {
  ElementLayout layout;
  int64_t count;
};

const ComponentType* ReadComponentType(const JsonNode& node, bool for_indices) {
  const std::optional<int64_t> code = ReadSize(node.Required());
  if (!code) return nullptr;
  const ComponentType* type = FindComponentType(*code);
  if (type != nullptr && (type->is_index || !for_indices)) return type;
  node.Error("bad-accessor", fmt::format("{} is not a component type{}; export the model again", *code,
                                         for_indices ? " that indices may have" : ""));
  return nullptr;
}

std::optional<Format> ReadFormat(const JsonNode& accessor, bool for_indices) {
  check::WarnOfUnknownKeys(accessor, "accessor");
  const ComponentType* component = ReadComponentType(accessor["componentType"], for_indices);
  const JsonNode type = accessor["type"];
  const std::optional<int64_t> count = ReadSize(accessor["count"].Required());
  if (!type.Required() || component == nullptr) return std::nullopt;
  const std::optional<ElementLayout> layout = FindLayout(type.Text(), component->code);
  if (!layout || (for_indices && layout->components() > 1)) {
    type.Error("bad-accessor", fmt::format("\"{}\" is not a type that can be used here", type.Text()));
    return std::nullopt;
  }
  return count ? std::optional(Format{*layout, *count}) : std::nullopt;
}

// `source` has a bufferView and a byteOffset. With no view, the elements are zeros.
template <typename T>
std::optional<std::vector<T>> ReadDense(Buffers& buffers, const JsonNode& source, const Format& format) {
  Buffers::View view;
  const ElementLayout& layout = format.layout;
  const int components = layout.components();
  const int64_t element = layout.bytes();
  const int64_t offset = ReadSize(source["byteOffset"]).value_or(0);
  const bool has_view = source["bufferView"] && format.count > 0;
  if (has_view) {
    const std::optional<Buffers::View> found = buffers.GetView(source["bufferView"]);
    if (!found) return std::nullopt;
    view = {found->bytes, found->stride > 0 ? found->stride : element};
    if (view.stride < element ||
        offset + (format.count - 1) * view.stride + element - layout.padding() > std::ssize(view.bytes)) {
      source.Error(
          "out-of-bounds",
          fmt::format("{} elements of {} bytes, {} apart from byte {}, do not fit a view of {} bytes; "
                      "export the model again",
                      format.count, element, view.stride, offset, view.bytes.size()));
      return std::nullopt;
    }
  }
  if (!buffers.Reserve(format.count * components * int64_t{sizeof(T)}, source)) return std::nullopt;
  std::vector<T> numbers(format.count * components);
  for (int k = 0; has_view && k < components; ++k) {
    const char* first = view.bytes.data() + offset + layout.OffsetOf(k);
    for (int64_t i = 0; i < format.count; ++i) {
      numbers[i * components + k] = static_cast<T>(layout.type->load(first + i * view.stride));
    }
  }
  return numbers;
}

std::optional<std::vector<uint32_t>> ReadPlaces(Buffers& buffers, const JsonNode& sparse, int64_t most) {
  const std::optional<int64_t> count = sparse["count"].Required().Integer(0, most);
  const ComponentType* type = ReadComponentType(sparse["indices"]["componentType"], true);
  if (!sparse["indices"]["bufferView"].Required() || !count || type == nullptr) return std::nullopt;
  return ReadDense<uint32_t>(buffers, sparse["indices"], {{type}, *count});
}

template <typename T>
bool ApplySparse(Buffers& buffers, const JsonNode& sparse, const Format& format, std::vector<T>& numbers) {
  const auto indices = ReadPlaces(buffers, sparse, format.count);
  if (!sparse["values"]["bufferView"].Required() || !indices) return false;
  const auto values = ReadDense<T>(buffers, sparse["values"], {format.layout, std::ssize(*indices)});
  if (!values) return false;
  const int components = format.layout.components();
  for (size_t i = 0; i < indices->size(); ++i) {
    const int64_t index = (*indices)[i];
    if (index >= format.count) {
      sparse["indices"].Error(
          "out-of-bounds",
          fmt::format("it replaces element {} of {}; export the model again", index, format.count));
      return false;
    }
    std::copy_n(&(*values)[i * components], components, &numbers[index * components]);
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
  Values values{format->layout.components(), *std::move(numbers)};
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

std::optional<std::vector<double>> Accessors::ReadAsStored(const JsonNode& accessor) {
  const std::optional<Format> format = ReadFormat(accessor, false);
  return format ? ReadNumbers<double>(buffers_, accessor, *format) : std::nullopt;
}

std::optional<std::vector<uint32_t>> Accessors::ReadSparseIndices(const JsonNode& sparse) {
  return ReadPlaces(buffers_, sparse, INT32_MAX);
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
