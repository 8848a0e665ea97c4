#include "jobs/media/imported/stand_ins.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/parse_number.h"
#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {
namespace {

bool IsCollisionHull(std::string_view name) {
  constexpr std::array kPrefixes = {"UCX_", "UBX_", "UCP_", "USP_", "MCDCX_"};
  const std::string_view without_namespace = name.substr(name.rfind(':') + 1);
  return std::ranges::any_of(kPrefixes,
                             [&](const char* prefix) { return without_namespace.starts_with(prefix); }) ||
         HasEnding(name, {"-colonly", "-convcolonly"});
}

struct DetailLevel {
  std::string object;
  int64_t number;
};

// "Oak_LOD2" is level 2 of "oak". So is "Oak_LOD2_Mesh.004", as Blender's older OBJ exporter has it.
std::optional<DetailLevel> LevelOfName(std::string_view name) {
  constexpr std::string_view kMark = "_lod";
  const std::string lower = AsciiLower(name);
  for (size_t mark = 0; (mark = lower.find(kMark, mark)) != std::string::npos; ++mark) {
    const std::string_view rest = name.substr(mark + kMark.size());
    const std::optional<int64_t> number = IntegerOfWord(rest.substr(0, rest.find_first_of("._ ")));
    if (number) return DetailLevel{lower.substr(0, mark), *number};
  }
  return std::nullopt;
}

}  // namespace

std::vector<bool> FindStandIns(std::span<const std::string> names, std::span<const std::string> mesh_names) {
  std::map<std::string, int64_t> first_levels;
  // Beside "Oak_LOD1", a plain "Oak" is level 0.
  for (const std::string& name : mesh_names) first_levels[AsciiLower(name)] = 0;
  for (const std::string& name : names) {
    if (const std::optional<DetailLevel> level = LevelOfName(name)) {
      int64_t& first = first_levels.try_emplace(level->object, level->number).first->second;
      first = std::min(first, level->number);
    }
  }
  std::vector<bool> stand_ins;
  for (const std::string& name : names) {
    const std::optional<DetailLevel> level = LevelOfName(name);
    stand_ins.push_back(IsCollisionHull(name) || (level && level->number > first_levels.at(level->object)));
  }
  return stand_ins;
}

}  // namespace kiln
