// Which effects a gallery shows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/effects/library.h"

namespace kiln::gallery {

inline constexpr size_t kPerPage = 9;

struct Selection {
  // The keys, in the order of the selectors, and for one selector in that of the catalogue. All have effects.
  std::vector<std::string> keys;
  // How many pages the whole selection fills, even if `page:N` has picked one.
  size_t pages = 0;
};

// Finds the effects that the selectors name. A `page:N` alone is a page of all the effects. With no selector,
// it returns all if `takes_all`, and otherwise a few samples.
Selection Select(const EffectLibrary& library, std::span<const std::string> selectors, bool takes_all,
                 Problems& problems);

// Returns the index of the page that a "page:N" selector picks, or nothing if there is none or an error.
std::optional<size_t> ReadPage(std::span<const std::string> selectors, size_t pages, Problems& problems);

// Returns the side of the square grid that shows this many panels. Fewer panels each get more room.
inline int SideFor(size_t count) { return count > 4 ? 3 : count > 1 ? 2 : 1; }

// Lists which keys of each group and family have an effect. It reports an error if any key has none.
std::string DescribeCoverage(const EffectLibrary& library, Problems& problems);

}  // namespace kiln::gallery
