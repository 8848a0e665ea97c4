#pragma once

#include <cstdint>
#include <string>

#include "formats/problems.h"

namespace kiln {

// Counts what one model takes against Kiln's limits. Each method returns false, with an error, once any limit
// has been passed, and the caller then allocates nothing.
class ModelBudget {
 public:
  ModelBudget(std::string path, Problems& problems) : path_(std::move(path)), problems_(problems) {}

  // Call it for every instance of a mesh. `where` is the place in the model that an error blames, if any.
  bool AddGeometry(int64_t triangles, int64_t vertices, const std::string& where = "");
  bool AddTexels(int64_t texels, const std::string& where = "");
  bool AddBytes(int64_t bytes);
  // Counts the work of triangulating a face.
  bool AddFace(int64_t corners);

 private:
  bool Refuse(const std::string& message, const std::string& where = "");

  std::string path_;
  Problems& problems_;
  bool spent_ = false;
  int64_t triangles_ = 0;
  int64_t vertices_ = 0;
  int64_t bytes_ = 0;
  int64_t texels_ = 0;
  int64_t squared_corners_ = 0;
};

}  // namespace kiln
