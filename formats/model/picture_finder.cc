#include "formats/model/picture_finder.h"

#include <fmt/core.h>

#include "base/text.h"

namespace kiln {

std::shared_ptr<const Image> PictureFinder::Find(const SourcePicture& picture,
                                                 const SourceMaterial& material) {
  if (!file_.parts.pictures) return nullptr;
  const std::string likeliest = picture.choices.empty() ? "" : picture.choices.front();
  const void* embedded = picture.embedded.empty() ? nullptr : picture.embedded.front().data();
  const auto [entry, is_new] = found_.try_emplace({picture.name, picture.unsupported, likeliest, embedded});
  Found& found = entry->second;
  if (is_new) found = Load(picture);
  if (found.code) {
    ReportMissing("picture", *found.code, material.place,
                  fmt::format(R"(the picture "{}" of the material "{}" {})", Printable(picture.name, 300),
                              material.factors.name, found.complaint),
                  file_.parts, problems_);
  }
  return found.image;
}

PictureFinder::Found PictureFinder::Load(const SourcePicture& picture) {
  if (!picture.unsupported.empty()) {
    return {nullptr, ProblemCode("unsupported-feature"),
            fmt::format("is {}, which Kiln does not read; bake it to one picture", picture.unsupported)};
  }
  if (!picture.embedded.empty()) return Decode(picture.JoinEmbedded(), picture.name);
  Found failure{nullptr, ProblemCode("missing-file"),
                "was not found; put it beside the model, or in a folder named textures"};
  for (const std::string& guess : picture.choices) {
    const std::optional<InputTree::Resolved> file = file_.inputs.Resolve(file_.path, guess);
    if (!file) continue;
    // The stored path may lead out of the project, while a copy lies beside the model.
    if (const std::string why = file_.inputs.WhyUnavailable(file->path); !why.empty()) {
      failure = {nullptr, ProblemCode("unreadable-file"), why};
      continue;
    }
    const std::optional<std::string> bytes = file_.inputs.ReadReference({file_.path}, guess, problems_);
    return bytes ? Decode(*bytes, guess) : Found();
  }
  return failure;
}

PictureFinder::Found PictureFinder::Decode(std::string_view bytes, std::string_view name) {
  if (!budget_.AddTexels(0)) return {};
  const absl::StatusOr<std::shared_ptr<const Image>> image = cache_.Decode(bytes, name);
  if (!image.ok()) {
    return {nullptr,
            absl::IsOutOfRange(image.status()) ? ProblemCode("too-large") : ProblemCode("bad-picture"),
            MessageOf(image.status())};
  }
  // Models often hold one picture under several names.
  const bool is_counted =
      std::ranges::any_of(found_, [&](const auto& entry) { return entry.second.image == *image; });
  return is_counted || budget_.AddTexels(std::ssize((*image)->cells)) ? Found{*image} : Found();
}

}  // namespace kiln
