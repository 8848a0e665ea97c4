#include "jobs/views/quad.h"

#include <fmt/core.h>

#include <array>
#include <cctype>

#include "base/uri.h"
#include "formats/document/json_writer.h"

namespace kiln::views {
namespace {

using Json = JsonValue;

constexpr int kFloat = 5126;
constexpr int kUnsignedShort = 5123;

struct Vertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 uv;
};

Json Attribute(size_t offset, const char* type) {
  return Json::Object(
      {{"bufferView", 0}, {"byteOffset", offset}, {"componentType", kFloat}, {"count", 4}, {"type", type}});
}

Json Accessors(const glm::vec3& low, const glm::vec3& high) {
  Json positions = Attribute(offsetof(Vertex, position), "VEC3");
  positions.Set("min", Json::Array({low.x, low.y, 0}));
  positions.Set("max", Json::Array({high.x, high.y, 0}));
  return Json::Array(
      {std::move(positions), Attribute(offsetof(Vertex, normal), "VEC3"),
       Attribute(offsetof(Vertex, uv), "VEC2"),
       Json::Object(
           {{"bufferView", 1}, {"componentType", kUnsignedShort}, {"count", 6}, {"type", "SCALAR"}})});
}

// A list of one object.
Json One(std::initializer_list<std::pair<const char*, Json>> members) {
  Json list = Json::Array();
  list.Append(Json::Object(members));
  return list;
}

Json Materials() {
  return One({{"name", "views"},
              {"pbrMetallicRoughness",
               Json::Object({{"baseColorTexture", Json::Object({{"index", 0}})}, {"metallicFactor", 0}})},
              {"normalTexture", Json::Object({{"index", 1}})},
              {"alphaMode", "MASK"},
              {"alphaCutoff", 0.5},
              {"doubleSided", true}});
}

}  // namespace

Quad QuadOf(const ViewsLayout& layout, const std::string& name) {
  const glm::vec3 low(-layout.half_width, layout.bottom, 0);
  const glm::vec3 high(layout.half_width, layout.top, 0);
  const glm::vec3 front(0, 0, 1);
  const std::array<Vertex, 4> vertices = {{{low, front, {0, 1}},
                                           {{high.x, low.y, 0}, front, {1, 1}},
                                           {high, front, {1, 0}},
                                           {{low.x, high.y, 0}, front, {0, 0}}}};
  const std::array<uint16_t, 6> indices = {0, 1, 2, 0, 2, 3};
  std::string buffer(reinterpret_cast<const char*>(vertices.data()), sizeof(vertices));
  buffer.append(reinterpret_cast<const char*>(indices.data()), sizeof(indices));

  Json top_nodes = Json::Array();
  top_nodes.Append(0);
  const Json gltf = Json::Object(
      {{"asset", Json::Object({{"version", "2.0"}, {"generator", "kiln views"}})},
       {"scene", 0},
       {"scenes", One({{"nodes", std::move(top_nodes)}})},
       {"nodes", One({{"name", name}, {"mesh", 0}})},
       {"meshes",
        One({{"primitives",
              One({{"attributes", Json::Object({{"POSITION", 0}, {"NORMAL", 1}, {"TEXCOORD_0", 2}})},
                   {"indices", 3},
                   {"material", 0}})}})},
       {"materials", Materials()},
       {"textures", Json::Array({Json::Object({{"source", 0}}), Json::Object({{"source", 1}})})},
       {"images", Json::Array({Json::Object({{"uri", PercentEncode(name + "_color.png")}}),
                               Json::Object({{"uri", PercentEncode(name + "_normal.png")}})})},
       {"accessors", Accessors(low, high)},
       {"bufferViews",
        Json::Array(
            {Json::Object({{"buffer", 0}, {"byteLength", sizeof(vertices)}, {"byteStride", sizeof(Vertex)}}),
             Json::Object(
                 {{"buffer", 0}, {"byteOffset", sizeof(vertices)}, {"byteLength", sizeof(indices)}})})},
       {"buffers", One({{"uri", PercentEncode(name + ".bin")}, {"byteLength", buffer.size()}})}});
  return {gltf.Text(), buffer};
}

}  // namespace kiln::views
