// `kiln check` for folders of sheets, and for their sources.
#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/aseprite/file_name.h"
#include "formats/aseprite/reader.h"
#include "formats/atlas/reader.h"
#include "formats/document/text_encoding.h"
#include "formats/sheet/loader.h"
#include "jobs/sheets/script_text.h"
#include "jobs/sheets/source_names.h"
#include "jobs/sheets/steps.h"

namespace kiln::sheets {
namespace {

using Files = std::vector<std::string>;

// Tells a packed sheet's JSON from a source's options, which may be incomplete and have no index beside them.
bool IsPacked(const Candidate& candidate, const InputTree& inputs) {
  return inputs.Contains(JoinPath(FolderOf(candidate.path), kSheetIndex)) ||
         HasNeededOptions(*candidate.root);
}

// A folder is checked as a whole.
Files ClaimSheets(const Candidate& candidate, const InputTree& inputs) {
  const bool is_sheet = candidate.root && LooksLikeSheet(*candidate.root) &&
                        candidate.path.ends_with(".json") && !HasEnding(candidate.path, kOptionsEnding) &&
                        IsPacked(candidate, inputs);
  if (!is_sheet && FileNameOf(candidate.path) != kSheetIndex) return {};
  const std::string folder(FolderOf(candidate.path));
  Files files = {candidate.path, JoinPath(folder, kSheetIndex)};
  for (const std::string& name : SheetsIn(inputs, folder))
    files.insert(files.end(),
                 {OptionsPathOf(folder, name), PicturePathOf(folder, name), HeightsPathOf(folder, name)});
  return files;
}

void CheckIndex(const std::string& file, const Files& names, SheetFolder& sheets, const InputTree& inputs,
                Problems& problems) {
  constexpr const char* kRemedy = "rebuild it with `kiln sheets --index -o DIR`";
  if (!inputs.Contains(file))
    return problems.Warning("stale-index", {file}, fmt::format("the sheets have no index; {}", kRemedy));
  const auto json = ReadJson(file, inputs, problems);
  if (!json) return;
  const std::set<std::string_view> known(names.begin(), names.end());
  for (const std::string_view name : json->root().Keys()) {
    if (!known.contains(name))
      json->root()[name].Error("stale-index", fmt::format("the folder has no such sheet; {}", kRemedy));
  }
  // An entry's own faults are not reported, since each is either its sheet's too or a difference from it.
  Problems ignored;
  const auto quiet = json->ReportingTo(ignored);
  for (const std::string& name : names) {
    const JsonNode entry = quiet->root()[name];
    const SheetOptions* own = sheets.Find(name);
    const std::optional<SheetOptions> listed = entry ? ReadSheetOptions(entry, ignored) : std::nullopt;
    if (own == nullptr || (listed && OptionsText(*listed) == OptionsText(*own))) continue;
    problems.Error("stale-index", entry.place(),
                   fmt::format("the index {} {}.json; {}", entry ? "differs from" : "lacks", name, kRemedy));
  }
}

absl::Status ValidateSheets(const std::string& path, const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const std::string folder(FolderOf(path));
  const Files names = SheetsIn(inputs, folder);
  SheetFolder sheets(inputs, folder, problems);
  for (size_t i = 0; i < names.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(Fraction(i, names.size())));
    if (!sheets.GroupOf(names[i]).empty())
      ReadSheet(inputs, folder, names[i], *sheets.Find(names[i]), Severity::kError, problems);
  }
  CheckIndex(JoinPath(folder, kSheetIndex), names, sheets, inputs, problems);
  return absl::OkStatus();
}

absl::Status TryToPack(const v1::SheetsTask& task, const InputTree& inputs, Context& context) {
  return PackSheets(task, inputs, context,
                    [](const std::string& /*name*/, const Sheet& /*sheet*/) { return absl::OkStatus(); });
}

// Returns the animation or strip that an options file is named after, or "".
std::string PictureFor(const std::string& options, const InputTree& inputs) {
  const size_t ending = HasEnding(options, kOptionsEnding) ? kOptionsEnding.size() : sizeof(".json") - 1;
  const std::string stem(FileNameOf(options.substr(0, options.size() - ending)));
  for (const char* format : {".gif", ".png", ".apng", ".webp"}) {
    if (std::string file = inputs.FindFile(FolderOf(options), stem + format); !file.empty()) return file;
  }
  return "";
}

Files ClaimOptions(const Candidate& candidate, const InputTree& inputs) {
  if (!HasEnding(candidate.path, ".json") || (candidate.root && IsAtlas(*candidate.root))) return {};
  const std::string picture = PictureFor(candidate.path, inputs);
  // Other tools leave JSON beside PNGs too.
  const bool is_for_picture = HasEnding(picture, ".gif") || (!picture.empty() && candidate.HasKey("fps"));
  const bool is_options = HasEnding(candidate.path, kOptionsEnding) || is_for_picture ||
                          (candidate.root && LooksLikeSheet(*candidate.root));
  return is_options ? Files{candidate.path, picture} : Files();
}

absl::Status ValidateOptions(const std::string& path, const InputTree& inputs, Context& context) {
  const std::string picture = PictureFor(path, inputs);
  const auto json = ReadJson(path, inputs, context.problems());
  if (GivenOptions options; json) ReadOptions(json->root(), options);
  if (picture.empty() || context.problems().has_errors()) return absl::OkStatus();
  v1::SheetsTask task;
  const auto kind = IsAnimatedSource(picture, inputs) ? SourceSpec::KIND_GIF : SourceSpec::KIND_PICTURE;
  const SourceSpec& source = *task.add_sources() = SpecOf(kind, {picture}, StemOf(picture));
  v1::SheetsTask::Order& order = *task.add_orders();
  order.set_name(source.name());
  order.add_rows()->set_name(source.name());
  order.add_options_files(path);
  return TryToPack(task, inputs, context);
}

// Returns the files that a script includes, without running it, which may take long.
Files FilesOfScript(const std::string& path, const InputTree& inputs) {
  Files files = {path};
  for (const std::string& helper : inputs.Match(path, "_*.px.js")) files.push_back(helper);
  for (size_t i = 0; i < files.size(); ++i) {
    for (const std::string& reference : IncludesOf(ToUtf8(Peek(files[i], inputs)))) {
      const auto found = MayInclude(reference) ? inputs.Resolve(files[i], reference) : std::nullopt;
      if (found && std::ranges::count(files, found->path) == 0) files.push_back(found->path);
    }
  }
  return files;
}

Files ClaimSource(const Candidate& candidate, const InputTree& inputs) {
  if (HasEnding(candidate.path, ".px.js")) return FilesOfScript(candidate.path, inputs);
  return candidate.root && IsAtlas(*candidate.root) && !IsPackedAtlas(candidate)
             ? atlas::FilesOfAtlas(candidate.path, inputs)
             : Files();
}

absl::Status ValidateSource(const std::string& path, const InputTree& inputs, Context& context) {
  v1::SheetsTask task;
  *task.add_sources() =
      SpecOf(HasEnding(path, ".js") ? SourceSpec::KIND_SCRIPT : SourceSpec::KIND_ATLAS, {path}, StemOf(path));
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<Source> source,
                        OpenSource(task.sources(0), inputs, context.problems()));
  if (context.problems().has_errors()) return absl::OkStatus();
  const Files names = source->Names();
  source.reset();
  for (const std::string& name : names) {
    if (name.ends_with(kSecondRow) && std::ranges::count(names, WithoutSecondRow(name)) > 0) continue;
    v1::SheetsTask::Order& order = *task.add_orders();
    order.set_name(name);
    order.add_rows()->set_name(name);
    if (const std::string second = name + std::string(kSecondRow); std::ranges::count(names, second) > 0)
      order.add_rows()->set_name(second);
  }
  return TryToPack(task, inputs, context);
}

Files ClaimAseprite(const Candidate& candidate, const InputTree& inputs) {
  const bool is_aseprite = aseprite::HasExtension(candidate.path) && !IsOtherAseFile(candidate.path, inputs);
  return is_aseprite ? Files{candidate.path} : Files();
}

// Most drawings are never meant for a sheet, so they are not held to a sheet's limits and names.
absl::Status ValidateAseprite(const std::string& path, const InputTree& inputs, Context& context) {
  if (const std::optional<std::string> bytes = inputs.Read(path, context.problems()))
    aseprite::ReadDocument(*bytes, path, context.problems());
  return absl::OkStatus();
}

}  // namespace

std::vector<Validator> Validators() {
  return {{"sheets", ClaimSheets, ValidateSheets},
          {"sheet options", ClaimOptions, ValidateOptions},
          {"sheet source", ClaimSource, ValidateSource},
          {"Aseprite", ClaimAseprite, ValidateAseprite}};
}

}  // namespace kiln::sheets
