// A source is anything that offers frames: a script, a strip or grid, numbered pictures, an animated picture,
// an atlas or an Aseprite file.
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
  // One or two rows, which have the same number and size of frames. There are none after an error.
  std::vector<std::vector<Image>> rows;
  GivenOptions options;
  // The KeyOfColor of each colour that glows. If this is unset, they come from the palette beside the source.
  std::optional<std::set<uint32_t>> glow_tones;
};

// Applies the user's options files and flags over the options that a source gives.
using OptionsOverride = std::function<void(GivenOptions&)>;

// A source reports to the Problems that it was opened with, and offers no sheets if it did not open.
class Source : NonCopyable {
 public:
  virtual ~Source() = default;

  virtual std::vector<std::string> Names() const = 0;
  // Returns the references to the other files that it reads.
  virtual std::vector<Reference> References() const { return {}; }
  // Reads the sheet of one of its Names. The only error status is one that `on_progress` returned.
  virtual absl::StatusOr<Flipbook> Read(const std::string& name, const OptionsOverride& override_options,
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
