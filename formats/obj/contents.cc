#include "formats/obj/contents.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/model/stand_ins.h"
#include "formats/obj/statements.h"

namespace kiln::obj {
namespace {

// A line may name several libraries, and a name may hold spaces, so only ".mtl " parts them.
void AddLibraries(std::string_view names, std::vector<std::string>& libraries) {
  constexpr std::string_view kEnd = ".mtl ";
  const std::string lower = AsciiLower(names);
  for (size_t start = 0; start < names.size() && std::ssize(libraries) <= limits::kObjLibraries;) {
    const size_t mark = lower.find(kEnd, start);
    const size_t end = mark == std::string::npos ? names.size() : mark + kEnd.size() - 1;
    std::string name = WithForwardSlashes(names.substr(start, end - start));
    std::erase(name, '"');
    if (std::ranges::count(libraries, name) == 0) libraries.push_back(std::move(name));
    start = lower.find_first_not_of(' ', end);
  }
}

void MarkStandIns(std::vector<Run>& runs) {
  std::vector<std::string> names;
  std::vector<std::string> mesh_names;
  for (const Run& run : runs) {
    names.insert(names.end(), {run.object, run.group});
    mesh_names.push_back(run.group.empty() ? run.object : run.group);
  }
  const std::vector<bool> stand_ins = FindHullsAndLaterLods(names, mesh_names);
  for (size_t i = 0; i < runs.size(); ++i) runs[i].drawn = !stand_ins[2 * i] && !stand_ins[2 * i + 1];
}

}  // namespace

Contents ListContents(std::string_view bytes) {
  Contents contents;
  Run current;
  const auto finish_run = [&] {
    if (current.face_count > 0) contents.runs.push_back(current);
    current.face_count = 0;
  };
  Statements statements(bytes);
  for (Statement statement; statements.Next(statement) && std::ssize(contents.runs) <= limits::kObjRuns;) {
    const std::string& keyword = statement.keyword;
    if (keyword == "f" && current.face_count++ == 0) current.line = statement.line;
    if (keyword == "mtllib") AddLibraries(statement.rest, contents.libraries);
    if (keyword != "o" && keyword != "g" && keyword != "usemtl") continue;
    finish_run();
    (keyword == "o"   ? current.object
     : keyword == "g" ? current.group
                      : current.material) = Printable(statement.rest, 300);
    if (keyword == "o") current.group.clear();
  }
  finish_run();
  MarkStandIns(contents.runs);
  return contents;
}

Library MergeLibraries(const Contents& contents, std::string_view model_name, const LoadLibrary& load) {
  Library merged;
  for (const std::string& reference : contents.libraries) merged.merge(load(reference));
  const bool names_materials =
      std::ranges::any_of(contents.runs, [](const Run& run) { return !run.material.empty(); });
  const std::string namesake = std::string(StemOf(model_name)) + ".mtl";
  const bool wants_one = names_materials || !contents.libraries.empty();
  if (merged.empty() && wants_one && std::ranges::count(contents.libraries, namesake) == 0)
    merged = load(namesake);
  if (!names_materials && merged.size() == 1) merged.emplace("", merged.begin()->second);
  return merged;
}

}  // namespace kiln::obj
