// What atlases and Aseprite files share: named animations, whose frames are laid origin on origin.
#pragma once

#include <map>

#include "jobs/sheets/source.h"

namespace kiln::sheets {

struct AnimationFrame {
  static constexpr int kBlank = -1;

  // What the source's Draw takes.
  int picture = kBlank;
  glm::ivec2 size{1};
  // From its top left. It may lie outside.
  glm::ivec2 origin{0};
  // 0 if the source has no times.
  double seconds = 0;
};

struct Animation {
  Place place;
  // What the source calls it, or "" if it is the only one.
  std::string label;
  std::vector<AnimationFrame> frames;
  // Whether an artist chose the origins, so that they are the sheet's anchor.
  bool has_anchor = false;
  bool plays_once = false;
};

class AnimationSource : public Source {
 public:
  std::vector<std::string> Names() const override;
  absl::StatusOr<Flipbook> Read(const std::string& name, const Overlay& overlay,
                                const ProgressCallback& on_progress) override;

 protected:
  explicit AnimationSource(Problems& problems) : problems_(problems) {}

  // Offers it as a sheet, named after the source and its label. One with no frames is left out.
  void Add(const std::string& source_name, Animation animation);
  // Gives a picture at its frame's size, or nothing after an error.
  virtual std::optional<Image> Draw(int picture) = 0;

  Problems& problems() { return problems_; }

 private:
  Problems& problems_;
  std::map<std::string, Animation> animations_;
};

}  // namespace kiln::sheets
