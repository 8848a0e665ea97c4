// Aseprite's own files, which give a sheet for each tag.
#include "base/text.h"
#include "formats/aseprite/flatten.h"
#include "formats/aseprite/reader.h"
#include "formats/atlas/tags.h"
#include "jobs/sheets/animation_source.h"

namespace kiln::sheets {
namespace {

class AsepriteFile : public AnimationSource {
 public:
  AsepriteFile(const SourceSpec& spec, const InputTree& inputs, Problems& problems)
      : AnimationSource(problems) {
    const std::string& file = spec.files(0);
    const std::optional<std::string> bytes = inputs.Read(file, problems);
    if (bytes) document_ = aseprite::ReadDocument(*bytes, file, problems);
    if (!document_) return;
    std::vector<aseprite::Tag> tags = document_->tags;
    if (tags.empty()) tags.push_back({.to = static_cast<int>(document_->frames.size()) - 1});
    const atlas::FrameAt frame_at = [&](int number) {
      return atlas::AnimationFrame{.picture = number,
                                   .size = document_->size,
                                   .seconds = document_->frames[number].milliseconds / 1000.0};
    };
    for (aseprite::Tag& tag : tags) {
      // Old files have names in other encodings.
      tag.name = Printable(tag.name);
      Add(spec.name(), atlas::PlayTag(tag, document_->slices, frame_at, {file}, problems));
    }
  }

 private:
  std::optional<Image> Draw(int picture) override { return aseprite::FlattenFrame(*document_, picture); }

  std::optional<aseprite::Document> document_;
};

}  // namespace

std::unique_ptr<Source> OpenAseprite(const SourceSpec& spec, const InputTree& inputs, Problems& problems) {
  return std::make_unique<AsepriteFile>(spec, inputs, problems);
}

}  // namespace kiln::sheets
