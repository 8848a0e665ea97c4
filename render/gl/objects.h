// Move-only owners of OpenGL objects. None may outlive the Device on which it was made.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <array>
#include <cstddef>
#include <optional>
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
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)), delete_(other.delete_) {}
  Object& operator=(Object&& other) noexcept;
  ~Object();

  unsigned id() const { return id_; }

 protected:
  using Deleter = void (*)(int count, const unsigned* ids);
  // Takes ownership of `id`, whose namespace is `kind`, such as GL_BUFFER. Debuggers show the label.
  void Adopt(unsigned kind, unsigned id, Deleter deleter, std::string_view label);

 private:
  unsigned id_ = 0;
  Deleter delete_ = nullptr;
};

class Buffer : public Object {
 public:
  // Makes a buffer whose content never changes. The content must not be empty.
  Buffer(std::string_view label, std::span<const std::byte> content);
  // Makes a buffer for OpenGL to write.
  enum Use { kForShaders, kForReading };
  Buffer(std::string_view label, size_t bytes, Use use);
};

// A buffer that both shaders and the CPU read and write.
class StorageBuffer : public Buffer {
 public:
  StorageBuffer(std::string_view label, size_t bytes) : Buffer(label, bytes, kForShaders), bytes_(bytes) {}

  size_t bytes() const { return bytes_; }
  // Overwrites the start of the buffer.
  void Write(std::span<const std::byte> content) const;
  void Zero(size_t bytes) const;
  // Waits for the shaders that were started, and fills `cells` from byte `offset` on.
  template <typename Cells>
  void Read(size_t offset, Cells& cells) {
    ReadBytes(offset, std::as_writable_bytes(std::span(cells)));
  }

 private:
  void ReadBytes(size_t offset, std::span<std::byte> content);

  size_t bytes_;
  // Reading the buffer itself would move it out of a GPU's memory.
  std::optional<Buffer> staging_;
  size_t staging_bytes_ = 0;
};

// The layout of a texel, both on the device and in the cells that are uploaded or read. The exception is
// kRgba16Float, whose cells are 32-bit floats.
enum class Format {
  kR8,
  kR16Uint,
  kR32Float,
  kRg32Float,
  kRgba8,
  kRgba16,
  kRgba16Float,
  kRgba32Float,
  kRgba32Uint,
  kDepth
};

class Texture : public Object {
 public:
  Texture() = default;
  // Makes an unfiltered texture whose content is undefined.
  Texture(std::string_view label, Format format, glm::ivec2 size);
  // Makes an unfiltered texture that holds these cells.
  template <typename Cell>
  Texture(std::string_view label, Format format, const Grid<Cell>& grid)
      : Texture(label, format, grid.size()) {
    Upload(grid);
  }
  // Uploads a picture's mipmaps. With `srgb`, shaders get its colours in linear light.
  Texture(std::string_view label, std::span<const Image> levels, bool srgb);
  static Texture Array(std::string_view label, Format format, glm::ivec2 size, int layers);
  // Makes a render target with four samples in each texel.
  static Texture Multisampled(std::string_view label, Format format, glm::ivec2 size);

  glm::ivec2 size() const { return size_; }
  Format format() const { return format_; }

  // Overwrites the part that starts at `corner`, whose z is an array's layer.
  template <typename Cell>
  void Upload(const Grid<Cell>& grid, glm::ivec3 corner = {}) const {
    UploadCells(grid.cells.data(), grid.size(), corner);
  }
  // Waits for drawing to finish, and replaces `cells` with the top left `size` texels.
  template <typename Cell>
  void Read(glm::ivec2 size, std::vector<Cell>& cells) const {
    cells.resize(static_cast<size_t>(size.x) * size.y);
    ReadCells(size, std::as_writable_bytes(std::span(cells)));
  }
  // Overwrites `area` with the texels of `source` that start at `source_corner`. The formats must be equal.
  void CopyFrom(const Texture& source, glm::ivec2 source_corner, const Rect& area) const;
  // Sets the top left `size` texels to zero.
  void Zero(glm::ivec2 size) const;
  // Lets a compute shader write one layer, as its image 0.
  void BindAsImage(int layer) const;

 private:
  Texture(std::string_view label, unsigned target, Format format, glm::ivec2 size);
  void UploadCells(const void* cells, glm::ivec2 size, glm::ivec3 corner) const;
  void ReadCells(glm::ivec2 size, std::span<std::byte> cells) const;

  glm::ivec2 size_{0};
  Format format_ = Format::kRgba8;
  bool is_array_ = false;
};

// How a shader filters a texture.
struct Filtering {
  auto operator<=>(const Filtering&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

  Sampling sampling;
  // Whether two mipmap levels are blended. Otherwise the nearest one is read.
  bool trilinear = false;
  // This is added to the mipmap level, so a negative value sharpens.
  float level_bias = 0;
};

class Sampler : public Object {
 public:
  explicit Sampler(const Filtering& filtering);
};

class Framebuffer : public Object {
 public:
  // `depth` may be null.
  Framebuffer(std::span<const Texture* const> colors, const Texture* depth);
};

// A view of one float, or one vector of floats, for each vertex.
struct Attribute {
  Attribute() = default;
  // NOLINTBEGIN(google-explicit-constructor,bugprone-sizeof-expression): a view, whose value may be one
  // float.
  template <typename Value>
  Attribute(const std::vector<Value>& values)
      : components(sizeof(Value) / sizeof(float)), bytes(std::as_bytes(std::span(values))) {}
  // NOLINTEND(google-explicit-constructor,bugprone-sizeof-expression)

  int components = 0;
  std::span<const std::byte> bytes;
};

// The triangles of a quad whose corners are in the order of a Z.
inline constexpr std::array<uint32_t, 6> kQuadIndices = {0, 1, 2, 2, 1, 3};

// Indexed vertices, and the buffers that hold them.
class VertexArray : public Object {
 public:
  // Each attribute's location in the shader is its place in the list. Empty attributes stay disabled.
  VertexArray(std::string_view label, std::span<const uint32_t> indices,
              std::span<const Attribute> attributes);

  int index_count() const { return index_count_; }

 private:
  std::vector<Buffer> buffers_;
  int index_count_;
};

// Names a shader program by its embedded files, shaders/`vertex`.vert and shaders/`main`.frag, or with no
// `vertex`, by shaders/`main`.comp. Those may #include other files of that folder.
struct Shader {
  auto operator<=>(const Shader&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

  std::string vertex;
  std::string main;
  // The macros to define, which choose a variant.
  std::vector<std::string> defines;
};

class Program : public Object {
 public:
  // Compiles and links a shader. An error holds the driver's log.
  static absl::StatusOr<Program> Build(const Shader& shader);

  // Sets a uniform of the program in use, or does nothing if this variant does not read it.
  template <typename Value>
  void Set(const char* uniform, const Value& value) const {
    SetAt(Find(uniform), value);
  }

 private:
  int Find(const char* uniform) const;
  static void SetAt(int location, int value);
  static void SetAt(int location, float value);
  static void SetAt(int location, const glm::vec2& value);
  static void SetAt(int location, const glm::vec3& value);
  static void SetAt(int location, const glm::vec4& value);
  static void SetAt(int location, const glm::mat3& value);
  static void SetAt(int location, const glm::mat4& value);
  static void SetAt(int location, const std::vector<glm::vec4>& values);
};

}  // namespace kiln::gl
