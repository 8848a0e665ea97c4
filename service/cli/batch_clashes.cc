#include "service/cli/batch_clashes.h"

#include <fmt/core.h>

#include <set>

#include "base/files.h"
#include "base/text.h"

namespace kiln {

bool ClashFinder::WaitsFor(int job, int other) const {
  std::set<int> seen;
  for (std::vector<int> pending = {job}; !pending.empty();) {
    const std::set<int>& after = jobs_[pending.back()].after;
    pending.pop_back();
    for (const int earlier : after) {
      if (seen.insert(earlier).second) pending.push_back(earlier);
    }
  }
  return seen.contains(other);
}

std::vector<Problem> ClashFinder::Add(int job, const std::string& run, const internal::Delivered& delivered) {
  const Path here = RealPath(".");
  std::map<std::pair<int, std::string>, std::vector<std::string>> files_by_writer;
  for (const internal::Delivered::File& file : delivered.files()) {
    const auto [entry, is_new] = writers_.try_emplace(file.path());
    const Writer other = std::exchange(entry->second, {job, run, file.sha256()});
    if (!is_new && other.sha256 != file.sha256() && !file.updated())
      files_by_writer[{other.job, other.run}].push_back(Path(file.path()).lexically_relative(here));
  }
  std::vector<Problem> problems;
  for (const auto& [other, files] : files_by_writer) {
    const bool is_ordered = WaitsFor(job, other.first);
    problems.push_back({is_ordered ? Severity::kWarning : Severity::kError, ProblemCode("duplicate-output"),
                        jobs_[job].place,
                        Printable(fmt::format(
                            R"(the jobs "{}" and "{}" both wrote {}; give them different folders or names{})",
                            other.second, run, JoinNames(files, 3),
                            is_ordered ? "" : R"(, or say with "after" whose files should stay)"))});
  }
  return problems;
}

}  // namespace kiln
