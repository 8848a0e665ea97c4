#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

// Returns the height after some seconds of flight. Each bounce off the ground keeps `bounce` of the speed.
float Bounced(float height, float speed, float gravity, float bounce, float seconds) {
  for (int i = 0; i < 5 && gravity > 0; ++i) {
    const float landing = std::sqrt(speed * speed + 2 * gravity * std::max(height, 0.0F));
    const float flight = (speed + landing) / gravity;
    if (seconds < flight) break;
    if (i == 4) return 0;
    seconds -= flight;
    height = 0;
    speed = bounce * landing;
  }
  return height + (speed - gravity * seconds / 2) * seconds;
}

class Particle {
 public:
  Particle(const LiveLayer& layer, int part)
      : gravity_(layer.Scaled("gravity")), drag_(layer["drag"]), bounce_(layer["bounce"]) {
    // Directions are spread evenly over a cap of the sphere, centred on forward.
    const float along = glm::mix(1.0F, std::cos(glm::radians(layer["spread"])), layer.Random(part, 0));
    const glm::vec2 aside =
        Polar(kGoldenAngle * part + kTurn * layer.Random(0, 1), std::sqrt(std::max(1 - along * along, 0.0F)));
    const glm::vec2 pitched = Turned({along, aside.y}, Polar(glm::radians(layer["pitch"])));
    velocity_ = (layer.At({pitched.x, aside.x, pitched.y}) - layer.origin) *
                (layer["speed"] * layer.Random(part, 2, 0.45F, 1));
    start_ = layer.Around(kTurn * layer.Random(part, 3), layer["radius"] * std::sqrt(layer.Random(part, 4)));
  }

  glm::vec3 At(float seconds) const {
    const float slowed = drag_ > 0 ? (1 - std::exp(-drag_ * seconds)) / drag_ : seconds;
    const float z = gravity_ > 0 ? Bounced(start_.z, velocity_.z, gravity_, bounce_, seconds)
                                 : start_.z + velocity_.z * slowed - gravity_ * seconds * seconds / 2;
    return {glm::vec2(start_ + velocity_ * slowed), z};
  }

 private:
  float gravity_;
  float drag_;
  float bounce_;
  glm::vec3 start_;
  glm::vec3 velocity_;
};

void DrawParticles(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float born = (layer.steady ? 1 : layer["stream"]) * (i + layer.Random(i, 5)) / count;
    const float share = (layer.steady ? 1 : 1 - layer["stream"]) * layer.Random(i, 6, 0.6F, 1);
    const float lived = layer.steady ? glm::fract(layer.t - born) : layer.t - born;
    if (lived < 0 || lived >= share) continue;
    const float worn = lived / share;
    const float seconds = lived * layer.life;
    const Particle particle(layer, i);
    const float size = layer.Scaled("size") * layer.Random(i, 7, 0.7F, 1.3F) * Saturate(3.5F * (1 - worn));
    const glm::vec3 head = particle.At(seconds) + kUp * (size / 2);
    if (layer.Is("stretch")) {
      const glm::vec3 tail = particle.At(std::max(seconds - layer["stretch"], 0.0F));
      shape.Spike(tail, head, 0.75F * size, 0.75F, 4, 0, 0.2F + 2 * worn);
    } else {
      const float tone = layer.layer.solid ? layer.Random(i, 8, 0.8F, 2.8F) : 0.3F + 2 * worn;
      shape.Block(head, RandomRotation(layer, i, 7 * layer.life * share * EaseOut(worn)) * (size / 2), tone);
    }
  }
}

}  // namespace

ShapeKind Particles() {
  return {
      .summary = "Sparks, debris or motes: cubes that fly, fall and bounce.",
      .parameters = {Parameter::Count("count", 20, 1, 2000, ""),
                     Parameter::Length("size", 0.12, ""),
                     {"speed", 4.5, -100, 100, "The fastest, in tiles a second"},
                     {"pitch", 90, -90, 90,
                      "Of their middle direction, in degrees. 0 is forward, and 90 is up."},
                     {"spread", 75, 0, 180, "From that direction, in degrees"},
                     {"gravity", 10, -100, 100, "Negative ones rise"},
                     Parameter::Share("bounce", 0.4, "Of their speed that the ground gives back"),
                     {"drag", 1, 0, 100, "How quickly they slow, each second. Their fall is not slowed."},
                     Parameter::Length("radius", 0.1, "Of the disc that they start in"),
                     {"stream", 0, 0, 0.9, "The share of the life over which they start"},
                     {"stretch", 0, 0, 1, "Draws each out over this many seconds of its flight, as a spark"}},
      .draw = DrawParticles,
      .height = 1,
      .life = 0.9,
      .alpha = {}};
}

}  // namespace kiln::shapes
