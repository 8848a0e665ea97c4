#include "formats/model/stand_ins.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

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

std::vector<bool> FindHullsAndLaterLods(std::span<const std::string> names,
                                        std::span<const std::string> mesh_names) {
  // As in Unity, levels are numbered across the model, so "Oak_LOD0" may give way to "Oak_Billboard_LOD1".
  int64_t first_level = INT64_MAX;
  for (const std::string& name : names) {
    if (const std::optional<DetailLevel> level = LevelOfName(name))
      first_level = std::min(first_level, level->number);
  }
  // Beside "Oak_LOD1", a plain "Oak" is level 0.
  std::set<std::string> plain_names;
  for (const std::string& name : mesh_names) plain_names.insert(AsciiLower(name));
  std::vector<bool> stand_ins;
  for (const std::string& name : names) {
    const std::optional<DetailLevel> level = LevelOfName(name);
    const bool is_later = level && level->number > (plain_names.contains(level->object) ? 0 : first_level);
    stand_ins.push_back(is_later || IsCollisionHull(name));
  }
  return stand_ins;
}

}  // namespace kiln
