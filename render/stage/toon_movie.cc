#include "render/stage/toon_movie.h"

namespace kiln {
namespace {

class ToonMovie : public Movie {
 public:
  ToonMovie(std::vector<Panel> panels, glm::ivec2 grid, const Screen& screen)
      : panels_(std::move(panels)), grid_(grid), screen_(screen) {}

  absl::Status Open(gl::Device& device, const Setting& setting) {
    KILN_ASSIGN_OR_RETURN(renderer_,
                          ToonRenderer::Create(device, screen_, screen_.size / grid_ + 1, setting));
    return absl::OkStatus();
  }

  const gl::Texture& Draw(int frame) override {
    std::vector<Tableau> tableaux;
    for (size_t i = 0; i < panels_.size(); ++i) {
      tableaux.emplace_back(panels_[i].playlet->At(frame / screen_.fps)).cell = CellOf(i);
    }
    return renderer_->Draw(tableaux);
  }

  std::vector<Caption> captions() const override {
    std::vector<Caption> captions(panels_.size());
    for (size_t i = 0; i < captions.size(); ++i) captions[i] = {panels_[i].caption, CellOf(i)};
    return captions;
  }

 private:
  // Cells lie a texel apart.
  Rect CellOf(size_t index) const {
    const glm::ivec2 place(index % grid_.x, index / grid_.x);
    const glm::ivec2 corner = place * (screen_.size + 1) / grid_;
    const glm::ivec2 size = (place + 1) * (screen_.size + 1) / grid_ - corner - 1;
    return {corner.x, corner.y, size.x, size.y};
  }

  std::vector<Panel> panels_;
  glm::ivec2 grid_;
  Screen screen_;
  std::unique_ptr<ToonRenderer> renderer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Movie>> NewToonMovie(gl::Device& device, std::vector<Panel> panels,
                                                    glm::ivec2 grid, const Screen& screen,
                                                    const Setting& setting) {
  auto movie = std::make_unique<ToonMovie>(std::move(panels), grid, screen);
  KILN_RETURN_IF_ERROR(movie->Open(device, setting));
  return movie;
}

}  // namespace kiln
