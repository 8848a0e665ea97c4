#include "jobs/planned_outputs.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/model/outline.h"
#include "jobs/kit/job.h"

namespace kiln {
namespace {

bool HoldsBakeManifest(const std::string& file, const InputTree& inputs) {
  return HasEnding(file, ".json") && IsBakeManifest(ParsedCandidate(file, Peek(file, inputs)));
}

// Follows a reference in the file `from`. Unlike a tree path, the result may start with "..", since the tree
// need not reach up to a file that does not exist yet.
Path Located(const std::string& from, std::string_view reference) {
  const Path path = (Path(FolderOf(from)) / WithForwardSlashes(reference) / "").lexically_normal();
  return path == "." ? Path() : path.parent_path();
}

// Returns whether one path can be the other or lie within it. Either may be a glob.
bool MayOverlap(const Path& a, const Path& b) {
  auto in_a = a.begin();
  auto in_b = b.begin();
  for (; in_a != a.end() && in_b != b.end(); ++in_a, ++in_b) {
    if (*in_a == "**" || *in_b == "**") return true;
    if (!MatchesGlob(in_a->native(), in_b->native()) && !MatchesGlob(in_b->native(), in_a->native()))
      return false;
  }
  return (in_a == a.end() || *in_a != "..") && (in_b == b.end() || *in_b != "..");
}

// Returns globs of the files that a job will write, from its batch's folder. Where their names cannot be
// foreseen, it returns their folder.
std::vector<std::string> OutputsOf(const BatchJob& job) {
  std::vector<std::string> outputs = job.option_outputs;
  if (const std::string folder = FlagValue(job.arguments, "--sheet"); !folder.empty()) {
    // A sheet is named after its effect.
    std::erase(outputs, folder);
    for (const BatchJob::Input& key : job.inputs) outputs.push_back(JoinPath(folder, key.text + ".*"));
  }
  const std::string recording = FlagValue(job.arguments, "--record");
  if (job.kind == "gallery" && recording.find('.') != std::string::npos)
    outputs.push_back(std::string(recording).insert(recording.rfind('.'), "_*"));
  const bool records =
      job.kind == "scene" || job.kind == "vfx" || job.kind == "gallery" || job.kind == "town";
  if (records && outputs.empty()) {
    for (const char* name : {"*.mp4", "*.png", "index.html"}) outputs.push_back(JoinPath(job.out, name));
  } else if (job.kind == "pack" && job.out.empty()) {
    for (const BatchJob::Input& folder : job.inputs)
      outputs.push_back(Located("", folder.text).native() + ".dat");
  } else if (!records && !job.out.empty()) {
    outputs.push_back(job.out);
  }
  return outputs;
}

// Returns whether this kind writes files of that type. Its folder may also hold the project's own files.
bool MayWrite(const std::string& kind, const std::string& file) {
  if (HasModelExtension(file)) return kind == "views" || kind == "town";
  if (HasEnding(file, ".json"))
    return kind == "bake" || kind == "sheets" || kind == "vfx" || kind == "terrain";
  return true;
}

// Returns the sprites that a bake.json makes, with their models, or none if the file is something else.
std::vector<Usage> BakesOf(const std::string& file, const InputTree& inputs) {
  const Validator* validator = HoldsBakeManifest(file, inputs) ? FindClaim(file, inputs).validator : nullptr;
  if (validator == nullptr || validator->list_usages == nullptr) return {};
  return validator->list_usages(file, inputs);
}

}  // namespace

std::vector<BatchJob> JobsOfBatch(const std::string& path, const InputTree& inputs) {
  const ParsedCandidate batch(path, Peek(path, inputs));
  return batch.root && IsBatch(batch) ? ReadBatch(*batch.root, AllKinds()) : std::vector<BatchJob>();
}

std::vector<std::string> FilesAt(const std::string& batch, const std::string& glob, const InputTree& inputs) {
  std::vector<std::string> files = inputs.Match(batch, glob);
  std::erase_if(files, [&](const std::string& file) { return !inputs.Contains(file); });
  for (std::string& file : inputs.Match(batch, JoinPath(glob, "**"))) files.push_back(std::move(file));
  return files;
}

std::vector<std::string> PlannedOutputs::FilesFor(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files;
  const auto add = [&](const std::string& file) {
    files.push_back(file);
    for (const Usage& usage : BakesOf(file, inputs)) files.push_back(usage.model);
  };
  for (const std::string& file : inputs.Match(path, "*.json")) {
    if (HoldsBakeManifest(file, inputs)) add(file);
    for (const BatchJob& job : JobsOfBatch(file, inputs)) {
      files.push_back(file);
      for (const BatchJob::Input& input : job.kind == "bake" ? job.inputs : std::vector<BatchJob::Input>())
        std::ranges::for_each(inputs.Match(file, input.text), add);
    }
  }
  return files;
}

PlannedOutputs::PlannedOutputs(const std::string& path, const InputTree& inputs)
    : path_(path), inputs_(inputs) {
  for (const std::string& file : inputs.FilesBelow("")) {
    if (!HasEnding(file, ".json")) continue;
    if (FolderOf(file) == FolderOf(path)) AddSprites(file);
    for (BatchJob& job : JobsOfBatch(file, inputs)) AddSprites(jobs_.emplace_back(file, std::move(job)));
  }
}

void PlannedOutputs::AddSprites(const std::string& manifest) {
  for (const Usage& usage : BakesOf(manifest, inputs_)) sprites_.insert(usage.sprite);
}

void PlannedOutputs::AddSprites(const PlannedJob& planned) {
  if (planned.job.kind != "bake") return;
  const std::string name = FlagValue(planned.job.arguments, "--name");
  for (const BatchJob::Input& input : planned.job.inputs) {
    for (const std::string& file : inputs_.Match(planned.batch, input.text)) {
      if (HasEnding(file, ".json")) {
        AddSprites(file);
        continue;
      }
      std::string own = name.empty() ? std::string(kEachMark) : name;
      if (const size_t at = own.find(kEachMark); at != std::string::npos)
        own.replace(at, kEachMark.size(), StemOf(file));
      sprites_.insert(own);
    }
  }
}

bool PlannedOutputs::WillWrite(std::string_view reference, std::string_view asker) const {
  const Path wanted = Located(path_, reference);
  return std::ranges::any_of(jobs_, [&](const PlannedJob& planned) {
    const auto holds = [&](const std::string& output) {
      return MayOverlap(wanted, Located(planned.batch, AsGlob(output)));
    };
    return planned.job.name != asker && MayWrite(planned.job.kind, wanted) &&
           std::ranges::any_of(OutputsOf(planned.job), holds);
  });
}

bool PlannedOutputs::WillBake(const std::string& sprite) const { return sprites_.contains(sprite); }

std::vector<std::string> PlannedOutputs::FoldersFor(std::string_view flag) const {
  std::vector<std::string> folders;
  for (const PlannedJob& planned : jobs_) {
    const std::string folder = FlagValue(planned.job.arguments, flag);
    const auto names_path = [&](const BatchJob::Input& input) {
      return MayOverlap(Located(planned.batch, input.text), path_);
    };
    if (folder.empty() || std::ranges::none_of(planned.job.inputs, names_path)) continue;
    Path back_to_root;
    for (auto climbs = std::ranges::count(path_, '/'); climbs > 0; --climbs) back_to_root /= "..";
    folders.push_back(back_to_root / Located(planned.batch, folder) / ".");
  }
  return folders;
}

}  // namespace kiln
