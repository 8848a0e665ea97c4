// What the kinds that play 3D effects share in their plans and tasks.
#pragma once

#include "formats/effects/art.h"
#include "formats/effects/characters.h"
#include "formats/effects/library.h"
#include "jobs/kit/effect_options.h"
#include "jobs/kit/job.h"
#include "render/effects/vignette.h"
#include "render/toon/toon_movie.h"

namespace kiln {

using EffectExcerpts = google::protobuf::RepeatedPtrField<v1::EffectExcerpt>;

// The characters that a job asks for. A choice that is left empty goes by each effect's catalogue entry.
struct Casting {
  ModelChoice caster;
  ModelChoice target;
  ModelChoice weapon;
  std::vector<std::string> hide;
  std::optional<double> impact;
  // A sheet must fit the sprites of its characters, which are baked at their own size.
  bool is_for_sheets = false;
};

// `job` is that of a gallery or of one effect.
template <typename Job>
Casting CastingOf(const Job& job) {
  Casting casting{.caster = {job.caster().name(), job.caster().path()},
                  .target = {job.target().name(), job.target().path()},
                  .weapon = {job.weapon().name(), job.weapon().path()},
                  .hide = {job.hide().begin(), job.hide().end()}};
  if constexpr (requires { job.impact_seconds(); }) {
    if (job.has_impact_seconds()) casting.impact = job.impact_seconds();
  }
  return casting;
}

// Adds the files of the model that a character table names.
void AddFilesOfTable(const std::string& path, const InputTree& inputs, std::vector<std::string>& files);
std::vector<std::string> FilesOfCasting(const Casting& casting, const InputTree& inputs);
// Adds `path`, where a layer's art was found, and the files that it refers to.
void AddFilesOfArt(const ArtFile& art, const std::string& path, const InputTree& inputs,
                   std::vector<std::string>& files);

// What one task reads of the user's: its effects' definitions, and the files of their art and characters.
struct EffectNeeds {
  EffectExcerpts excerpts;
  std::vector<std::string> files;
};

// Reports a picture or model that is missing. `palette` may be empty.
EffectNeeds NeedsOfEffects(const EffectLibrary& library, std::span<const std::string> keys,
                           const std::string& palette, const Casting& casting,
                           const v1::EffectOptions& options, const InputTree& inputs, Problems& problems);

// Returns the parts that `options` asks for and the effect has. With none asked for, it is one "", for the
// whole.
std::vector<std::string> PartsAskedFor(const Effect& effect, const v1::EffectOptions& options);
// Reports a part that was asked for and that none of the effects has, and a palette or a character whose file
// is missing, which every task would otherwise report.
void CheckRequest(std::span<const Effect> effects, const Casting& casting, const v1::EffectOptions& options,
                  const InputTree& inputs, Problems& problems);

// Reads the palette file, if there is one.
StageOptions StageOptionsOf(const v1::EffectOptions& options, int tile_px, const InputTree& inputs,
                            Problems& problems);

// Sets effects up to be played, within a task. Those that have a character or a file in common share it.
class PerformanceLoader {
 public:
  PerformanceLoader(const EffectExcerpts& excerpts, Casting casting, const InputTree& inputs,
                    Problems& problems);

  struct Loaded {
    Performance show;
    CatalogueEntry entry;
  };
  // Finds an effect and its staging. The plan has already reported their problems.
  Loaded Find(const std::string& key, const std::string& palette, int64_t seed) const;
  // Loads its art and characters, once its staging is settled. Returns false after an error.
  bool Complete(Loaded& loaded);

 private:
  std::shared_ptr<const Character> CharacterFor(CharacterRequest request);

  Problems known_;
  EffectLibrary library_;
  Casting casting_;
  const InputTree& inputs_;
  Problems& problems_;
  ArtLoader art_;
  PictureCache pictures_;
  // The patterns of --hide that no character has matched yet.
  std::set<std::string> unmatched_;
  std::map<std::vector<std::string>, std::shared_ptr<const Character>> characters_;
};

}  // namespace kiln
