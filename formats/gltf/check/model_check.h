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

// These two return `fallback` for a value of the wrong type, which CheckStructure has already reported.
int64_t WholeOr(const JsonNode& node, int64_t fallback);
double NumberOr(const JsonNode& node, double fallback);

void Lacks(const JsonNode& object, std::string_view key);

// What a buffer view or an accessor holds. Each may hold only one of these.
enum class Role { kUnused, kVertices, kIndices, kBindMatrices, kPicture, kTimes, kValues };

struct ViewFacts {
  int64_t offset = 0;
  int64_t length = 0;
  // The view's byteStride, or 0 if it has none.
  int64_t stride = 0;
  // Whether its bytes could be loaded.
  bool is_loaded = false;
  Role role = Role::kUnused;
  std::set<int> vertex_accessors;
};

struct AccessorFacts {
  JsonNode node;
  int index;
  // Its format, such as "VEC3 float" or "VEC2 ubyte normalized". It is "" if glTF has no such format.
  std::string format;
  int components = 0;
  int64_t element_bytes = 0;
  // The stored value that means 1.
  double unit = 1;
  int64_t count = 0;
  ViewFacts* view = nullptr;
  Role role = Role::kUnused;
  // Its numbers as they are stored, or none if they could not be loaded.
  std::vector<double> numbers;
};

struct ModelCheck {
  ModelCheck(const JsonNode& json, std::optional<std::string_view> binary, const InputTree& files,
             Problems& problems);

  bool Uses(std::string_view extension) const { return extensions.contains(extension); }
  // Returns the index that `reference` holds, or -1 if that array of the root has no such element.
  int IndexOf(const JsonNode& reference, std::string_view array) const;
  // Returns that element, or an absent node.
  JsonNode Follow(const JsonNode& reference, std::string_view array) const;

  // Each returns what `reference` names, or null. It reports a clash of roles, or a stride the role forbids.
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

// Returns whether the accessor has one of the formats, and reports at `reference` if not. A format may give
// several types or components with '|' between, as in "VEC3|VEC4 float".
bool ExpectFormat(const AccessorFacts& accessor, const JsonNode& reference,
                  const std::vector<std::string_view>& formats);

// Checks that the first `length` components make a unit vector, in every `step`th element from `first`.
void ExpectUnitVectors(const AccessorFacts& accessor, const JsonNode& reference, int length, size_t first = 0,
                       size_t step = 1);

// These are the stages. They must run in this order.
void CheckStructure(const ModelCheck& check);
void CheckResources(ModelCheck& check);
void CheckAccessors(ModelCheck& check);
void CheckMeshes(ModelCheck& check);
void CheckScenes(ModelCheck& check);
void CheckAnimations(ModelCheck& check);

}  // namespace kiln::check
