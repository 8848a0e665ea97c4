#include "render/gl/objects.h"

#include <fmt/core.h>
#include <glad/gl.h>

#include "render/embedded.h"

namespace kiln::gl {
namespace {

GLuint CreateOne(void (*create)(GLsizei, GLuint*)) {
  GLuint id = 0;
  create(1, &id);
  return id;
}

struct FormatInfo {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

const FormatInfo& InfoOf(Format format) {
  // The rows are in the order of Format.
  static constexpr std::array<FormatInfo, 10> kFormats = {{
      {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
      {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
      {GL_R32F, GL_RED, GL_FLOAT},
      {GL_RG32F, GL_RG, GL_FLOAT},
      {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
      {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
      {GL_RGBA16F, GL_RGBA, GL_FLOAT},
      {GL_RGBA32F, GL_RGBA, GL_FLOAT},
      {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
      {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
  }};
  return kFormats[static_cast<int>(format)];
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

// Returns a shader with each #include "name" replaced by that file, since OpenGL has no includes of its own.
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
  std::swap(delete_, other.delete_);
  return *this;
}

Object::~Object() {
  if (id_ != 0) delete_(1, &id_);
}

void Object::Adopt(unsigned kind, unsigned id, Deleter deleter, std::string_view label) {
  delete_ = deleter;
  id_ = id;
  glObjectLabel(kind, id, static_cast<GLsizei>(label.size()), label.data());
}

Buffer::Buffer(std::string_view label, std::span<const std::byte> content) {
  Adopt(GL_BUFFER, CreateOne(glCreateBuffers), glDeleteBuffers, label);
  glNamedBufferStorage(id(), static_cast<GLsizeiptr>(content.size()), content.data(), 0);
}

Buffer::Buffer(std::string_view label, size_t bytes, Use use) {
  Adopt(GL_BUFFER, CreateOne(glCreateBuffers), glDeleteBuffers, label);
  glNamedBufferStorage(id(), static_cast<GLsizeiptr>(bytes), nullptr,
                       use == kForReading ? GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT : GL_DYNAMIC_STORAGE_BIT);
}

void StorageBuffer::Write(std::span<const std::byte> content) const {
  glNamedBufferSubData(id(), 0, std::ssize(content), content.data());
}

void StorageBuffer::Zero(size_t bytes) const {
  glClearNamedBufferSubData(id(), GL_R32UI, 0, static_cast<GLsizeiptr>(bytes), GL_RED_INTEGER,
                            GL_UNSIGNED_INT, nullptr);
}

void StorageBuffer::ReadBytes(size_t offset, std::span<std::byte> content) {
  if (content.empty()) return;
  if (content.size() > staging_bytes_) {
    staging_bytes_ = std::min(2 * content.size(), bytes_);
    staging_.emplace("staging", staging_bytes_, kForReading);
  }
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glCopyNamedBufferSubData(id(), staging_->id(), static_cast<GLintptr>(offset), 0, std::ssize(content));
  glGetNamedBufferSubData(staging_->id(), 0, std::ssize(content), content.data());
}

Texture::Texture(std::string_view label, unsigned target, Format format, glm::ivec2 size)
    : size_(size), format_(format), is_array_(target == GL_TEXTURE_2D_ARRAY) {
  GLuint id = 0;
  glCreateTextures(target, 1, &id);
  Adopt(GL_TEXTURE, id, glDeleteTextures, label);
}

Texture::Texture(std::string_view label, Format format, glm::ivec2 size)
    : Texture(label, GL_TEXTURE_2D, format, size) {
  glTextureStorage2D(id(), 1, InfoOf(format).internal, size.x, size.y);
  TurnOffFiltering(id());
}

Texture::Texture(std::string_view label, std::span<const Image> levels, bool srgb)
    : Texture(label, GL_TEXTURE_2D, Format::kRgba8, levels[0].size()) {
  const int count = static_cast<int>(levels.size());
  glTextureStorage2D(id(), count, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, size_.x, size_.y);
  for (int i = 0; i < count; ++i) {
    const Image& level = levels[i];
    glTextureSubImage2D(id(), i, 0, 0, level.width, level.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        level.cells.data());
  }
}

Texture Texture::Array(std::string_view label, Format format, glm::ivec2 size, int layers) {
  Texture texture(label, GL_TEXTURE_2D_ARRAY, format, size);
  glTextureStorage3D(texture.id(), 1, InfoOf(format).internal, size.x, size.y, layers);
  TurnOffFiltering(texture.id());
  return texture;
}

Texture Texture::Multisampled(std::string_view label, Format format, glm::ivec2 size) {
  Texture texture(label, GL_TEXTURE_2D_MULTISAMPLE, format, size);
  glTextureStorage2DMultisample(texture.id(), 4, InfoOf(format).internal, size.x, size.y, GL_TRUE);
  return texture;
}

void Texture::UploadCells(const void* cells, glm::ivec2 size, glm::ivec3 corner) const {
  const FormatInfo& info = InfoOf(format_);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (is_array_) {
    glTextureSubImage3D(id(), 0, corner.x, corner.y, corner.z, size.x, size.y, 1, info.channels, info.type,
                        cells);
  } else {
    glTextureSubImage2D(id(), 0, corner.x, corner.y, size.x, size.y, info.channels, info.type, cells);
  }
}

void Texture::ReadCells(glm::ivec2 size, std::span<std::byte> cells) const {
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTextureSubImage(id(), 0, 0, 0, 0, size.x, size.y, 1, InfoOf(format_).channels, InfoOf(format_).type,
                       static_cast<GLsizei>(cells.size()), cells.data());
}

void Texture::CopyFrom(const Texture& source, glm::ivec2 source_corner, const Rect& area) const {
  glCopyImageSubData(source.id(), GL_TEXTURE_2D, 0, source_corner.x, source_corner.y, 0, id(), GL_TEXTURE_2D,
                     0, area.x, area.y, 0, area.width, area.height, 1);
}

void Texture::Zero(glm::ivec2 size) const {
  glClearTexSubImage(id(), 0, 0, 0, 0, size.x, size.y, 1, InfoOf(format_).channels, InfoOf(format_).type,
                     nullptr);
}

void Texture::BindAsImage(int layer) const {
  glBindImageTexture(0, id(), 0, GL_FALSE, layer, GL_WRITE_ONLY, InfoOf(format_).internal);
}

Sampler::Sampler(const Filtering& filtering) {
  Adopt(GL_SAMPLER, CreateOne(glCreateSamplers), glDeleteSamplers, "sampler");
  const Sampling& sampling = filtering.sampling;
  const GLint filter = sampling.nearest ? GL_NEAREST : GL_LINEAR;
  const GLint one_level = sampling.nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
  const GLint mipmap_filter = filtering.trilinear ? GL_LINEAR_MIPMAP_LINEAR : one_level;
  glSamplerParameteri(id(), GL_TEXTURE_MAG_FILTER, filter);
  glSamplerParameteri(id(), GL_TEXTURE_MIN_FILTER, sampling.mipmapped ? mipmap_filter : filter);
  glSamplerParameterf(id(), GL_TEXTURE_LOD_BIAS, filtering.level_bias);
  glSamplerParameteri(id(), GL_TEXTURE_WRAP_S, WrapMode(sampling.wrap_u));
  glSamplerParameteri(id(), GL_TEXTURE_WRAP_T, WrapMode(sampling.wrap_v));
}

Framebuffer::Framebuffer(std::span<const Texture* const> colors, const Texture* depth) {
  Adopt(GL_FRAMEBUFFER, CreateOne(glCreateFramebuffers), glDeleteFramebuffers, "pass");
  std::vector<GLenum> attachments;
  for (const Texture* color : colors) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    glNamedFramebufferTexture(id(), attachments.back(), color->id(), 0);
  }
  if (depth != nullptr) glNamedFramebufferTexture(id(), GL_DEPTH_ATTACHMENT, depth->id(), 0);
  if (attachments.empty()) attachments.push_back(GL_NONE);
  glNamedFramebufferDrawBuffers(id(), static_cast<GLsizei>(attachments.size()), attachments.data());
}

VertexArray::VertexArray(std::string_view label, std::span<const uint32_t> indices,
                         std::span<const Attribute> attributes)
    : index_count_(static_cast<int>(indices.size())) {
  if (indices.empty()) return;
  Adopt(GL_VERTEX_ARRAY, CreateOne(glCreateVertexArrays), glDeleteVertexArrays, label);
  glVertexArrayElementBuffer(id(), buffers_.emplace_back("indices", std::as_bytes(indices)).id());
  for (GLuint location = 0; location < attributes.size(); ++location) {
    const auto& [components, bytes] = attributes[location];
    if (bytes.empty()) continue;
    const Buffer& buffer = buffers_.emplace_back("vertex attribute", bytes);
    glVertexArrayVertexBuffer(id(), location, buffer.id(), 0,
                              static_cast<GLsizei>(components * sizeof(float)));
    glVertexArrayAttribFormat(id(), location, components, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexArrayAttrib(id(), location);
  }
}

absl::StatusOr<Program> Program::Build(const Shader& shader) {
  const auto& [vertex, name, defines] = shader;
  Program program;
  program.Adopt(
      GL_PROGRAM, glCreateProgram(), [](int, const GLuint* id) { glDeleteProgram(*id); }, name);
  if (vertex.empty()) {
    KILN_RETURN_IF_ERROR(AttachShader(program.id(), GL_COMPUTE_SHADER, name + ".comp", defines));
  } else {
    KILN_RETURN_IF_ERROR(AttachShader(program.id(), GL_VERTEX_SHADER, vertex + ".vert", defines));
    KILN_RETURN_IF_ERROR(AttachShader(program.id(), GL_FRAGMENT_SHADER, name + ".frag", defines));
  }
  glLinkProgram(program.id());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  return absl::InternalError(
      fmt::format("{} did not link: {}", name, InfoLog(program.id(), glGetProgramInfoLog)));
}

int Program::Find(const char* uniform) const { return glGetUniformLocation(id(), uniform); }

void Program::SetAt(int location, int value) { glUniform1i(location, value); }
void Program::SetAt(int location, float value) { glUniform1f(location, value); }
void Program::SetAt(int location, const glm::vec2& value) { glUniform2fv(location, 1, &value.x); }
void Program::SetAt(int location, const glm::vec3& value) { glUniform3fv(location, 1, &value.x); }
void Program::SetAt(int location, const glm::vec4& value) { glUniform4fv(location, 1, &value.x); }
void Program::SetAt(int location, const glm::mat3& value) {
  glUniformMatrix3fv(location, 1, GL_FALSE, &value[0].x);
}
void Program::SetAt(int location, const glm::mat4& value) {
  glUniformMatrix4fv(location, 1, GL_FALSE, &value[0].x);
}
void Program::SetAt(int location, const std::vector<glm::vec4>& values) {
  if (!values.empty()) glUniform4fv(location, static_cast<GLsizei>(values.size()), &values[0].x);
}

}  // namespace kiln::gl
