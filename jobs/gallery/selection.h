// Which effects a gallery shows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/effects/library.h"

namespace kiln::gallery {

inline constexpr size_t kPerPage = 9;

struct Selection {
  // In the order of the selectors, and within one, of the catalogue. Each has an effect.
  std::vector<std::string> keys;
  // Of all that was selected, before `page:N` took its part.
  size_t pages = 0;
};

// With no selector but a page, it takes everything. With none at all, it does so only if `takes_all`.
Selection Select(const EffectLibrary& library, std::span<const std::string> selectors, bool takes_all,
                 Problems& problems);

// The index of the page that some "page:N" selectors choose. Nothing if there are none, or after an error.
std::optional<size_t> ReadPage(std::span<const std::string> selectors, size_t pages, Problems& problems);

// A few get more room than nine do.
inline int SideFor(size_t count) { return count > 4 ? 3 : count > 1 ? 2 : 1; }

// For each group and family, which keys have an effect. Those that have none are errors.
std::string DescribeCoverage(const EffectLibrary& library, Problems& problems);

}  // namespace kiln::gallery
