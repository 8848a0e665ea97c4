#include "formats/artpack/source.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/pictures.h"
#include "formats/extensions.h"
#include "formats/picture/picture.h"

namespace kiln::art {
namespace {

absl::StatusOr<std::string> AsPng(const PackedFile& file, const Record& record) {
  KILN_ASSIGN_OR_RETURN(const std::string bytes, file.Read(record));
  KILN_ASSIGN_OR_RETURN(const Image picture, DecodeFirstPicture(bytes));
  return EncodePng(picture, {.quick = true});
}

// Returns whether a record starts with a picture that a model or a thumbnail may need.
bool IsShown(const Recipe& recipe) {
  const bool is_mask = recipe.kind == RecordKind::kDetail || recipe.kind == RecordKind::kMetal ||
                       recipe.kind == RecordKind::kClear;
  return !is_mask && !recipe.paths[kBaseColor].empty();
}

}  // namespace

bool IsPackPath(const InputTree& inputs, const std::string& path) {
  if (IsManifestName(path)) return true;
  if (!MayBePackedFile(path)) return false;
  Problems ignored;
  std::optional<Descriptor> file = inputs.Open(path, ignored);
  return file && !absl::IsInvalidArgument(ContainerReader::Open(*std::move(file)).status());
}

std::string FindPack(const InputTree& inputs, const std::string& path) {
  if (inputs.Contains(path)) return IsPackPath(inputs, path) || HasEnding(path, ".dat") ? path : "";
  for (const std::string& file : inputs.FilesBelow(path)) {
    if (FolderOf(file) == path && IsManifestName(file)) return file;
  }
  return "";
}

std::vector<std::string> FilesOfPack(const InputTree& inputs, const std::string& path) {
  return IsManifestName(path) ? inputs.FilesBelow(std::string(FolderOf(path))) : std::vector{path};
}

std::unique_ptr<PackSource> PackSource::Open(const InputTree& inputs, const std::string& path,
                                             Problems& problems) {
  std::unique_ptr<PackSource> source(new PackSource(inputs));
  if (IsManifestName(path)) {
    source->folder_ = FolderOf(path);
    for (const std::string& file : FilesOfPack(inputs, path)) {
      const std::string own = *PathBelow(source->folder_, file);
      source->spellings_[FoldPath(own)] = own;
    }
    return source;
  }
  source->folder_ = path;
  source->packed_ = PackedFile::Open(inputs, path, problems);
  if (!source->packed_) return nullptr;
  source->Unpack();
  return source;
}

void PackSource::Unpack() {
  std::map<std::string, InputTree::Entry> entries;
  for (const Record& record : packed_->contents().records) {
    if (!record.is_made) {
      entries[TreePathOf(record.key)].extract = [this, &record] { return packed_->Read(record); };
    } else if (const std::optional<Recipe> recipe = Recipe::FromKey(record.key); recipe && IsShown(*recipe)) {
      // Of several made from one picture, a model's or a moon's comes last, and has the picture's own alpha.
      entries[TreePathOf(recipe->paths[kBaseColor])].extract = [this, &record] {
        return AsPng(*packed_, record);
      };
    }
  }
  unpacked_.emplace(std::move(entries));
}

std::string PackSource::TreePathOf(const std::string& path_in_pack) const {
  return JoinPath(folder_, path_in_pack);
}

bool PackSource::Holds(const NamedFile& file, Problems& problems) const {
  const std::string name = fmt::format("\"{}\"", Printable(file.path, 300));
  const std::string path = TreePathOf(file.path);
  const std::string unavailable = tree().WhyUnavailable(path);
  if (tree().Contains(path) && unavailable.empty()) return true;
  if (unavailable == kLeavesFolder) {
    RefusePack("pack-path", file.named_at,
               fmt::format("{} {}; copy the file into the pack", name, unavailable), problems);
  } else if (!unavailable.empty()) {
    problems.Error("unreadable-file", file.named_at, fmt::format("{} {}", name, unavailable));
  } else if (const auto other = spellings_.find(FoldPath(file.path)); other != spellings_.end()) {
    problems.Error(
        "wrong-case", file.named_at,
        fmt::format("{} differs in letter case from the file \"{}\", so only some systems find it; "
                    "spell both alike",
                    name, Printable(other->second, 300)));
  } else {
    problems.Error("missing-file", file.named_at,
                   name + (packed_ ? " was left out of the packed file; mend the folder and pack it again"
                                   : " was not found; put it in the pack's folder, or correct the path"));
  }
  return false;
}

}  // namespace kiln::art
