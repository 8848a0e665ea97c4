// The rules of glTF 2.0, in stages that share what they have learnt. Each reports a fault at the place that
// Khronos's validator would, and goes on whatever earlier ones found.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/gltf/accessors.h"

namespace kiln::check {

// Checks one .gltf or .glb, and the files that it names.
void CheckGltf(const std::string& path, const InputTree& inputs, Problems& problems);

// These two report nothing, as CheckStructure has.
int64_t WholeOr(const JsonNode& node, int64_t fallback);
double NumberOr(const JsonNode& node, double fallback);

void Lacks(const JsonNode& object, std::string_view key);

// What a buffer view or an accessor holds. Each may hold only one of these.
enum class Role { kUnused, kVertices, kIndices, kBindMatrices, kPicture, kTimes, kValues };

struct ViewFacts {
  int64_t offset = 0;
  int64_t length = 0;
  // 0 if it has none.
  int64_t stride = 0;
  // Whether its bytes are at hand.
  bool is_loaded = false;
  Role role = Role::kUnused;
  std::set<int> vertex_accessors;
};

struct AccessorFacts {
  JsonNode node;
  int index;
  // Such as "VEC3 float" or "VEC2 ubyte normalized". Empty if it is not one of glTF's.
  std::string format;
  int components = 0;
  int64_t element_bytes = 0;
  // What stands for 1.
  double unit = 1;
  int64_t count = 0;
  ViewFacts* view = nullptr;
  Role role = Role::kUnused;
  // As stored. Empty if they are not at hand.
  std::vector<double> numbers;
};

struct ModelCheck {
  ModelCheck(const JsonNode& json, std::optional<std::string_view> binary, const InputTree& files,
             Problems& problems);

  bool Uses(std::string_view extension) const { return extensions.contains(extension); }
  // The index that `reference` holds, if that array of the root has such an element. Otherwise -1.
  int IndexOf(const JsonNode& reference, std::string_view array) const;
  // That element, or no value.
  JsonNode Follow(const JsonNode& reference, std::string_view array) const;

  // Each gives what `reference` names, or null, and reports a clash with an earlier role or a stride that
  // this role does not allow.
  ViewFacts* UseView(const JsonNode& reference, Role role);
  AccessorFacts* UseAccessor(const JsonNode& reference, Role role);

  JsonNode root;
  bool has_binary_chunk;
  const InputTree& inputs;
  gltf::Buffers buffers;
  std::set<std::string_view> extensions;
  std::vector<ViewFacts> views;
  std::vector<AccessorFacts> accessors;
  // For each mesh, the highest joint that it uses, and where.
  std::map<int, std::pair<double, JsonNode>> highest_joints;
};

// Whether it has one of the formats, each of which may give several types or components with '|' between, as
// in "VEC3|VEC4 float". Reports at `reference` if not.
bool ExpectFormat(const AccessorFacts& accessor, const JsonNode& reference,
                  const std::vector<std::string_view>& formats);

// Of the first `length` components of the elements `first`, `first + step` and so on.
void ExpectUnitVectors(const AccessorFacts& accessor, const JsonNode& reference, int length, size_t first = 0,
                       size_t step = 1);

// In this order.
void CheckStructure(const ModelCheck& check);
void CheckResources(ModelCheck& check);
void CheckAccessors(ModelCheck& check);
void CheckMeshes(ModelCheck& check);
void CheckScenes(ModelCheck& check);
void CheckAnimations(ModelCheck& check);

}  // namespace kiln::check
