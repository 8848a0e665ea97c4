#pragma once

#include <span>
#include <vector>

#include "jobs/media/fbx/arrays.h"
#include "jobs/media/imported/model_builder.h"

namespace kiln::fbx {

// One slider of a blend shape. It passes through its in-between shapes on the way to the last, and each shape
// is a morph target.
class ShapeChannel {
 public:
  static constexpr std::string_view kProperty = "DeformPercent";

  ShapeChannel(const Object& channel, Arrays& arrays);

  const Object& object() const { return *channel_; }
  double rest_percent() const { return channel_->Number(kProperty, (*channel_)[kProperty].Number()); }

  // Appends the weight of each of its shapes when the slider stands at `percent`.
  void AppendWeights(double percent, std::vector<float>& weights) const;

  // Appends a morph target for each of its shapes to every primitive. Unless `needed`, they are empty.
  void AppendTargets(bool needed, Arrays& arrays, ModelBuilder::Built& built) const;

 private:
  // Where on the slider a shape is reached in full. At 0 there is none.
  struct Stop {
    double percent;
    int shape;
  };

  const Object* channel_;
  std::vector<const Object*> shapes_;
  // In rising order.
  std::vector<Stop> stops_;
  // Blender's vertex group, if the shape has one: how much of each offset applies.
  std::vector<double> offset_percents_;
};

std::vector<ShapeChannel> ReadShapeChannels(const Object& geometry, Arrays& arrays);

}  // namespace kiln::fbx
