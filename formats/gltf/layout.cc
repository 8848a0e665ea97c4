#include "formats/gltf/layout.h"

#include <algorithm>

#include "formats/bytes.h"

namespace kiln::gltf {
namespace {

template <typename Stored>
double Load(const char* bytes) {
  return static_cast<double>(LoadNumber<Stored>(bytes));
}

constexpr std::array<ComponentType, 6> kComponentTypes = {{
    {5120, "byte", 1, false, 127, Load<int8_t>},
    {5121, "ubyte", 1, true, 255, Load<uint8_t>},
    {5122, "short", 2, false, 32767, Load<int16_t>},
    {5123, "ushort", 2, true, 65535, Load<uint16_t>},
    {5125, "uint", 4, true, 4294967295.0F, Load<uint32_t>},
    {5126, "float", 4, false, 1, Load<float>},
}};

}  // namespace

const ComponentType* FindComponentType(int64_t code) {
  const auto* type = std::ranges::find(kComponentTypes, code, &ComponentType::code);
  return type != kComponentTypes.end() ? type : nullptr;
}

std::optional<ElementLayout> FindLayout(std::string_view type, int64_t component_code) {
  const ComponentType* component = FindComponentType(component_code);
  if (component == nullptr) return std::nullopt;
  if (type == "SCALAR") return ElementLayout{component};
  const int rows = type.size() == 4 ? type.back() - '0' : 0;
  if (rows < 2 || rows > 4 || !(type.starts_with("VEC") || type.starts_with("MAT"))) return std::nullopt;
  return ElementLayout{component, rows, type.starts_with("MAT") ? rows : 1};
}

}  // namespace kiln::gltf
