#include "formats/fbx/take_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/fbx/materials.h"

namespace kiln::fbx {
namespace {

class TakeChecker {
 public:
  TakeChecker(const Object& stack, const Take& take, std::span<const SceneNode> nodes,
              const Document& document)
      : stack_(stack), take_(take), nodes_(nodes), document_(document) {}

  void Check() const {
    for (const SceneNode& node : nodes_) {
      if (!node.drawn) continue;
      for (const Object* material : node.model->SourcesOf("Material")) CheckMaterial(*material);
      for (const Object* cache : node.geometry->SourcesOf("Deformer", "VertexCacheDeformer")) {
        Refuse(*cache, fmt::format("moves \"{}\" by a geometry cache", node.model->name),
               "use bones or blend shapes");
      }
    }
    const std::vector<const Object*> constraints = document_.ObjectsOf("Constraint");
    const std::set<const Object*> moving = constraints.empty() ? std::set<const Object*>() : FindMoving();
    for (const Object* constraint : constraints) CheckConstraint(*constraint, moving);
  }

 private:
  void Refuse(const Object& cause, const std::string& deed, const char* advice) const {
    document_.problems().Error(
        "unsupported-feature", document_.PlaceOf(*cause.record),
        fmt::format("the clip \"{}\" {}, which Kiln does not read; {}", stack_.name, deed, advice));
  }

  void CheckMaterial(const Object& material) const {
    std::vector<std::string_view> changing = take_.VaryingProperties(material);
    for (const auto& [source, property] : material.sources) {
      if (source->kind() == "Texture" && !take_.VaryingProperties(*source).empty())
        changing.push_back(property);
    }
    for (const std::string_view property : changing) {
      const std::string deed =
          fmt::format("animates {} of the material \"{}\"", Printable(property, 100), material.name);
      if (GivesColorOrOpacity(property)) {
        Refuse(material, deed, "remove those keys");
      } else {
        document_.problems().Warning(
            "unsupported-feature", document_.PlaceOf(*material.record),
            fmt::format("the clip \"{}\" {}, which was left out", stack_.name, deed));
      }
    }
  }

  // Returns the nodes that the take moves, and all below them.
  std::set<const Object*> FindMoving() const {
    const auto moves = [](std::string_view property) {
      return std::ranges::count(Transform::kProperties, property) > 0;
    };
    std::set<const Object*> moving;
    for (const SceneNode& node : nodes_) {
      const bool carried = node.parent >= 0 && moving.contains(nodes_[node.parent].model);
      if (carried || std::ranges::any_of(take_.VaryingProperties(*node.model), moves))
        moving.insert(node.model);
    }
    return moving;
  }

  // An export that bakes its constraints has curves on what they drive.
  void CheckConstraint(const Object& constraint, const std::set<const Object*>& moving) const {
    if (constraint.subclass() == "Character" || constraint.Integer("Active", 1) == 0) return;
    const Object* driven = nullptr;
    bool driver_moves = false;
    for (const auto& [source, role] : constraint.sources) {
      if (AsciiLower(role).starts_with("constrained object") || role == "First Joint") {
        driven = source;
      } else if (role != "End Joint") {
        driver_moves = driver_moves || moving.contains(source);
      }
    }
    const auto is_keyed = [&](std::string_view property) {
      return !take_.TrackOf(*driven, property).empty();
    };
    if (driven == nullptr || !driver_moves || std::ranges::any_of(Transform::kProperties, is_keyed)) return;
    Refuse(constraint, fmt::format(R"(moves "{}" by the constraint "{}")", driven->name, constraint.name),
           "export it with Bake Animation");
  }

  const Object& stack_;
  const Take& take_;
  std::span<const SceneNode> nodes_;
  const Document& document_;
};

}  // namespace

void CheckTake(const Object& stack, const Take& take, std::span<const SceneNode> nodes,
               const Document& document) {
  TakeChecker(stack, take, nodes, document).Check();
}

}  // namespace kiln::fbx
