#include "render/painted/town_movie.h"

#include <glm/common.hpp>

#include "render/painted/figure.h"
#include "render/painted/framing.h"
#include "render/painted/town_renderer.h"

namespace kiln::painted {
namespace {

double RevealAt(const Direction& direction, double seconds) {
  const std::vector<double>& keys = direction.reveal;
  if (keys.empty()) return 0;
  const double share =
      (seconds - direction.start_seconds) / std::max(direction.end_seconds - direction.start_seconds, 1e-9);
  const double along = std::clamp(share, 0.0, 1.0) * static_cast<double>(keys.size() - 1);
  return glm::mix(keys[std::floor(along)], keys[std::ceil(along)],
                  glm::smoothstep(0.0, 1.0, glm::fract(along)));
}

class TownMovie : public Movie {
 public:
  TownMovie(std::unique_ptr<TownRenderer> renderer, const Set& set, const Journey& journey,
            Direction direction, const Screen& screen)
      : renderer_(std::move(renderer)),
        set_(set),
        journey_(journey),
        direction_(std::move(direction)),
        screen_(screen) {
    if (set.town.traveller.painting != kNoPicture) figure_.emplace(set.town);
    if (direction_.shot != nullptr) standing_ = journey.Near(direction_.shot->at);
  }

  const gl::Texture& Draw(int frame) override {
    const double seconds = frame / screen_.fps;
    const Town& town = set_.town;
    const Shot shot =
        standing_ ? ShotOf(*direction_.shot, town.rig, journey_) : FollowedAt(seconds, town, journey_);
    const double reveal = RevealAt(direction_, seconds);
    std::vector<Mover> movers;
    if (figure_) movers.push_back({figure_->At(standing_ ? *standing_ : journey_.At(seconds)), true});
    for (const Rotor& rotor : set_.rotors) movers.push_back({rotor.At(seconds), rotor.casts_shadow});
    return renderer_->Draw(View(town.rig, shot, 1.0 * screen_.size.x / screen_.size.y, reveal), movers,
                           seconds, reveal);
  }

  bool is_developed() const override { return true; }

 private:
  std::unique_ptr<TownRenderer> renderer_;
  const Set& set_;
  const Journey& journey_;
  Direction direction_;
  Screen screen_;
  std::optional<Figure> figure_;
  std::optional<Stance> standing_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewTownMovie(gl::Device& device, const Set& set, Image ground_map,
                                                    const Journey& journey, const Direction& direction,
                                                    const Screen& screen) {
  KILN_ASSIGN_OR_RETURN(auto renderer, TownRenderer::Create(device, set, std::move(ground_map), screen));
  return std::make_unique<TownMovie>(std::move(renderer), set, journey, direction, screen);
}

}  // namespace kiln::painted
