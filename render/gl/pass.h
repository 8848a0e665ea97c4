// All drawing happens within a Pass, which names its targets, and under a Pipeline, which holds all draw
// state. Rows run down the picture, and depth runs from 0 to 1.
#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "base/non_copyable.h"
#include "render/gl/device.h"
#include "render/gl/resources.h"

namespace kiln::gl {

// How a fragment's depth must compare with the target's. Cameras give nearer points greater depths.
enum class DepthTest { kOff, kGreaterOrEqual, kGreater, kLess, kAlways };
enum class Cull { kNone, kBack, kFront };

// How a fragment's premultiplied colour is combined with the target's.
enum class Blend {
  kReplace,
  kOver,
  kAdd,
  kMinimum,
  // These two leave the target's alpha as it is, so a clear pixel stays clear.
  kAddWhereCovered,
  kMultiply,
};

struct Pipeline {
  Shader shader;
  DepthTest depth_test = DepthTest::kOff;
  bool writes_depth = true;
  bool writes_color = true;
  Cull cull = Cull::kNone;
  Blend blend = Blend::kReplace;
  // Whether indices are taken in pairs, as lines, instead of as triangles.
  bool draws_lines = false;
};

// The textures that a pass draws into. All have one size.
struct Targets {
  std::vector<const Texture*> colors;
  const Texture* depth = nullptr;
  // If set, the picture takes only this much of the textures, at their top left.
  std::optional<glm::ivec2> size;
  // If set, the pass starts by filling the textures with these. With integer colours, both can only be 0.
  std::optional<glm::vec4> clear_color;
  std::optional<float> clear_depth;
};

// What both kinds of pass give their shaders. A pass inherits no state from an earlier one, and only one may
// exist at a time. Errors, such as a shader that does not compile, are reported by Device::CheckHealth.
class ShaderInputs : NonCopyable {
 public:
  // Sets all the uniforms that one shader file declares, from its struct in shaders/uniforms.h.
  template <typename Uniforms>
  void Set(const Uniforms& uniforms) const {
    if (program_ != nullptr) uniforms.SetOn(*program_);
  }

  // Binds unfiltered textures to units 0, 1 and so on.
  void Bind(std::initializer_list<const Texture*> textures) const;
  void Bind(int unit, const Texture& texture, const Filtering& filtering) const;
  void Bind(int binding, const StorageBuffer& buffer) const;

 protected:
  explicit ShaderInputs(Device& device) : device_(device) {}
  ~ShaderInputs();

  void UseShader(const Shader& shader);
  bool has_program() const { return program_ != nullptr; }
  Device& device() const { return device_; }

 private:
  Device& device_;
  const Program* program_ = nullptr;
};

// Draws into its targets until it goes out of scope.
class Pass : public ShaderInputs {
 public:
  Pass(Device& device, const Targets& targets);
  ~Pass();

  // Makes later draws use this pipeline, and sets some of its uniforms.
  template <typename... Uniforms>
  void Use(const Pipeline& pipeline, const Uniforms&... uniforms) {
    UsePipeline(pipeline);
    (Set(uniforms), ...);
  }
  // Keeps later draws within `area`.
  void Scissor(const Rect& area) const;

  void Draw(const VertexArray& vertices, int first_index, int index_count) const;
  // Draws the four corners that shaders/rectangle.vert places.
  void DrawRectangle() const { Draw(device().resources().rectangle(), 0, 6); }
  // Averages the samples of the first colour target into `resolved`.
  void Resolve(const Texture& resolved) const;

 private:
  void Clear(const Targets& targets) const;
  void UsePipeline(const Pipeline& pipeline);

  Framebuffer framebuffer_;
  glm::ivec2 size_;
  bool draws_lines_ = false;
};

// Runs shaders/`name`.comp. It sees all that earlier passes wrote, and later ones see what it writes.
class ComputePass : public ShaderInputs {
 public:
  ComputePass(Device& device, const std::string& name, std::vector<std::string> defines = {});
  ~ComputePass();

  // Makes a layer of the texture the shader's image.
  void BindOutput(const Texture& texture, int layer = 0) const { texture.BindAsImage(layer); }
  void Run(glm::ivec2 groups) const;
};

}  // namespace kiln::gl
