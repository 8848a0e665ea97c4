#include "formats/model/budget.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/limits.h"

namespace kiln {

bool ModelBudget::AddGeometry(int64_t triangles, int64_t vertices, const std::string& where) {
  if (spent_) return false;
  triangles_ += triangles;
  vertices_ += vertices;
  return (triangles_ <= limits::kModelTriangles && vertices_ <= limits::kModelVertices) ||
         Refuse(fmt::format("the model passes {} triangles or {} vertices; simplify or split it",
                            limits::kModelTriangles, limits::kModelVertices),
                where);
}

bool ModelBudget::AddBytes(int64_t bytes) {
  if (spent_) return false;
  bytes_ += bytes;
  return bytes_ <= limits::kModelDecodedBytes ||
         Refuse(fmt::format("its meshes and clips unpack to over {}; simplify it, or ask for fewer clips",
                            ByteSize(limits::kModelDecodedBytes)));
}

bool ModelBudget::AddTexels(int64_t texels, const std::string& where) {
  if (spent_) return false;
  texels_ += texels;
  return texels_ <= limits::kModelTexels ||
         Refuse(fmt::format("the model's pictures have over {} texels in all; make them smaller",
                            limits::kModelTexels),
                where);
}

bool ModelBudget::AddFace(int64_t corners) {
  if (spent_) return false;
  squared_corners_ += corners * corners;
  return squared_corners_ <= limits::kSquaredCorners ||
         Refuse("it has too many faces with hundreds of corners; triangulate them");
}

bool ModelBudget::Refuse(const std::string& message, const std::string& where) {
  spent_ = true;
  problems_.Error("too-large", {path_, where}, message);
  return false;
}

}  // namespace kiln
