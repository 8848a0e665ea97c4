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

  // Counted for every instance of a mesh.
  bool AddGeometry(int64_t triangles, int64_t vertices);
  bool AddBytes(int64_t bytes);
  bool AddTexels(int64_t texels);
  bool AddFace(int64_t corners);

 private:
  bool Refuse(const std::string& message);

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
