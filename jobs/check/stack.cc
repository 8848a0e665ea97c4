// `kiln check --stack`: works out which of several art packs supplies each thing.
#include <fmt/core.h>

#include "base/text.h"
#include "formats/artpack/opened_pack.h"
#include "formats/references.h"
#include "jobs/check/steps.h"

namespace kiln::check {
namespace {

// What one pack offers for a key.
struct Contender {
  size_t layer;
  // This is null for lighting, which has no entries.
  const art::Entry* entry;
  std::string value;
};

// The fingerprint of the first entry for an id, in the highest pack so far that has one.
struct Era {
  // How many packs had been added, counting that one.
  size_t pack_count = 0;
  std::string fingerprint;
};

// The offers for each key, lowest pack first.
using Contenders = std::map<std::string, std::vector<Contender>, decltype(&NaturallyBefore)>;

class Stack {
 public:
  // Puts a pack on top of the stack. `pack` must outlive this object.
  void Add(const art::OpenedPack& pack, const std::string& name) {
    names_.push_back(name);
    if (pack.is_refused) return;
    // An entry with an error is dropped, which leaves its keys to the packs below.
    for (size_t i = 0; i < pack.models.size(); ++i) {
      if (!pack.models[i].problems.has_errors()) AddEntry(pack.manifest.models[i]);
    }
    for (size_t i = 0; i < pack.surfaces.size(); ++i) {
      if (!pack.surfaces[i].problems.has_errors()) AddEntry(pack.manifest.surfaces[i]);
    }
    for (const art::Entry& entry : pack.manifest.settings) AddEntry(entry);
    for (const auto& [key, by_day] : pack.manifest.lighting) {
      for (const auto& [day, value] : by_day) {
        ContendersOf("lighting")[day.empty() ? key : fmt::format("{}.{}", day, key)].push_back(
            {names_.size() - 1, nullptr, value});
      }
      if (by_day.contains("")) OverrideDays(key, by_day);
    }
  }

  void Print(Context& context) {
    for (const char* table : {"model", "cover", "skin", "terrain", "steep", "material", "solid", "moon",
                              "light", "sway", "lighting"}) {
      for (const auto& [key, contenders] : ContendersOf(table)) PrintWinner(table, key, contenders, context);
    }
    if (!drawn_.empty()) context.Print("");
    for (const auto& [credit, keys] : drawn_) {
      context.Print(fmt::format("credit   {}, with {}, under {}: {}", credit.author, credit.tool,
                                credit.license, JoinNames(keys, keys.size())));
    }
  }

 private:
  Contenders& ContendersOf(const std::string& table) {
    return contenders_.try_emplace(table, NaturallyBefore).first->second;
  }

  void AddEntry(const art::Entry& entry) {
    const std::string table = entry.table == "ground_cover" ? "cover" : entry.table;
    for (const art::Target& target : entry.targets) {
      std::string key = target.id;
      if (const std::string era = EraOf(table, target); !era.empty()) key += fmt::format(" ({})", era);
      // A pack's lights or skins for an object replace all of a lower pack's, whatever their scope.
      if (!entry.scope.empty() && table != "light" && table != "skin")
        key += " in " + JoinNames(std::vector(entry.scope.begin(), entry.scope.end()));
      ContendersOf(table)[key].push_back({names_.size() - 1, &entry, entry.is_drawn ? "" : "none"});
    }
  }

  // Returns the fingerprint under which a target competes. A model or a material that has none stands for the
  // first that a lower pack has for its id.
  std::string EraOf(const std::string& table, const art::Target& target) {
    if (table != "model" && table != "material") return target.fingerprint;
    Era& first = first_eras_[{table, target.id}];
    if (first.pack_count == names_.size()) return target.fingerprint;
    first = {names_.size(), target.fingerprint.empty() ? first.fingerprint : target.fingerprint};
    return first.fingerprint;
  }

  void PrintWinner(const std::string& table, const std::string& key, const std::vector<Contender>& contenders,
                   Context& context) {
    const Contender& winner = contenders.back();
    std::vector<std::string> beaten;
    std::set<art::Credit> credits;
    size_t layer = winner.layer;
    // A pack may contend several times, as with two covers of one terrain type.
    for (auto contender = contenders.rbegin(); contender != contenders.rend(); layer = contender++->layer) {
      if (contender->layer != layer) beaten.push_back(names_[contender->layer]);
      if (contender->layer == winner.layer && contender->entry != nullptr && contender->entry->is_drawn &&
          table != "sway")
        credits.insert(contender->entry->credit);
    }
    context.Print(fmt::format("{:<9}{:<22}{}{}{}", table, key + ' ', names_[winner.layer],
                              winner.value.empty() ? "" : " = " + winner.value,
                              beaten.empty() ? "" : ", over " + JoinNames(beaten)));
    for (const art::Credit& credit : credits) drawn_[credit].push_back(fmt::format("{} {}", table, key));
  }

  // A pack's value for any day beats a lower pack's for one kind of day.
  void OverrideDays(const std::string& key, const std::map<std::string, std::string>& by_day) {
    for (const std::string day : art::kDays) {
      const auto lower = ContendersOf("lighting").find(fmt::format("{}.{}", day, key));
      if (by_day.contains(day) || lower == ContendersOf("lighting").end()) continue;
      lower->second.push_back({names_.size() - 1, nullptr, by_day.at("")});
    }
  }

  std::vector<std::string> names_;
  std::map<std::string, Contenders> contenders_;
  // The first era of each table and id.
  std::map<std::pair<std::string, std::string>, Era> first_eras_;
  std::map<art::Credit, std::vector<std::string>> drawn_;
};

}  // namespace

absl::Status ReportStack(const v1::CheckTask& task, const InputTree& inputs, Context& context) {
  std::vector<art::OpenedPack> opened;
  opened.reserve(task.stack_size());
  Stack stack;
  for (const v1::CheckTask::Layer& layer : task.stack()) {
    KILN_ASSIGN_OR_RETURN(art::OpenedPack pack,
                          art::OpenPack(inputs, layer.path(), context.threads(), context.Progress()));
    context.Print(fmt::format("{:<9}{:<22}{}{}{}{}", "pack", opened.size() + 1, layer.label(),
                              pack.manifest.name.empty() ? "" : ": ", pack.manifest.name,
                              pack.is_refused ? ", which is refused, and draws nothing" : ""));
    stack.Add(opened.emplace_back(std::move(pack)), layer.label());
  }
  context.Print("");
  stack.Print(context);
  return absl::OkStatus();
}

}  // namespace kiln::check
