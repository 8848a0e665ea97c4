// Whatever offers frames: a script, a strip or grid, numbered pictures, an animated picture, an atlas or
// an Aseprite file.
#pragma once

#include <memory>

#include "base/non_copyable.h"
#include "base/progress.h"
#include "formats/sheet/options.h"
#include "formats/trees.h"
#include "kiln/v1/sheets.pb.h"

namespace kiln::sheets {

using SourceSpec = v1::SheetsTask::Source;

struct Flipbook {
  Place place;
  // One or two, of as many frames, which are all of one size. None after an error.
  std::vector<std::vector<Image>> rows;
  GivenOptions options;
  // As KeyOfColor. If unset, they are those of the palette beside the source.
  std::optional<std::set<uint32_t>> glow_tones;
};

// Lays what the user asks for over what a source says.
using Overlay = std::function<void(GivenOptions&)>;

// It reports to the problems that it was opened with, and offers nothing if it did not open.
class Source : NonCopyable {
 public:
  struct Reference {
    std::string from;
    std::string text;
  };

  virtual ~Source() = default;

  virtual std::vector<std::string> Names() const = 0;
  // The other files that it reads.
  virtual std::vector<Reference> References() const { return {}; }
  // For one of its names. An error is `on_progress`'s.
  virtual absl::StatusOr<Flipbook> Read(const std::string& name, const Overlay& overlay,
                                        const ProgressCallback& on_progress) = 0;
};

// A thread may have only one script open.
absl::StatusOr<std::unique_ptr<Source>> OpenScript(const SourceSpec& spec, const InputTree& inputs,
                                                   Problems& problems);
std::unique_ptr<Source> OpenAtlas(const SourceSpec& spec, const InputTree& inputs, Problems& problems);
std::unique_ptr<Source> OpenAseprite(const SourceSpec& spec, const InputTree& inputs, Problems& problems);
std::unique_ptr<Source> OpenPictures(const SourceSpec& spec, const InputTree& inputs, Problems& problems);

inline absl::StatusOr<std::unique_ptr<Source>> OpenSource(const SourceSpec& spec, const InputTree& inputs,
                                                          Problems& problems) {
  if (spec.kind() == SourceSpec::KIND_SCRIPT) return OpenScript(spec, inputs, problems);
  if (spec.kind() == SourceSpec::KIND_ASEPRITE) return OpenAseprite(spec, inputs, problems);
  return spec.kind() == SourceSpec::KIND_ATLAS ? OpenAtlas(spec, inputs, problems)
                                               : OpenPictures(spec, inputs, problems);
}

}  // namespace kiln::sheets
