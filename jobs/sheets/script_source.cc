// Runs a .px.js source, with sheet_runtime.js beneath it.
#include <fmt/core.h>

#include <cstring>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/text_encoding.h"
#include "formats/limits.h"
#include "jobs/sheets/engine.h"
#include "jobs/sheets/script_text.h"
#include "jobs/sheets/source.h"
#include "jobs/sheets/source_names.h"
#include "render/embedded.h"

namespace kiln::sheets {
namespace {

using Values = std::span<const Engine::Value>;

// The file name of Kiln's own scripts. No file of an input tree has such a path.
constexpr const char* kBuiltIn = "/kiln";
constexpr size_t kMostIncludes = 1000;

// Returns an argument, or a default if it is missing or of another type, as a script may pass anything.
template <typename Type>
Type Argument(Values values, size_t index) {
  const Type* value = index < values.size() ? std::get_if<Type>(&values[index]) : nullptr;
  return value != nullptr ? *value : Type();
}

Rgba ColorArgument(Values values) {
  const double word = Argument<double>(values, 0);
  return std::bit_cast<Rgba>(word >= 0 && word <= UINT32_MAX ? static_cast<uint32_t>(word) : 0);
}

// Reads options from JSON that lies within a line of a script.
void ReadOptionsAt(const Place& place, std::string_view text, GivenOptions& options, Problems& problems) {
  Problems found;
  if (const auto json = JsonDocument::Parse(text, "", found)) ReadOptions(json->root(), options);
  for (const Problem& problem : found.list()) {
    const std::string& where = problem.place.where;
    const std::string key = where.starts_with('/') ? fmt::format("\"{}\": ", where.substr(1)) : "";
    problems.Add({problem.severity, problem.code, place, key + problem.message});
  }
}

class Script : public Source {
 public:
  Script(std::unique_ptr<Engine> engine, const InputTree& inputs, Problems& problems)
      : engine_(std::move(engine)), inputs_(inputs), problems_(problems) {}

  void Load(const std::string& file) {
    engine_->Define("include", [this](Values values) { return Include(Argument<std::string>(values, 0)); });
    engine_->Define("kilnDeclare", [this](Values values) {
      return Declare(Argument<std::string>(values, 0), Argument<std::string>(values, 1));
    });
    engine_->Define("kilnTone", [this](Values values) {
      tones_.insert(KeyOfColor(ColorArgument(values)));
      return true;
    });
    engine_->Define("kilnRawColor", [this](Values values) {
      NoteRawColor(ColorArgument(values));
      return true;
    });
    const std::optional<std::string> bytes = inputs_.Read(file, problems_);
    if (!bytes) return;
    if (!IsUtf8(ToUtf8(*bytes)))
      return problems_.Error("script-error", {file}, "it is not in UTF-8; save it as that");
    is_loaded_ = engine_->Evaluate(EmbeddedFile("sheet_runtime.js"), kBuiltIn) && Run(ToUtf8(*bytes), file);
    is_loaded_ ? ApplySheetLines() : problems_.Add(engine_->TakeFailure());
  }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names;
    for (const auto& [name, anim] : anims_) {
      if (is_loaded_ && !IsHelper(name)) names.push_back(name);
    }
    return names;
  }

  std::vector<Reference> References() const override { return references_; }

  absl::StatusOr<Flipbook> Read(const std::string& name, const OptionsOverride& override_options,
                                const ProgressCallback& on_progress) override {
    if (!is_loaded_ || !anims_.contains(name)) return Flipbook();
    const Anim& anim = anims_.at(name);
    Flipbook flipbook{anim.place, {{}}, anim.options, glow_tones_};
    override_options(flipbook.options);
    for (int frame = 0; frame < anim.frames; ++frame) {
      KILN_RETURN_IF_ERROR(on_progress(1.0 * frame / anim.frames));
      std::optional<Image> picture = Draw(name, frame, anim.size);
      if (!picture) return Flipbook();
      flipbook.rows[0].push_back(*std::move(picture));
    }
    return flipbook;
  }

 private:
  struct Anim {
    Place place;
    glm::ivec2 size;
    int frames;
    GivenOptions options;
  };

  bool Run(const std::string& text, const std::string& file) {
    included_.insert(file);
    glow_tones_.merge(GlowTonesOf(text));
    for (SheetLine& line : SheetLinesOf(text)) lines_.emplace_back(file, std::move(line));
    loading_.push_back(file);
    const bool succeeded = engine_->Evaluate(text, file);
    loading_.pop_back();
    return succeeded;
  }

  bool Include(const std::string& reference) {
    const std::string subject = fmt::format("cannot include \"{}\"", Printable(reference, 200));
    if (loading_.empty()) return engine_->Throw(subject + " while drawing; move it to the top of the file");
    const std::string from = loading_.back();
    const auto found = MayInclude(reference) ? inputs_.Resolve(from, reference) : std::nullopt;
    if (!found && reference == kPaletteFile)
      return included_.contains(kBuiltIn) || Run(std::string(EmbeddedFile(kPaletteFile)), kBuiltIn);
    if (!found) {
      const bool is_plain = IsTreePath(WithForwardSlashes(reference)) && MayInclude(reference);
      return engine_->Throw(subject +
                            (is_plain ? ": there is no such file beside this one"
                                      : ": a source may include only .js files, and none outside the folders "
                                        "of the job's sources; move it, or name a folder that holds both"));
    }
    if (references_.size() >= kMostIncludes)
      return engine_->Throw(fmt::format("{}: the limit is {} includes", subject, kMostIncludes));
    references_.push_back({from, reference});
    if (included_.contains(found->path)) return true;
    const std::optional<std::string> bytes = inputs_.Read(found->path, problems_);
    return bytes ? Run(ToUtf8(*bytes), found->path) : engine_->Throw(subject);
  }

  bool Declare(const std::string& name, const std::string& shape) {
    if (loading_.empty()) return engine_->Throw("an anim cannot be declared while another is drawn");
    if (std::ssize(anims_) >= limits::kSheetsPerScript)
      return engine_->Throw(fmt::format("a source may have {} anims; split it", limits::kSheetsPerScript));
    if (const std::string why_not = WhyNotSheetName(name); !why_not.empty()) return engine_->Throw(why_not);
    Anim anim{engine_->CallersPlace()};
    GivenOptions& options = anim.options;
    Problems found;
    ReadOptionsAt(anim.place, shape, options, found);
    if (!options.w || !options.h) found.Error("missing-value", {}, "it needs w and h");
    if (!found.has_errors()) {
      anim.size = {*options.w, *options.h};
      anim.frames = options.frames.value_or(1);
      CheckOptions("its size", {.frames = anim.frames, .size = anim.size}, anim.place, found);
    }
    for (const Problem& problem : found.list()) {
      if (problem.severity == Severity::kError)
        return engine_->Throw(fmt::format("anim \"{}\": {}", name, problem.message));
      problems_.Add(problem);
    }
    anims_.emplace(name, std::move(anim));
    return true;
  }

  void NoteRawColor(Rgba color) {
    if (tones_.contains(KeyOfColor(color)) || glow_tones_.contains(KeyOfColor(color))) return;
    problems_.Warning(
        "raw-color", engine_->CallersPlace(),
        fmt::format("{} is not in the palette; use one of its keys, or add this as a tone", HexOf(color)));
  }

  void ApplySheetLines() {
    const std::vector<std::string> names = Names();
    std::set<std::string> seen;
    for (const auto& [file, line] : lines_) {
      const Place place{file, fmt::format("line {}", line.number)};
      if (IsHelper(line.name) || line.name.ends_with(kSecondRow)) {
        problems_.Warning("unknown-sheet", place,
                          "a helper or a second row takes no options, so this line was ignored");
      } else if (!anims_.contains(line.name)) {
        const std::string_view nearest =
            NearestName(line.name.substr(0, 100), std::vector<std::string_view>(names.begin(), names.end()));
        problems_.Error(
            "unknown-sheet", place,
            fmt::format("there is no anim \"{}\"; {}", Printable(line.name, 100),
                        names.empty() ? "write it" : fmt::format("the nearest is \"{}\"", nearest)));
      } else {
        if (!seen.insert(line.name).second)
          problems_.Warning("duplicate-key", place,
                            line.name + " has an earlier line too, and this one adds to it");
        ReadOptionsAt(place, line.options, anims_.at(line.name).options, problems_);
      }
    }
  }

  std::optional<Image> Draw(const std::string& name, int frame, glm::ivec2 size) {
    const std::optional<Engine::Value> drawn =
        engine_->Call("kilnDraw", std::array<Engine::Value, 2>{name, 1.0 * frame});
    const std::string* bytes = drawn ? std::get_if<std::string>(&*drawn) : nullptr;
    Image picture(size.x, size.y);
    if (bytes != nullptr && bytes->size() == picture.cells.size() * sizeof(Rgba)) {
      std::memcpy(static_cast<void*>(picture.cells.data()), bytes->data(), bytes->size());
      return picture;
    }
    Problem failure = engine_->TakeFailure();
    failure.message += fmt::format(" (in frame {} of {})", frame, name);
    problems_.Add(failure);
    is_loaded_ = failure.code != kScriptLimit;
    return std::nullopt;
  }

  std::unique_ptr<Engine> engine_;
  const InputTree& inputs_;
  Problems& problems_;
  bool is_loaded_ = false;
  // The files whose top levels are running, the innermost last.
  std::vector<std::string> loading_;
  std::set<std::string> included_;
  std::vector<Reference> references_;
  std::vector<std::pair<std::string, SheetLine>> lines_;
  std::map<std::string, Anim> anims_;
  std::set<uint32_t> tones_;
  std::set<uint32_t> glow_tones_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenScript(const SourceSpec& spec, const InputTree& inputs,
                                                   Problems& problems) {
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<Engine> engine, Engine::Create(kBuiltIn, spec.files(0)));
  auto script = std::make_unique<Script>(std::move(engine), inputs, problems);
  script->Load(spec.files(0));
  return script;
}

}  // namespace kiln::sheets
