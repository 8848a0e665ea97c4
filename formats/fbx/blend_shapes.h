#pragma once

#include <span>
#include <vector>

#include "formats/fbx/arrays.h"
#include "formats/model/model_builder.h"

namespace kiln::fbx {

// One slider of a blend shape. It passes through its in-between shapes on the way to the last, and each shape
// is a morph target.
class ShapeChannel {
 public:
  ShapeChannel(const Object& channel, Arrays& arrays);
  // FBX 2011 has the shape within its geometry, and the slider as a property of that.
  ShapeChannel(const Object& geometry, const Record& shape);

  // Where the slider is, for a take to move it.
  const Object& owner() const { return *owner_; }
  std::string_view property() const { return property_; }
  double rest_percent() const { return owner_->Number(property_, (*owner_)[property_].Number()); }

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

  const Object* owner_;
  std::string_view property_ = "DeformPercent";
  std::vector<const Record*> shapes_;
  // Sorted by percent, so that a slider's position can be looked up.
  std::vector<Stop> stops_;
  // Blender's vertex group, if the shape has one: how much of each offset applies.
  std::vector<double> offset_percents_;
};

std::vector<ShapeChannel> ReadShapeChannels(const Object& geometry, Arrays& arrays);

}  // namespace kiln::fbx
