#include "image/noise.h"
#include "render/effects/art_builder.h"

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

// The parameters that every particle reads, looked up once.
struct Emitter {
  explicit Emitter(const LiveLayer& live) : layer(live) {
    if (!layer.layer.ranges.contains("size")) sizes *= glm::vec2(0.7F, 1.3F);
  }

  const LiveLayer& layer;
  int count = layer.Count("count");
  float gravity = layer.Scaled("gravity");
  float drag = layer["drag"];
  float bounce = layer["bounce"];
  float speed = layer["speed"];
  float radius = layer["radius"];
  float least_along = std::cos(glm::radians(layer["spread"]));
  glm::vec2 pitch = Polar(glm::radians(layer["pitch"]));
  float turbulence = layer.Scaled("turbulence");
  float attraction = layer["attraction"];
  glm::vec3 attractor = layer.Is("homing") ? layer.end : layer.origin;
  bool sheds = layer.Is("shed");
  // Without a lifetime of their own, the last to start need some of the layer's.
  float stream =
      layer.steady ? 1 : std::min(layer["stream"], RangeOf(layer.layer, "lifetime").y > 0 ? 1 : 0.9F);
  float growth = layer["growth"];
  glm::vec2 sizes = RangeOf(layer.layer, "size") * layer.size;
  glm::vec2 lifetimes = RangeOf(layer.layer, "lifetime");
};

// Its place is a formula of its age, so that any frame can be drawn on its own.
class Particle {
 public:
  Particle(const Emitter& emitter, int part, float born) : emitter_(emitter), part_(part) {
    const LiveLayer& layer = emitter.layer;
    // Directions are spread evenly over a cap of the sphere, centred on forward.
    const float along = glm::mix(1.0F, emitter.least_along, layer.Random(part, 0));
    const glm::vec2 aside =
        Polar(kGoldenAngle * part + kTurn * layer.Random(0, 1), std::sqrt(std::max(1 - along * along, 0.0F)));
    const glm::vec2 pitched = Turned({along, aside.y}, emitter.pitch);
    velocity_ = (layer.At({pitched.x, aside.x, pitched.y}) - layer.origin) *
                (emitter.speed * layer.Random(part, 2, 0.45F, 1));
    start_ = layer.Around(kTurn * layer.Random(part, 3), emitter.radius * std::sqrt(layer.Random(part, 4)));
    if (emitter.sheds) start_ += layer.origin_at(born) - layer.origin;
  }

  glm::vec3 At(float seconds) const {
    const Emitter& from = emitter_;
    const float slowed = from.drag > 0 ? (1 - std::exp(-from.drag * seconds)) / from.drag : seconds;
    const float z = from.gravity > 0 ? Bounced(start_.z, velocity_.z, from.gravity, from.bounce, seconds)
                                     : start_.z + velocity_.z * slowed - from.gravity * seconds * seconds / 2;
    glm::vec3 place(glm::vec2(start_ + velocity_ * slowed), z);
    if (from.turbulence > 0) place += Drift(seconds) * from.turbulence;
    // The pull starts from rest, as a force's would.
    const float pull = from.attraction * seconds;
    return pull > 0 ? glm::mix(from.attractor, place, std::exp(-pull * pull)) : place;
  }

 private:
  // Returns a smooth wander of up to 1 each way, which starts at 0.
  glm::vec3 Drift(float seconds) const {
    constexpr float kTurnsPerSecond = 4;
    const auto axis = [&](int index) {
      const glm::vec2 place(kTurnsPerSecond * seconds + emitter_.layer.Random(part_, 9), 3 * part_ + index);
      return 2 * static_cast<float>(ValueNoise(place, emitter_.layer.seed)) - 1;
    };
    return glm::vec3(axis(0), axis(1), axis(2)) * Saturate(kTurnsPerSecond * seconds);
  }

  const Emitter& emitter_;
  int part_;
  glm::vec3 start_;
  glm::vec3 velocity_;
};

// A particle as it is at this instant, between its birth and its death.
struct Mote {
  Showing showing() const { return {age, age / lifetime, /*is_particle=*/true}; }

  const Particle& particle;
  int part;
  float age;
  float lifetime;
  float size;
};

void DrawStreamer(const LiveLayer& layer, const Mote& mote, float width, const ArtBuilder& art) {
  constexpr int kPieces = 6;
  const float seconds = std::min(layer["ribbon"], mote.age);
  std::array<Knot, kPieces + 1> knots{};
  for (int i = 0; i <= kPieces; ++i) {
    const float share = 1.0F * i / kPieces;
    knots[i] = {mote.particle.At(mote.age - seconds * (1 - share)), width * std::sqrt(share)};
  }
  art.Band(mote.showing(), art.RungsOf(knots), 1, 0, /*has_edge=*/false);
}

void DrawMote(const LiveLayer& layer, const Mote& mote, ShapeBuilder& shape) {
  const ArtBuilder art(layer, shape);
  const float worn = mote.age / mote.lifetime;
  const float size = mote.size * Saturate(3.5F * (1 - worn));
  const glm::vec3 place = mote.particle.At(mote.age);
  const glm::vec3 head = place + kUp * (size / 2);
  const float tumbled = layer["tumble"] * mote.lifetime * EaseOut(worn);
  const auto heading = [&] { return UnitOr(mote.particle.At(mote.age + 0.01F) - place, -kUp); };
  if (layer.Is("ribbon")) DrawStreamer(layer, mote, size, art);
  if (art.has_model()) {
    const glm::mat3 axes =
        layer.Is("aim") ? AxesAlong(heading(), layer.facing) : RandomRotation(layer, mote.part, tumbled);
    art.Model(head, axes * size);
  } else if (layer.Is("ribbon")) {
    return;
  } else if (art.has_picture()) {
    const glm::vec2 turn = layer.Is("aim") ? UnitOr(layer.view.ToScreen(heading()), {1, 0})
                                           : Polar(tumbled * layer.Random(mote.part, 10, -1, 1));
    // A flipbook has its own way of dying.
    const glm::vec2 half = glm::vec2(art.aspect(), 1) * ((art.is_flipbook() ? mote.size : size) / 2);
    art.Picture(mote.showing(), [&](glm::vec2 corner) {
      return layer.view.Beside(head, (layer.Is("aim") ? Aimed : Turned)(corner * half, turn));
    });
  } else if (layer.Is("billows")) {
    shape.Billow(place, mote.size / 2, 0.6F + 2.4F * worn, 1, worn, mote.part);
  } else if (layer.Is("stretch")) {
    const glm::vec3 tail = mote.particle.At(std::max(mote.age - layer["stretch"], 0.0F));
    shape.Spike(tail, head, 0.75F * size, 0.75F, 4, 0, 0.2F + 2 * worn);
  } else {
    const float tone = layer.layer.solid ? layer.Random(mote.part, 8, 0.8F, 2.8F) : 0.3F + 2 * worn;
    shape.Block(head, RandomRotation(layer, mote.part, tumbled) * (size / 2), tone);
  }
}

void DrawParticles(const LiveLayer& layer, ShapeBuilder& shape) {
  const Emitter emitter(layer);
  const bool has_own_lives = emitter.lifetimes.y > 0;
  // With nothing that outlives a lap, a steady layer draws the last lap's particles as well as its own.
  const bool wraps = layer.steady && !has_own_lives && layer.layer.children.empty();
  for (int i = 0; i < emitter.count; ++i) {
    const float born = layer.life * emitter.stream * (i + layer.Random(i, 5)) / emitter.count;
    const float lifetime =
        has_own_lives ? layer.Random(i, 6, emitter.lifetimes.x, emitter.lifetimes.y)
                      : layer.life * (layer.steady ? 1 : 1 - emitter.stream) * layer.Random(i, 6, 0.6F, 1);
    const float age = layer.age - born + (wraps && layer.age < born ? layer.life : 0);
    if (age < 0 || (age >= lifetime && layer.layer.children.empty())) continue;
    const Particle particle(emitter, i, layer.age - age);
    if (age >= lifetime) {
      layer.draw_children(i, particle.At(lifetime), age - lifetime);
      continue;
    }
    const float size = layer.Random(i, 7, emitter.sizes.x, emitter.sizes.y);
    DrawMote(layer,
             {particle, i, age, lifetime, size * glm::mix(1.0F, emitter.growth, EaseOut(age / lifetime))},
             shape);
  }
}

}  // namespace

ShapeKind Particles() {
  return {
      .summary =
          "Sparks, debris or dust that fly, fall and bounce. Each is a cube, unless it is given a picture, "
          "a model or a ribbon. The layer's `children` play where each dies.",
      .parameters = WithPictureParameters(
          {Parameter::Count("count", 20, 1, 2000, "The number of particles"),
           {"size", 0.12, 0, 50, "One number gives each particle from 0.7 to 1.3 times that",
            Parameter::kRange},
           {"lifetime", 0, 0, 30, "In seconds. With 0, each dies before the layer's life is over.",
            Parameter::kRange},
           {"growth", 1, 0, 50, "Its size as it dies, against its size at birth"},
           {"speed", 4.5, -100, 100, "The fastest, in tiles a second"},
           {"pitch", 90, -90, 90, "The angle of their middle direction. 0 is forward, and 90 is up."},
           {"spread", 75, 0, 180, "The greatest angle from that direction"},
           {"gravity", 10, -100, 100, "Negative ones rise"},
           Parameter::Share("bounce", 0.4, "Of their speed that the ground gives back"),
           {"drag", 1, 0, 100, "How quickly they slow, each second. Their fall is not slowed."},
           Parameter::Length("turbulence", 0, "How far they wander from their paths"),
           {"attraction", 0, 0, 100, "Draws them back to the layer's place, in about 2 seconds over this"},
           Parameter::Switch("homing",
                             "Makes `attraction` draw them to the first target, or to their hop's end"),
           Parameter::Length("radius", 0.1, "Of the disc that they start in"),
           {"stream", 0, 0, 1, "The share of the life over which they start"},
           Parameter::Switch("shed", "Leaves each behind as the layer moves, instead of carrying it along"),
           {"tumble", 7, -100, 100, "How fast they turn, in radians a second"},
           Parameter::Switch("aim",
                             "Points a picture's right-hand side, or a model's front, the way that it flies"),
           {"stretch", 0, 0, 1, "Draws each out over this many seconds of its flight, as a spark"},
           Parameter::Switch("billows", "Makes each a ragged puff of smoke or fire"),
           {"ribbon", 0, 0, 4,
            "Makes each a ribbon over this many seconds of its flight, which takes the picture"},
           Parameter::File("model", "Makes each a model, as in [mesh](#mesh)")}),
      .draw = DrawParticles,
      .height = 1,
      .life = 0.9,
      .alpha = {},
      .lingers = "lifetime",
      .has_children = true};
}

}  // namespace kiln::shapes
