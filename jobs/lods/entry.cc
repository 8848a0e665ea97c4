#include "jobs/lods/entry.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/tree_path.h"
#include "jobs/kit/views_level.h"
#include "jobs/lods/file_names.h"

namespace kiln::lods {
namespace {

// Returns the line of a key that the client requires. A blank value gets a stand-in, which the line points
// out.
std::string RequiredLine(const char* key, const std::string& value, const char* stand_in) {
  if (!absl::StripAsciiWhitespace(value).empty()) return art::TextLine(key, value);
  return fmt::format("{}  # This is a stand-in: edit it, or give --{}.", art::TextLine(key, stand_in), key);
}

void AppendModel(const v1::LodsJob& job, const std::string& id, std::vector<std::string>& lines) {
  // The client would take any model that has views for a tree.
  const std::string category = job.foliage() ? "tree" : "rock";
  lines.insert(lines.end(), {"[[model]]", RequiredLine("id", id, "0x02000000"),
                             art::TextLine("category", job.category().empty() ? category : job.category())});
  if (job.foliage()) lines.emplace_back("foliage = true");
  lines.insert(lines.end(),
               {RequiredLine("author", job.author(), "Unknown"), RequiredLine("tool", job.tool(), "Unknown"),
                RequiredLine("license", job.license(), "Unknown")});
}

void AppendLevel(const v1::LodsJob& job, const Level& level, std::vector<std::string>& lines) {
  const std::string file = JoinPath(job.folder_in_pack(), FileNames(job).Of(level.name + ".gltf"));
  lines.emplace_back();
  std::ranges::move(art::LevelLines(file, level.views), std::back_inserter(lines));
  if (level.shadows_only) lines.emplace_back("shadows_only = true");
  if (level.end) lines.push_back("distance = " + DistanceText(*level.end));
}

}  // namespace

std::string DistanceText(double metres) {
  return fmt::format("{:.{}f}", metres, std::max(0, 2 - static_cast<int>(std::floor(std::log10(metres)))));
}

std::vector<std::string> EntryLines(const v1::LodsJob& job, std::span<const Level> levels) {
  std::vector<std::string> lines;
  for (int i = 0; i < std::max(job.ids_size(), 1); ++i) {
    if (i > 0) lines.emplace_back();
    AppendModel(job, job.ids().empty() ? "" : job.ids(i), lines);
    for (const Level& level : levels) AppendLevel(job, level, lines);
  }
  return lines;
}

}  // namespace kiln::lods
