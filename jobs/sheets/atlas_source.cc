// An Aseprite or TexturePacker atlas, which gives a sheet for each of its animations.
#include "formats/atlas/reader.h"
#include "formats/limits.h"
#include "jobs/sheets/animation_source.h"
#include "jobs/sheets/frames.h"

namespace kiln::sheets {
namespace {

class AtlasSource : public AnimationSource {
 public:
  AtlasSource(const SourceSpec& spec, const InputTree& inputs, Problems& problems)
      : AnimationSource(problems),
        inputs_(inputs),
        atlas_(atlas::ReadAtlas(spec.files(0), inputs, problems)) {
    // The packs "hero-0" and "hero-1" are together called "hero".
    const std::string series = atlas_.packs.size() > 1 ? atlas::SeriesOf(spec.name()).value_or("") : "";
    for (atlas::Animation& animation : atlas_.animations)
      Add(series.empty() ? spec.name() : series, std::move(animation));
  }

  std::vector<Reference> References() const override { return atlas_.references; }

 private:
  std::optional<Image> Draw(int picture) override {
    const std::optional<Image>& page = PictureOf(atlas_.frames[picture].page);
    return page ? CutOut(atlas_.frames[picture], *page, problems()) : std::nullopt;
  }

  // Decodes a page, and keeps it until the kept pages pass the limit on a sheet's texels.
  const std::optional<Image>& PictureOf(size_t index) {
    if (pictures_.contains(index)) return pictures_.at(index);
    if (texels_ > limits::kSheetTexels) pictures_.clear();
    if (pictures_.empty()) texels_ = 0;
    const atlas::Page& page = atlas_.pages[index];
    const std::string file =
        inputs_.Resolve(page.image_place.file, page.image).value_or(InputTree::Resolved()).path;
    const auto& picture = pictures_[index] =
        DecodeFramePicture(inputs_.ReadReference(page.image_place, page.image, problems()), file, problems());
    if (!picture) return picture;
    texels_ += std::ssize(picture->cells);
    CheckPageSize(page, {picture->width, picture->height});
    return picture;
  }

  const InputTree& inputs_;
  atlas::Atlas atlas_;
  std::map<size_t, std::optional<Image>> pictures_;
  int64_t texels_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenAtlas(const SourceSpec& spec, const InputTree& inputs, Problems& problems) {
  return std::make_unique<AtlasSource>(spec, inputs, problems);
}

}  // namespace kiln::sheets
