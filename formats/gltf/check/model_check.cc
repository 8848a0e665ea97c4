#include "formats/gltf/check/model_check.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "formats/bytes.h"
#include "formats/gltf/container.h"

namespace kiln::check {
namespace {

const char* NameOf(Role role) {
  constexpr std::array kNames = {"nothing",
                                 "vertices",
                                 "indices",
                                 "inverse bind matrices",
                                 "a picture",
                                 "key times",
                                 "animation or sparse values"};
  return kNames[static_cast<int>(role)];
}

void Assign(Role role, const JsonNode& reference, std::string_view holder, Role& held) {
  if (held == Role::kUnused) held = role;
  if (held == role) return;
  reference.Error("bad-accessor", fmt::format("its {} already holds {}, so cannot hold {}; give each its own",
                                              holder, NameOf(held), NameOf(role)));
}

void UseViewAs(Role role, const JsonNode& reference, ViewFacts& view) {
  Assign(role == Role::kTimes ? Role::kValues : role, reference, "buffer view", view.role);
  if (view.stride == 0 || role == Role::kVertices) return;
  reference.Error("bad-accessor",
                  fmt::format("a buffer view of {} may have no byteStride; remove it", NameOf(role)));
}

// Returns whether each word of `format` is among those that `pattern` has in that place.
bool Fits(std::string_view format, std::string_view pattern) {
  while (!format.empty() && !pattern.empty()) {
    const std::string word = fmt::format("|{}|", TakeUntil(' ', format));
    if (fmt::format("|{}|", TakeUntil(' ', pattern)).find(word) == std::string::npos) return false;
  }
  return format.empty() && pattern.empty();
}

}  // namespace

double NumberOr(const JsonNode& node, double fallback) {
  return node.IsNumber() ? node.Number(fallback, -INFINITY, INFINITY) : fallback;
}

int64_t WholeOr(const JsonNode& node, int64_t fallback) {
  // This is the most that gltf::ReadSize allows.
  constexpr double kLargest = 0x1p40;
  const double number = NumberOr(node, -1);
  return number >= 0 && number == std::floor(number) ? static_cast<int64_t>(std::min(number, kLargest))
                                                     : fallback;
}

void Lacks(const JsonNode& object, std::string_view key) {
  object.Error("missing-value", fmt::format("it has no \"{}\"; export the model again", key));
}

ModelCheck::ModelCheck(const JsonNode& json, std::optional<std::string_view> binary, const InputTree& files,
                       Problems& problems)
    : root(json), has_binary_chunk(binary), inputs(files), buffers(json, binary, files, problems) {
  for (const JsonNode& name : root["extensionsUsed"].Elements()) extensions.insert(name.Text());
}

int ModelCheck::IndexOf(const JsonNode& reference, std::string_view array) const {
  const int64_t index = WholeOr(reference, -1);
  return index >= 0 && index < static_cast<int64_t>(root[array].Count()) ? static_cast<int>(index) : -1;
}

JsonNode ModelCheck::Follow(const JsonNode& reference, std::string_view array) const {
  return root[array].At(IndexOf(reference, array));
}

ViewFacts* ModelCheck::UseView(const JsonNode& reference, Role role) {
  const int index = IndexOf(reference, "bufferViews");
  if (index < 0) return nullptr;
  UseViewAs(role, reference, views[index]);
  return &views[index];
}

AccessorFacts* ModelCheck::UseAccessor(const JsonNode& reference, Role role) {
  const int index = IndexOf(reference, "accessors");
  if (index < 0) return nullptr;
  AccessorFacts& accessor = accessors[index];
  Assign(role, reference, "accessor", accessor.role);
  if (accessor.view != nullptr) UseViewAs(role, reference, *accessor.view);
  return &accessor;
}

bool ExpectFormat(const AccessorFacts& accessor, const JsonNode& reference,
                  const std::vector<std::string_view>& formats) {
  for (const std::string_view pattern : formats) {
    if (Fits(accessor.format, pattern)) return true;
  }
  reference.Error("bad-accessor",
                  fmt::format("its accessor is {}; export it as one of: {}",
                              accessor.format.empty() ? "of no known type" : accessor.format,
                              JoinNames(std::vector<std::string>(formats.begin(), formats.end()))));
  return false;
}

void ExpectUnitVectors(const AccessorFacts& accessor, const JsonNode& reference, int length, size_t first,
                       size_t step) {
  // This is as far as rounding to 8 bits can move a vector of that length.
  const double tolerance = length == 3 ? 0.00674 : 0.00769;
  for (size_t i = first; i * accessor.components < accessor.numbers.size(); i += step) {
    double square = 0;
    for (int c = 0; c < length; ++c) {
      const double part = accessor.numbers[i * accessor.components + c];
      square += part * part;
    }
    if (const double size = std::sqrt(square) / accessor.unit; std::abs(size - 1) > tolerance) {
      return reference.Error("bad-data",
                             fmt::format("element {} has a length of {:.4g}; normalise them", i, size));
    }
  }
}

void CheckGltf(const std::string& path, const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes = inputs.Read(path, problems);
  const std::optional<gltf::Container> container =
      bytes ? gltf::OpenContainerStrictly(*bytes, path, problems) : std::nullopt;
  if (!container) return;
  const JsonNode root = container->json->root();
  if (!root.IsObject())
    return root.Error("not-gltf", "this JSON is not an object, so it is not a glTF model");
  ModelCheck check(root, container->binary, inputs, problems);
  CheckStructure(check);
  for (const auto stage : {CheckResources, CheckAccessors, CheckMeshes, CheckScenes, CheckAnimations})
    stage(check);
}

}  // namespace kiln::check
