// Turns a job's flags or manifest into the sprites that it asks for.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/bake/manifest.h"
#include "jobs/bake/steps.h"

namespace kiln::bake {
namespace {

// Returns the files with one spelling for each. A model that a manifest names in two letter cases is in the
// tree twice. `known` maps each FoldPath to the first spelling that was seen.
std::vector<std::string> InOneSpelling(const std::vector<std::string>& files, const InputTree& inputs,
                                       std::map<std::string, std::string>& known) {
  std::set<std::string> found;
  for (const std::string& file : files) {
    const std::string& first = known.try_emplace(FoldPath(file), file).first->second;
    Problems ignored;
    const bool is_same = first == file || inputs.Read(first, ignored) == inputs.Read(file, ignored);
    found.insert(is_same ? first : file);
  }
  return {found.begin(), found.end()};
}

}  // namespace

std::vector<SpriteRequest> RequestsOf(const v1::BakeJob& job, const InputTree& inputs, Problems& problems) {
  if (!job.manifest().empty()) {
    const std::optional<std::string> bytes = inputs.Read(job.manifest(), problems);
    const FindFiles find_files =
        [&, known = std::map<std::string, std::string>()](std::string_view reference) mutable {
          return InOneSpelling(inputs.Match(job.manifest(), reference), inputs, known);
        };
    return bytes ? ReadManifest(*bytes, job.manifest(), job.settings(), find_files, problems)
                 : std::vector<SpriteRequest>();
  }
  if (const std::string reason = WhyNotTypedName(job.name()); !reason.empty())
    problems.Error("bad-name", {job.models(0)}, reason);
  const auto name_of = [&](const std::string& model) {
    return job.name().empty() ? std::string(StemOf(model)) : job.name();
  };
  if (MakesVariants(job.settings())) {
    return {{name_of(job.models(0)), {job.models().begin(), job.models().end()}, job.settings()}};
  }
  std::vector<SpriteRequest> requests;
  std::set<std::string_view> seen;
  for (const std::string& model : job.models()) {
    if (seen.insert(model).second) requests.push_back({name_of(model), {model}, job.settings()});
  }
  return requests;
}

void CheckNames(const std::vector<SpriteRequest>& requests, Problems& problems) {
  std::map<std::string_view, std::string_view> by_name;
  std::set<std::string> lower_case_names;
  for (const SpriteRequest& request : requests) {
    const std::string& model = request.models.front();
    const auto [first, is_new] = by_name.emplace(request.name, model);
    if (!is_new) {
      problems.Error("duplicate-output", {model},
                     fmt::format("this and {} would both be baked into \"{}\"; rename one, give one a name "
                                 "in a bake.json, or bake them apart",
                                 first->second, request.name));
    } else if (!lower_case_names.insert(FoldPath(request.name)).second) {
      problems.Warning("duplicate-output", {model},
                       "another model's name differs only in case, and on Windows or macOS their sprites "
                       "would share a folder; rename one");
    }
  }
}

void Select(const v1::BakeJob& job, std::vector<SpriteRequest>& requests, Problems& problems) {
  std::vector<std::string_view> names;
  names.reserve(requests.size());
  for (const SpriteRequest& request : requests) names.emplace_back(request.name);
  for (const std::string& pattern : job.only()) {
    if (std::ranges::any_of(names, [&](std::string_view name) { return MatchesGlob(pattern, name); }))
      continue;
    problems.Error("unknown-sprite", {job.manifest(), "/sprites"},
                   fmt::format(R"(--only "{}" matches no sprite; the nearest is "{}")", pattern,
                               NearestName(pattern, names)));
  }
  std::erase_if(requests, [&](const SpriteRequest& request) { return !IsSelected(request.name, job); });
}

}  // namespace kiln::bake
