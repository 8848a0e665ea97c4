#include "render/effects/effect_movie.h"

namespace kiln {
namespace {

class EffectMovie : public Movie {
 public:
  EffectMovie(std::unique_ptr<ToonRenderer> renderer, const Vignette& vignette, const Screen& screen,
              std::string caption)
      : renderer_(std::move(renderer)), vignette_(vignette), screen_(screen), caption_(std::move(caption)) {}

  const gl::Texture& Draw(int frame) override {
    Tableau tableau = vignette_.At(frame / screen_.fps);
    tableau.cell = {0, 0, screen_.size.x, screen_.size.y};
    return renderer_->Draw({&tableau, 1});
  }

  std::string caption() const override { return caption_; }

 private:
  std::unique_ptr<ToonRenderer> renderer_;
  const Vignette& vignette_;
  Screen screen_;
  std::string caption_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewEffectMovie(gl::Device& device, const Vignette& vignette,
                                                      const Screen& screen, const Setting& setting,
                                                      std::string caption) {
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<ToonRenderer> renderer,
                        ToonRenderer::Create(device, screen, screen.size, setting));
  return std::make_unique<EffectMovie>(std::move(renderer), vignette, screen, std::move(caption));
}

}  // namespace kiln
