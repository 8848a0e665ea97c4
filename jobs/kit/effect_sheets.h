// Bakes 3D effects into flipbook sheets, with a task for each effect.
#pragma once

#include "jobs/kit/effect_tasks.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {

class EffectSheetPlanner {
 public:
  // Of the `recording`, only the rate and the hour count.
  EffectSheetPlanner(const v1::EffectOptions& options, const v1::Recording& recording, Problems& problems);

  // Returns what to bake of an effect. That has no parts if the effect lacks those that were asked for.
  v1::EffectSheets Order(const std::string& key, const Effect& effect);
  // Adds the task that fills an order, which `spec` holds.
  void AddOrder(const v1::EffectSheets& order, const google::protobuf::Message& spec,
                const EffectNeeds& needs, const InputTree& inputs, v1::Plan& plan);
  // Adds the task that indexes the sheets, with those that are already in `folder`.
  void AddIndex(const google::protobuf::Message& spec, const std::optional<std::string>& folder,
                const InputTree& inputs, v1::Plan& plan) const;

 private:
  const v1::EffectOptions& options_;
  const v1::Recording& recording_;
  Problems& problems_;
  // The sheets' names, by their folded forms.
  std::map<std::string, std::string> names_;
  // The files that the effects and their characters are made of.
  std::set<std::string> sources_;
};

// Bakes and writes the sheets of an order. With `keeps_targets` unset, a part is baked for one target, since
// a game plays it once for each.
absl::Status WriteEffectSheets(const v1::EffectSheets& order, const Performance& performance,
                               bool keeps_targets, const v1::EffectOptions& options, StageOptions stage,
                               Context& context, OutputTree& outputs);

}  // namespace kiln
