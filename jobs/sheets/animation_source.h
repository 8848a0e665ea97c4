#pragma once

#include <map>

#include "formats/atlas/animation.h"
#include "jobs/sheets/source.h"

namespace kiln::sheets {

// The base of atlases and Aseprite files. It makes a sheet of each animation, aligning the frames' origins.
class AnimationSource : public Source {
 public:
  std::vector<std::string> Names() const override;
  absl::StatusOr<Flipbook> Read(const std::string& name, const OptionsOverride& override_options,
                                const ProgressCallback& on_progress) override;

 protected:
  explicit AnimationSource(Problems& problems) : problems_(problems) {}

  // Offers an animation as a sheet, named after the source and its label. One with no frames is left out.
  void Add(const std::string& source_name, atlas::Animation animation);
  // Returns an AnimationFrame's `picture` at that frame's size, or nothing after an error.
  virtual std::optional<Image> Draw(int picture) = 0;

  Problems& problems() { return problems_; }

 private:
  Problems& problems_;
  std::map<std::string, atlas::Animation> animations_;
};

}  // namespace kiln::sheets
