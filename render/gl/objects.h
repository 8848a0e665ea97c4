// Move-only owners of OpenGL objects. None may outlive the Device on which it was made.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "image/image.h"
#include "render/geometry/material.h"

namespace kiln::gl {

class Object {
 public:
  Object() = default;
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)), kind_(other.kind_) {}
  Object& operator=(Object&& other) noexcept;
  ~Object();

  unsigned id() const { return id_; }

 protected:
  // `kind` is the object's namespace, such as GL_BUFFER. The label shows in drivers' messages and debuggers.
  void Adopt(unsigned kind, unsigned id, std::string_view label);

 private:
  unsigned id_ = 0;
  unsigned kind_ = 0;
};

class Buffer : public Object {
 public:
  // With fixed content.
  Buffer(std::string_view label, std::span<const std::byte> content);
  enum Use { kForShaders, kForReading };
  // For OpenGL to write.
  Buffer(std::string_view label, size_t bytes, Use use = kForShaders);
};

class Texture : public Object {
 public:
  Texture() = default;
  // Unfiltered, and with no content yet. `format` is a sized internal format.
  Texture(std::string_view label, unsigned format, int width, int height);
  Texture(std::string_view label, std::span<const Image> levels, bool srgb);
  // Like the first, with layers.
  static Texture Array(std::string_view label, unsigned format, glm::ivec2 size, int layers);
  // A render target with four samples a texel.
  static Texture Multisampled(std::string_view label, unsigned format, glm::ivec2 size);

  glm::ivec2 size() const { return size_; }

  // Writes over a part of it. `layout` and `type` describe the cells, as glTexSubImage2D has them.
  template <typename Cell>
  void Upload(const Grid<Cell>& grid, unsigned layout, unsigned type, glm::ivec3 corner = {}) const {
    UploadCells(grid.cells.data(), {grid.width, grid.height}, layout, type, corner);
  }

 private:
  void UploadCells(const void* cells, glm::ivec2 size, unsigned layout, unsigned type,
                   glm::ivec3 corner) const;

  glm::ivec2 size_{0};
  bool is_array_ = false;
};

class Sampler : public Object {
 public:
  explicit Sampler(const Sampling& sampling);
};

class Framebuffer : public Object {
 public:
  Framebuffer() = default;
  Framebuffer(std::string_view label, std::span<const Texture> colors, const Texture& depth = {});
};

// Indexed triangles, and the buffers that hold them.
class VertexArray : public Object {
 public:
  VertexArray(std::string_view label, std::span<const uint32_t> indices);

  // `Vector` is a vector of floats. With no values, the attribute stays off.
  template <typename Vector>
  void SetAttribute(int location, const std::vector<Vector>& values) {
    if (!values.empty()) SetFloats(location, Vector::length(), std::as_bytes(std::span(values)));
  }

  void Draw() const { Draw(0, index_count_ / 3); }
  void Draw(int first_triangle, int triangles) const;
  // Takes the indices in pairs instead.
  void DrawLines() const;

 private:
  void SetFloats(int location, int components, std::span<const std::byte> content);

  std::vector<Buffer> buffers_;
  int index_count_;
};

class Program : public Object {
 public:
  // Builds the embedded shaders `name`.vert and `name`.frag, with each of `defines` defined. They may
  // #include others.
  static absl::StatusOr<Program> Build(const std::string& name, std::span<const std::string> defines);

  // A uniform's location. One that this variant does not use gives -1, which OpenGL ignores when it is set.
  int Find(const char* uniform) const;

  void Set(const char* uniform, int value) const;
  void Set(const char* uniform, float value) const;
  void Set(const char* uniform, const glm::vec2& value) const;
  void Set(const char* uniform, const glm::vec3& value) const;
  void Set(const char* uniform, const glm::vec4& value) const;
  void Set(const char* uniform, const glm::mat4& value) const;
};

}  // namespace kiln::gl
