#include "render/gl/objects.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include <array>

#include "render/embedded.h"

namespace kiln::gl {
namespace {

GLuint CreateOne(void (*create)(GLsizei, GLuint*)) {
  GLuint id = 0;
  create(1, &id);
  return id;
}

void Delete(GLenum kind, GLuint id) {
  switch (kind) {
    case GL_BUFFER:
      return glDeleteBuffers(1, &id);
    case GL_TEXTURE:
      return glDeleteTextures(1, &id);
    case GL_SAMPLER:
      return glDeleteSamplers(1, &id);
    case GL_FRAMEBUFFER:
      return glDeleteFramebuffers(1, &id);
    case GL_VERTEX_ARRAY:
      return glDeleteVertexArrays(1, &id);
    case GL_PROGRAM:
      return glDeleteProgram(id);
  }
}

GLuint CreateTexture(GLenum format, int levels, int width, int height) {
  GLuint id = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &id);
  glTextureStorage2D(id, levels, format, width, height);
  return id;
}

// A texture of integers reads as zero unless this is done.
void TurnOffFiltering(GLuint texture) {
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

GLint WrapMode(Wrap wrap) {
  if (wrap == Wrap::kClamp) return GL_CLAMP_TO_EDGE;
  return wrap == Wrap::kMirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

std::string InfoLog(GLuint id, void (*get_log)(GLuint, GLsizei, GLsizei*, GLchar*)) {
  std::array<char, 2048> log{};
  get_log(id, log.size(), nullptr, log.data());
  return log.data();
}

// With each #include "name" replaced by that file, since OpenGL has no includes of its own.
std::string ShaderSource(std::string_view file) {
  constexpr std::string_view kInclude = "#include \"";
  std::string source(EmbeddedFile(file));
  for (size_t at = source.find(kInclude); at != std::string::npos; at = source.find(kInclude, at)) {
    const size_t name = at + kInclude.size();
    const size_t end = source.find('"', name);
    source.replace(at, end + 1 - at, EmbeddedFile(source.substr(name, end - name)));
  }
  return source;
}

absl::Status AttachShader(GLuint program, GLenum stage, const std::string& file,
                          std::span<const std::string> defines) {
  std::string source = ShaderSource(file);
  std::string header;
  for (const std::string& define : defines) header += fmt::format("#define {}\n", define);
  source.insert(source.find('\n') + 1, header + "#line 2\n");

  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on for as long as it is attached.
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return absl::OkStatus();
  return absl::InternalError(
      fmt::format("{} did not compile: {}", file, InfoLog(shader, glGetShaderInfoLog)));
}

}  // namespace

Object& Object::operator=(Object&& other) noexcept {
  std::swap(id_, other.id_);
  std::swap(kind_, other.kind_);
  return *this;
}

Object::~Object() {
  if (id_ != 0) Delete(kind_, id_);
}

void Object::Adopt(unsigned kind, unsigned id, std::string_view label) {
  kind_ = kind;
  id_ = id;
  glObjectLabel(kind, id, static_cast<GLsizei>(label.size()), label.data());
}

Buffer::Buffer(std::string_view label, std::span<const std::byte> content) {
  Adopt(GL_BUFFER, CreateOne(glCreateBuffers), label);
  glNamedBufferStorage(id(), static_cast<GLsizeiptr>(content.size()), content.data(), 0);
}

Buffer::Buffer(std::string_view label, size_t bytes, Use use) {
  Adopt(GL_BUFFER, CreateOne(glCreateBuffers), label);
  glNamedBufferStorage(id(), static_cast<GLsizeiptr>(bytes), nullptr,
                       use == kForReading ? GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT : GL_DYNAMIC_STORAGE_BIT);
}

Texture::Texture(std::string_view label, unsigned format, int width, int height) : size_(width, height) {
  Adopt(GL_TEXTURE, CreateTexture(format, 1, width, height), label);
  TurnOffFiltering(id());
}

Texture Texture::Array(std::string_view label, unsigned format, glm::ivec2 size, int layers) {
  GLuint id = 0;
  glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &id);
  glTextureStorage3D(id, 1, format, size.x, size.y, layers);
  TurnOffFiltering(id);
  Texture texture;
  texture.Adopt(GL_TEXTURE, id, label);
  texture.size_ = size;
  texture.is_array_ = true;
  return texture;
}

Texture Texture::Multisampled(std::string_view label, unsigned format, glm::ivec2 size) {
  GLuint id = 0;
  glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &id);
  glTextureStorage2DMultisample(id, 4, format, size.x, size.y, GL_TRUE);
  Texture texture;
  texture.Adopt(GL_TEXTURE, id, label);
  texture.size_ = size;
  return texture;
}

void Texture::UploadCells(const void* cells, glm::ivec2 size, unsigned layout, unsigned type,
                          glm::ivec3 corner) const {
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (is_array_) {
    glTextureSubImage3D(id(), 0, corner.x, corner.y, corner.z, size.x, size.y, 1, layout, type, cells);
  } else {
    glTextureSubImage2D(id(), 0, corner.x, corner.y, size.x, size.y, layout, type, cells);
  }
}

Texture::Texture(std::string_view label, std::span<const Image> levels, bool srgb)
    : size_(levels[0].width, levels[0].height) {
  const int count = static_cast<int>(levels.size());
  Adopt(GL_TEXTURE,
        CreateTexture(srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, count, levels[0].width, levels[0].height), label);
  for (int i = 0; i < count; ++i) {
    const Image& level = levels[i];
    glTextureSubImage2D(id(), i, 0, 0, level.width, level.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        level.cells.data());
  }
}

Sampler::Sampler(const Sampling& sampling) {
  Adopt(GL_SAMPLER, CreateOne(glCreateSamplers), "material sampler");
  const GLint filter = sampling.nearest ? GL_NEAREST : GL_LINEAR;
  const GLint mipmap_filter = sampling.nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
  glSamplerParameteri(id(), GL_TEXTURE_MAG_FILTER, filter);
  glSamplerParameteri(id(), GL_TEXTURE_MIN_FILTER, sampling.mipmapped ? mipmap_filter : filter);
  // Supersampling filters too, so levels are chosen two steps sharp. That also keeps the cells of a palette
  // texture from bleeding into each other on faces that are seen nearly edge-on.
  glSamplerParameterf(id(), GL_TEXTURE_LOD_BIAS, -2);
  glSamplerParameteri(id(), GL_TEXTURE_WRAP_S, WrapMode(sampling.wrap_u));
  glSamplerParameteri(id(), GL_TEXTURE_WRAP_T, WrapMode(sampling.wrap_v));
}

Framebuffer::Framebuffer(std::string_view label, std::span<const Texture> colors, const Texture& depth) {
  Adopt(GL_FRAMEBUFFER, CreateOne(glCreateFramebuffers), label);
  std::vector<GLenum> attachments;
  for (const Texture& color : colors) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    glNamedFramebufferTexture(id(), attachments.back(), color.id(), 0);
  }
  glNamedFramebufferTexture(id(), GL_DEPTH_ATTACHMENT, depth.id(), 0);
  if (attachments.empty()) attachments.push_back(GL_NONE);
  glNamedFramebufferDrawBuffers(id(), static_cast<GLsizei>(attachments.size()), attachments.data());
}

VertexArray::VertexArray(std::string_view label, std::span<const uint32_t> indices)
    : index_count_(static_cast<int>(indices.size())) {
  Adopt(GL_VERTEX_ARRAY, CreateOne(glCreateVertexArrays), label);
  glVertexArrayElementBuffer(id(), buffers_.emplace_back("indices", std::as_bytes(indices)).id());
}

void VertexArray::SetFloats(int location, int components, std::span<const std::byte> content) {
  const Buffer& buffer = buffers_.emplace_back("vertex attribute", content);
  glVertexArrayVertexBuffer(id(), location, buffer.id(), 0, static_cast<GLsizei>(components * sizeof(float)));
  glVertexArrayAttribFormat(id(), location, components, GL_FLOAT, GL_FALSE, 0);
  glEnableVertexArrayAttrib(id(), location);
}

void VertexArray::Draw(int first_triangle, int triangles) const {
  glBindVertexArray(id());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
  const auto* offset = reinterpret_cast<const void*>(3 * sizeof(uint32_t) * first_triangle);
  glDrawElements(GL_TRIANGLES, 3 * triangles, GL_UNSIGNED_INT, offset);
}

void VertexArray::DrawLines() const {
  glBindVertexArray(id());
  glDrawElements(GL_LINES, index_count_, GL_UNSIGNED_INT, nullptr);
}

absl::StatusOr<Program> Program::Build(const std::string& name, std::span<const std::string> defines) {
  Program program;
  program.Adopt(GL_PROGRAM, glCreateProgram(), name);
  KILN_RETURN_IF_ERROR(AttachShader(program.id(), GL_VERTEX_SHADER, name + ".vert", defines));
  KILN_RETURN_IF_ERROR(AttachShader(program.id(), GL_FRAGMENT_SHADER, name + ".frag", defines));
  glLinkProgram(program.id());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  return absl::InternalError(
      fmt::format("{} did not link: {}", name, InfoLog(program.id(), glGetProgramInfoLog)));
}

int Program::Find(const char* uniform) const { return glGetUniformLocation(id(), uniform); }

void Program::Set(const char* uniform, int value) const { glProgramUniform1i(id(), Find(uniform), value); }
void Program::Set(const char* uniform, float value) const { glProgramUniform1f(id(), Find(uniform), value); }

void Program::Set(const char* uniform, const glm::vec2& value) const {
  glProgramUniform2fv(id(), Find(uniform), 1, &value[0]);
}

void Program::Set(const char* uniform, const glm::vec3& value) const {
  glProgramUniform3fv(id(), Find(uniform), 1, &value[0]);
}

void Program::Set(const char* uniform, const glm::vec4& value) const {
  glProgramUniform4fv(id(), Find(uniform), 1, &value[0]);
}

void Program::Set(const char* uniform, const glm::mat4& value) const {
  glProgramUniformMatrix4fv(id(), Find(uniform), 1, GL_FALSE, &value[0][0]);
}

}  // namespace kiln::gl
