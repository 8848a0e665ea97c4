// What the tests of the FBX and OBJ readers share.
#pragma once

#include <glm/geometric.hpp>
#include <gmock/gmock.h>
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/io.hpp>

#include "formats/model/outline.h"
#include "formats/model/reader.h"
#include "formats/picture/picture.h"
#include "render/geometry/animation.h"
#include "tests/jobs/inputs.h"

namespace kiln {

MATCHER_P(IsNearPoint, wanted, testing::PrintToString(wanted)) {
  return glm::distance(decltype(wanted)(arg), wanted) < 2e-3F;
}
inline auto IsAt(float x, float y, float z) { return IsNearPoint(glm::vec3(x, y, z)); }
inline auto IsAt(float u, float v) { return IsNearPoint(glm::vec2(u, v)); }

inline std::string PngOf(Rgba color) { return *EncodePng(Image(2, 2, color)); }

class ImportedModel : public testing::Test {
 protected:
  // Reads the file at `path`, which has `content`, among `files`.
  bool Load(const std::string& path, const std::string& content) {
    files[path] = content;
    problems = {};
    PictureCache pictures;
    const std::optional<Model> read = ReadModel(TreeOf(folder, files), path, parts, pictures, problems);
    model = read.value_or(Model());
    return read.has_value();
  }

  std::string Message() const { return problems.list().empty() ? "" : problems.list().front().message; }
  std::vector<glm::vec3> Points() const { return PoseAtRest(model).parts.at(0).positions; }
  const Material& material() const { return model.materials.at(0); }

  TestFolder folder;
  Files files;
  ModelParts parts{.clips = {"*"}};
  Problems problems;
  Model model;
};

}  // namespace kiln
