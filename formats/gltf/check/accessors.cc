// Each accessor on its own: where it lies, and what it holds.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/gltf/check/model_check.h"

namespace kiln::check {
namespace {

// Checks that `bytes` from the byteOffset of `source` fit the view. Returns whether they can be read.
bool CheckRange(const JsonNode& source, const ViewFacts& view, int64_t component_bytes, int64_t bytes) {
  const int64_t offset = WholeOr(source["byteOffset"], 0);
  if (offset % component_bytes != 0) {
    source["byteOffset"].Error("bad-accessor",
                               fmt::format("{} is not a multiple of the {} bytes of a component; "
                                           "export the model again",
                                           offset, component_bytes));
  }
  if (view.offset % component_bytes != 0) {
    source.Error("bad-accessor",
                 fmt::format("its view does not start at a multiple of {} bytes; export the model again",
                             component_bytes));
  }
  if (offset + bytes <= view.length) return view.is_loaded;
  (offset > view.length ? source["byteOffset"] : source)
      .Error("out-of-bounds", fmt::format("it ends at byte {} of a view that has {}; export the model again",
                                          offset + bytes, view.length));
  return false;
}

bool CheckDense(const AccessorFacts& accessor, const gltf::ElementLayout& layout) {
  const ViewFacts& view = *accessor.view;
  const int64_t stride = view.stride > 0 ? std::min<int64_t>(view.stride, 256) : layout.bytes();
  if (layout.columns > 1 && WholeOr(accessor.node["byteOffset"], 0) % 4 != 0) {
    accessor.node["byteOffset"].Error("bad-accessor",
                                      "a matrix starts at a multiple of 4 bytes; export the model again");
  }
  if (stride < layout.bytes()) {
    accessor.node.Error("bad-accessor",
                        fmt::format("its elements have {} bytes, but lie {} apart; export the model again",
                                    layout.bytes(), stride));
    return false;
  }
  // The padding of a matrix's last column need not be there.
  const int64_t last = layout.OffsetOf(layout.components() - 1) + layout.type->size;
  return CheckRange(accessor.node, view, layout.type->size, stride * (accessor.count - 1) + last);
}

bool CheckSparse(const AccessorFacts& accessor, const gltf::ElementLayout& layout, gltf::Accessors& reader,
                 ModelCheck& check) {
  const JsonNode sparse = accessor.node["sparse"];
  const int64_t count = WholeOr(sparse["count"], 0);
  const gltf::ComponentType* index_type =
      gltf::FindComponentType(WholeOr(sparse["indices"]["componentType"], 0));
  const ViewFacts* indices = check.UseView(sparse["indices"]["bufferView"], Role::kValues);
  const ViewFacts* values = check.UseView(sparse["values"]["bufferView"], Role::kValues);
  if (count > accessor.count) {
    sparse["count"].Error(
        "out-of-bounds",
        fmt::format("it replaces {} elements of {}; export the model again", count, accessor.count));
  }
  if (count == 0 || indices == nullptr || values == nullptr || index_type == nullptr) return false;
  const bool has_indices =
      CheckRange(sparse["indices"], *indices, index_type->size, count * index_type->size);
  const bool has_values =
      CheckRange(sparse["values"], *values, layout.type->size, count * layout.bytes() - layout.padding());
  if (!has_indices || !has_values || count > accessor.count || !index_type->is_index) return false;
  const std::vector<uint32_t> places =
      reader.ReadSparseIndices(sparse).value_or(std::vector<uint32_t>{UINT32_MAX});
  if (std::ranges::adjacent_find(places, std::greater_equal()) == places.end() &&
      places.back() < accessor.count) {
    return true;
  }
  sparse.Error("out-of-bounds",
               "its indices must rise, and stay below the accessor's count; export the model again");
  return false;
}

void CheckBounds(const AccessorFacts& accessor, bool is_float) {
  std::vector<double> least(accessor.components, INFINITY);
  std::vector<double> most(accessor.components, -INFINITY);
  for (size_t i = 0; i < accessor.numbers.size(); i += accessor.components) {
    for (int c = 0; c < accessor.components; ++c) {
      const double number = accessor.numbers[i + c];
      if (!std::isfinite(number)) {
        return accessor.node.Error("not-finite",
                                   fmt::format("element {} holds {}; repair the model and export it again",
                                               i / accessor.components, number));
      }
      least[c] = std::min(least[c], number);
      most[c] = std::max(most[c], number);
    }
  }
  for (const auto& [key, found] : {std::pair("min", &least), {"max", &most}}) {
    const JsonNode list = accessor.node[key];
    for (size_t c = 0; c < std::min(list.Count(), found->size()); ++c) {
      const double said = NumberOr(list.At(c), (*found)[c]);
      if ((is_float ? static_cast<float>(said) : said) == (*found)[c]) continue;
      list.At(c).Error("bad-accessor", fmt::format("it says {}, but the data's is {}; export the model again",
                                                   said, (*found)[c]));
    }
  }
}

void CheckLayout(const gltf::ElementLayout& layout, AccessorFacts& accessor) {
  const JsonNode& node = accessor.node;
  const bool normalized = node["normalized"].Bool(false);
  accessor.format =
      fmt::format("{} {}{}", node["type"].Text(), layout.type->name, normalized ? " normalized" : "");
  accessor.components = layout.components();
  accessor.element_bytes = layout.bytes();
  if (normalized) accessor.unit = layout.type->unit;
  if (normalized && layout.type->size == 4) {
    node["normalized"].Error("bad-accessor", "only bytes and shorts can be normalized; remove this");
  }
  for (const JsonNode& list : {node["min"], node["max"]}) {
    if (list.IsArray() && list.Count() != static_cast<size_t>(accessor.components)) {
      list.Error("wrong-type",
                 fmt::format("expected {} numbers, but found {}", accessor.components, list.Count()));
    }
  }
}

}  // namespace

void CheckAccessors(ModelCheck& check) {
  gltf::Accessors reader(check.root, check.buffers);
  for (const JsonNode& node : check.root["accessors"].Elements()) {
    AccessorFacts& accessor =
        check.accessors.emplace_back(AccessorFacts{node, static_cast<int>(check.accessors.size())});
    accessor.count = WholeOr(node["count"], 0);
    if (const int view = check.IndexOf(node["bufferView"], "bufferViews"); view >= 0)
      accessor.view = &check.views[view];
    const auto layout = gltf::FindLayout(node["type"].Text(), WholeOr(node["componentType"], 0));
    if (!layout) continue;
    CheckLayout(*layout, accessor);
    if (accessor.count == 0) continue;
    // With no view and nothing sparse, an extension may supply the data.
    const bool has_dense =
        accessor.view != nullptr ? CheckDense(accessor, *layout) : !node["bufferView"] && node["sparse"];
    const bool has_sparse = !node["sparse"] || CheckSparse(accessor, *layout, reader, check);
    if (!has_dense || !has_sparse) continue;
    accessor.numbers = reader.ReadAsStored(node).value_or(std::vector<double>());
    if (!accessor.numbers.empty()) CheckBounds(accessor, layout->type->name == "float");
  }
}

}  // namespace kiln::check
