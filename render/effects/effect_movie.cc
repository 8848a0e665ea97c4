#include "render/effects/effect_movie.h"

namespace kiln {
namespace {

class EffectMovie : public Movie {
 public:
  EffectMovie(std::vector<NamedVignette> vignettes, int side, const Screen& screen)
      : vignettes_(std::move(vignettes)), side_(side), screen_(screen) {}

  absl::Status Open(gl::Device& device, const Setting& setting) {
    KILN_ASSIGN_OR_RETURN(renderer_,
                          ToonRenderer::Create(device, screen_, screen_.size / side_ + 1, setting));
    return absl::OkStatus();
  }

  const gl::Texture& Draw(int frame) override {
    std::vector<Tableau> tableaux;
    for (size_t i = 0; i < vignettes_.size(); ++i) {
      tableaux.emplace_back(vignettes_[i].vignette->At(frame / screen_.fps)).cell = CellOf(i);
    }
    return renderer_->Draw(tableaux);
  }

  std::vector<Caption> captions() const override {
    std::vector<Caption> captions(vignettes_.size());
    for (size_t i = 0; i < captions.size(); ++i) captions[i] = {vignettes_[i].name, CellOf(i)};
    return captions;
  }

 private:
  // Cells lie a texel apart.
  Rect CellOf(size_t index) const {
    const glm::ivec2 place(index % side_, index / side_);
    const glm::ivec2 corner = place * (screen_.size + 1) / side_;
    const glm::ivec2 size = (place + 1) * (screen_.size + 1) / side_ - corner - 1;
    return {corner.x, corner.y, size.x, size.y};
  }

  std::vector<NamedVignette> vignettes_;
  int side_;
  Screen screen_;
  std::unique_ptr<ToonRenderer> renderer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewEffectMovie(gl::Device& device,
                                                      std::vector<NamedVignette> vignettes, int side,
                                                      const Screen& screen, const Setting& setting) {
  auto movie = std::make_unique<EffectMovie>(std::move(vignettes), side, screen);
  KILN_RETURN_IF_ERROR(movie->Open(device, setting));
  return movie;
}

}  // namespace kiln
