#include "jobs/gallery/selection.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parse_number.h"
#include "base/text.h"
#include "formats/effects/art_files.h"

namespace kiln::gallery {
namespace {

constexpr std::array kPrototypes = {"cleave", "react_electrocute", "react_freeze", "react_holy_fire"};

// Returns the catalogue's entries, and then the user's effects that are not in it.
std::vector<CatalogueEntry> EntriesOf(const EffectLibrary& library) {
  std::vector<CatalogueEntry> entries = library.Catalogue();
  for (const std::string& key : library.UncataloguedKeys()) entries.push_back({.key = key});
  return entries;
}

bool Matches(const std::string& selector, const CatalogueEntry& entry) {
  return selector == "all" || selector == entry.group || selector == SectionOf(entry) ||
         MatchesGlob(selector, entry.key);
}

std::string SuggestionsFor(const std::string& selector, const std::vector<CatalogueEntry>& entries) {
  std::set<std::string> known;
  for (const CatalogueEntry& entry : entries) known.insert({entry.key, entry.group, SectionOf(entry)});
  known.erase("");
  std::vector<std::string> nearest;
  std::vector<std::string> others;
  for (const std::string& name : known)
    (name.ends_with(':' + selector) || name.ends_with('_' + selector) ? nearest : others).push_back(name);
  std::ranges::copy(NearestNames(selector, others, 3 - std::min<size_t>(nearest.size(), 3)),
                    std::back_inserter(nearest));
  return JoinNames(nearest, 6);
}

}  // namespace

std::optional<size_t> ReadPage(std::span<const std::string> selectors, size_t pages, Problems& problems) {
  if (selectors.size() > 1) problems.Error("unknown-selector", {}, "give one page:N, or use --all-pages");
  if (selectors.empty() || problems.has_errors()) return std::nullopt;
  const std::string& selector = selectors[0];
  const int64_t page = IntegerOfWord(selector.substr(selector.find(':') + 1)).value_or(0);
  if (page >= 1 && static_cast<size_t>(page) <= pages) return page - 1;
  problems.Error("unknown-selector", {},
                 fmt::format("there is no \"{}\"; the selection has {}, from page:1",
                             Printable(selector, 100), CountOf(pages, "page")));
  return std::nullopt;
}

Selection Select(const EffectLibrary& library, std::span<const std::string> selectors, bool takes_all,
                 Problems& problems) {
  std::vector<std::string> names;
  std::vector<std::string> pages;
  for (const std::string& selector : selectors)
    (selector.starts_with("page:") ? pages : names).push_back(selector);
  if (names.empty() && (takes_all || !pages.empty())) names = {"all"};
  if (names.empty()) names.assign(kPrototypes.begin(), kPrototypes.end());

  const std::vector<CatalogueEntry> entries = EntriesOf(library);
  Selection selection;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    std::vector<std::string> keys;
    for (const CatalogueEntry& entry : entries) {
      if (Matches(name, entry)) keys.push_back(entry.key);
    }
    if (keys.empty() && library.HasEffect(name)) keys = {name};
    if (keys.empty()) {
      problems.Error("unknown-selector", {},
                     fmt::format("\"{}\" matches no key or group; the nearest are {}", Printable(name, 100),
                                 SuggestionsFor(name, entries)));
    }
    for (const std::string& key : keys) {
      if (!seen.insert(key).second) continue;
      library.HasEffect(key)
          ? selection.keys.push_back(key)
          : problems.Warning("no-effect", {},
                             fmt::format("\"{}\" has no effect yet, and was left out", Printable(key, 100)));
    }
  }
  if (selection.keys.empty() && !problems.has_errors())
    problems.Error("no-effect", {}, "nothing that was selected has an effect");
  selection.pages = (selection.keys.size() + kPerPage - 1) / kPerPage;
  if (const std::optional<size_t> page = ReadPage(pages, selection.pages, problems)) {
    std::vector<std::string>& keys = selection.keys;
    keys.erase(keys.begin(), keys.begin() + *page * kPerPage);
    keys.resize(std::min(keys.size(), kPerPage));
  }
  return selection;
}

std::string DescribeCoverage(const EffectLibrary& library, Problems& problems) {
  std::vector<std::string> sections;
  // For each section, the keys without an effect and the keys with one.
  std::map<std::string, std::array<std::vector<std::string>, 2>> keys;
  std::array<int, 2> totals{};
  for (const CatalogueEntry& entry : library.Catalogue()) {
    const std::string section = entry.group.empty() ? "(no group)" : SectionOf(entry);
    if (!keys.contains(section)) sections.push_back(section);
    const std::optional<Effect> effect =
        library.HasEffect(entry.key) ? library.FindEffect(entry.key, {}) : std::nullopt;
    const int has = effect && !(effect->layers.empty() && effect->lights.empty()) ? 1 : 0;
    keys[section][has].push_back(entry.key);
    ++totals[has];
  }
  std::string text;
  for (const std::string& section : sections) {
    const auto& [without, with] = keys.at(section);
    text += fmt::format("{}: {} of {}\n", Printable(section), with.size(), with.size() + without.size());
    if (!with.empty()) text += fmt::format("  with: {}\n", Printable(JoinNames(with, SIZE_MAX), SIZE_MAX));
    if (!without.empty())
      text += fmt::format("  missing: {}\n", Printable(JoinNames(without, SIZE_MAX), SIZE_MAX));
  }
  if (totals[0] > 0)
    problems.Error("no-effect", {},
                   fmt::format("there is no effect for {} of the catalogue", CountOf(totals[0], "key")));
  return text + fmt::format("total: {} of {}\n", totals[1], totals[0] + totals[1]);
}

}  // namespace kiln::gallery
