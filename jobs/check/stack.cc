#include "jobs/check/stack.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "jobs/media/pack/opened_pack.h"
#include "jobs/references.h"

namespace kiln::check {
namespace {

// One pack's say on a key.
struct Bid {
  size_t layer;
  // Null for lighting.
  const art::Entry* entry;
  std::string value;
};

// By key, lowest pack first.
using Bids = std::map<std::string, std::vector<Bid>, decltype(&NaturallyBefore)>;

class Stack {
 public:
  // `pack` must outlive this.
  void Add(const art::OpenedPack& pack, const std::string& name) {
    names_.push_back(name);
    if (pack.is_refused) return;
    for (size_t i = 0; i < pack.models.size(); ++i)
      AddEntry(pack.manifest.models[i], pack.models[i].problems);
    for (size_t i = 0; i < pack.surfaces.size(); ++i) AddEntry(pack.manifest.surfaces[i], pack.surfaces[i]);
    for (const auto& [key, by_day] : pack.manifest.lighting) {
      for (const auto& [day, value] : by_day) {
        BidsOf("lighting")[day.empty() ? key : fmt::format("{}.{}", day, key)].push_back(
            {names_.size() - 1, nullptr, value});
      }
      if (by_day.contains("")) OverrideDays(key, by_day);
    }
  }

  void Print(Context& context) {
    for (const char* table : {"model", "terrain", "steep", "material", "lighting"}) {
      for (const auto& [key, bids] : BidsOf(table)) {
        std::vector<std::string> beaten;
        std::transform(bids.rbegin() + 1, bids.rend(), std::back_inserter(beaten),
                       [&](const Bid& bid) { return names_[bid.layer]; });
        const Bid& winner = bids.back();
        context.Print(fmt::format("{:<9}{:<22}{}{}{}", table, key + ' ', names_[winner.layer],
                                  winner.value.empty() ? "" : " = " + winner.value,
                                  beaten.empty() ? "" : ", over " + JoinNames(beaten)));
        if (winner.entry != nullptr) drawn_[winner.entry->credit].push_back(fmt::format("{} {}", table, key));
      }
    }
    if (!drawn_.empty()) context.Print("");
    for (const auto& [credit, keys] : drawn_) {
      context.Print(fmt::format("credit   {}, with {}, under {}: {}", credit.author, credit.tool,
                                credit.license, JoinNames(keys, keys.size())));
    }
  }

 private:
  Bids& BidsOf(const std::string& table) { return bids_.try_emplace(table, NaturallyBefore).first->second; }

  // What is dropped leaves the key to the packs below.
  void AddEntry(const art::Entry& entry, const Problems& problems) {
    if (problems.has_errors()) return;
    for (const std::string& target : entry.targets)
      BidsOf(entry.table)[target].push_back({names_.size() - 1, &entry});
  }

  // A pack's value for any day beats a lower pack's for one kind of day.
  void OverrideDays(const std::string& key, const std::map<std::string, std::string>& by_day) {
    for (const std::string day : art::kDays) {
      const auto lower = BidsOf("lighting").find(fmt::format("{}.{}", day, key));
      if (by_day.contains(day) || lower == BidsOf("lighting").end()) continue;
      lower->second.push_back({names_.size() - 1, nullptr, by_day.at("")});
    }
  }

  std::vector<std::string> names_;
  std::map<std::string, Bids> bids_;
  std::map<art::Credit, std::vector<std::string>> drawn_;
};

}  // namespace

absl::Status ReportStack(const v1::CheckTask& task, const InputTree& inputs, Context& context) {
  std::vector<art::OpenedPack> opened;
  opened.reserve(task.stack_size());
  Stack stack;
  for (const v1::CheckTask::Layer& layer : task.stack()) {
    KILN_ASSIGN_OR_RETURN(art::OpenedPack pack, art::OpenPack(inputs, layer.path(), context));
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
