#pragma once

#include <map>
#include <vector>

#include "formats/fbx/arrays.h"
#include "formats/model/model_builder.h"

namespace kiln::fbx {

// One slider of a blend shape. It passes through its in-between shapes to the last; each is a morph target.
class ShapeChannel {
 public:
  // Which way each primitive's vertices face at rest. A mesh's channels share it, so it is worked out once.
  using RestFacings = std::map<size_t, std::vector<glm::vec3>>;

  ShapeChannel(const Object& channel, Arrays& arrays);
  // FBX 2011 has the shape within its geometry, and the slider as a property of that.
  ShapeChannel(const Object& geometry, const Record& shape);

  // These return the object and the property that hold the slider, which a take may animate.
  const Object& owner() const { return *owner_; }
  std::string_view property() const { return property_; }
  double rest_percent() const { return owner_->Number(property_, (*owner_)[property_].Number()); }

  // Appends the weight of each of its shapes when the slider stands at `percent`.
  void AppendWeights(double percent, std::vector<float>& weights) const;

  // Appends a morph target for each of its shapes to every primitive. Unless `needed`, they are empty.
  void AppendTargets(bool needed, Arrays& arrays, ModelBuilder::BuiltMesh& built,
                     RestFacings& rest_facings) const;

 private:
  // A place on the slider at which a shape is reached in full. The stop at 0 has no shape.
  struct Stop {
    double percent;
    int shape;
  };

  const Object* owner_;
  std::string_view property_ = "DeformPercent";
  std::vector<const Record*> shapes_;
  // These are sorted by percent, so that a slider's position can be looked up.
  std::vector<Stop> stops_;
  // Blender's vertex group, if the shape has one: how much of each offset applies.
  std::vector<double> offset_percents_;
};

std::vector<ShapeChannel> ReadShapeChannels(const Object& geometry, Arrays& arrays);

}  // namespace kiln::fbx
