
#include <map>

#include "formats/document/json_formats.h"
#include "formats/references.h"
#include "jobs/diff/frame_reader.h"
#include "jobs/diff/sides.h"
#include "jobs/diff/steps.h"

namespace kiln::diff {
namespace {

using Files = std::vector<std::string>;

// Fewer numbered pictures than this are more likely to be separate things than frames.
constexpr size_t kLeastFrames = 3;

struct Side {
  Side(const std::string& own_path, const InputTree& inputs)
      : path(own_path), sequence(inputs.Contains(own_path) ? std::nullopt : SequenceOf(own_path)) {
    const std::string folder(sequence ? FolderOf(path) : path);
    for (const std::string& file : inputs.FilesBelow(folder)) {
      if (!sequence || sequence->NumberOf(*PathBelow(folder, file))) files.push_back(file);
    }
    std::ranges::sort(files, NaturallyBefore);
    is_folder = !sequence && !files.empty();
    if (inputs.Contains(path)) files = {path};
  }

  // Returns the key that pairs a file with the other side's: its frame number or its relative path.
  std::string KeyOf(const std::string& file) const {
    return sequence ? std::to_string(*sequence->NumberOf(std::string(FileNameOf(file))))
                    : *PathBelow(path, file);
  }

  std::string path;
  std::optional<NumberedName> sequence;
  Files files;
  bool is_folder = false;
};

// "a/walk_012.png" gives "a/walk_#.png" and 12.
std::optional<std::pair<std::string, int64_t>> FrameOf(const std::string& name) {
  const size_t dot = name.rfind('.');
  if (!IsPictureName(name) || dot == 0) return std::nullopt;
  const size_t start = name.find_last_not_of("0123456789", dot - 1) + 1;
  if (start == dot || dot - start > 9) return std::nullopt;
  return std::pair(name.substr(0, start) + '#' + name.substr(dot),
                   std::stoll(name.substr(start, dot - start)));
}

void Join(Pair& sequence, const Pair& frame) {
  sequence.add_accepted(frame.accepted(0));
  sequence.add_captured(frame.captured(0));
  sequence.add_updates(frame.updates(0));
}

// Joins each run of consecutively numbered pictures into one pair. In a folder, a run must start at 0.
std::vector<Pair> WithFramesJoined(const std::vector<Pair>& pairs, bool in_folder) {
  std::vector<Pair> joined;
  for (size_t first = 0, end = 1; first < pairs.size(); first = end++) {
    const auto frame_at = [&](size_t i) {
      return i < pairs.size() && pairs[i].files().empty() && !pairs[i].accepted().empty() &&
                     !pairs[i].captured().empty()
                 ? FrameOf(pairs[i].name())
                 : std::nullopt;
    };
    const auto start = frame_at(first);
    while (start && (start->second == 0 || !in_folder) &&
           frame_at(end) == std::pair(start->first, start->second + static_cast<int64_t>(end - first)))
      ++end;
    if (end - first < kLeastFrames) end = first + 1;
    joined.push_back(pairs[first]);
    for (size_t i = first + 1; i < end; ++i) Join(joined.back(), pairs[i]);
    if (end - first > 1) joined.back().set_name(start->first);
  }
  return joined;
}

// Returns the highest of the folders that holds this path.
std::optional<std::string> OutermostOf(const std::set<std::string>& folders, std::string_view path) {
  std::optional<std::string> outermost;
  while (!path.empty()) {
    path = FolderOf(path);
    if (folders.contains(std::string(path))) outermost = path;
  }
  return outermost;
}

// Returns the folders of a side's sprites, from its own. Steps, twins and layers are among them.
std::set<std::string> SpriteFolders(const Side& side, const InputTree& inputs) {
  std::set<std::string> folders;
  for (const std::string& file : side.is_folder ? side.files : Files()) {
    const std::string key = side.KeyOf(file);
    // A sprite's steps need not be read to know that they lie in it.
    if ((FileNameOf(key) != "sprite.json" && FileNameOf(key) != "clips.json") || OutermostOf(folders, key))
      continue;
    const ParsedCandidate json(file, Peek(file, inputs));
    if (IsSpriteDescription(json) || IsClipIndex(json)) folders.emplace(FolderOf(key));
  }
  return folders;
}

// Gathers the pairs of each sprite's files into one pair.
std::vector<Pair> WithSpritesJoined(std::vector<Pair> pairs, const Side& accepted, const Side& captured,
                                    const InputTree& inputs) {
  std::set<std::string> folders = SpriteFolders(accepted, inputs);
  folders.merge(SpriteFolders(captured, inputs));
  std::vector<Pair> joined;
  std::map<std::string, size_t> places;
  for (Pair& file : pairs) {
    const std::optional<std::string> folder = OutermostOf(folders, file.name());
    if (!folder) {
      joined.push_back(std::move(file));
      continue;
    }
    const auto [place, is_new] = places.emplace(*folder, joined.size());
    if (is_new) joined.emplace_back().set_name(*folder);
    Pair& sprite = joined[place->second];
    const auto within = [&](const Side& side) {
      return folder->empty() ? side.path : JoinPath(side.path, *folder);
    };
    if (sprite.accepted().empty() && !file.accepted().empty()) sprite.add_accepted(within(accepted));
    if (sprite.captured().empty() && !file.captured().empty()) sprite.add_captured(within(captured));
    *sprite.add_files() = std::move(file);
  }
  return joined;
}

std::vector<Pair> PairByName(const Side& accepted, const Side& captured, const InputTree& inputs) {
  std::map<std::string, Pair, decltype(&NaturallyBefore)> by_key(NaturallyBefore);
  for (const std::string& file : accepted.files) by_key[accepted.KeyOf(file)].add_accepted(file);
  for (const std::string& file : captured.files) by_key[captured.KeyOf(file)].add_captured(file);
  std::vector<Pair> pairs;
  for (auto& [key, pair] : by_key) {
    pair.set_name(accepted.sequence ? accepted.sequence->At(std::stoll(key)) : key);
    if (!pair.captured().empty()) pair.add_updates(pair.name());
    pairs.push_back(std::move(pair));
  }
  return WithFramesJoined(WithSpritesJoined(std::move(pairs), accepted, captured, inputs),
                          captured.is_folder);
}

// A sprite against the folder that it lies in is a slip, and accepting it would remove all else in that
// folder.
void RefuseSpriteAgainstOtherFolder(const Side& accepted, const Side& captured, const InputTree& inputs,
                                    Problems& problems) {
  if (!accepted.is_folder || !captured.is_folder) return;
  const bool is_accepted_sprite = SpriteFolders(accepted, inputs).contains("");
  if (is_accepted_sprite == SpriteFolders(captured, inputs).contains("")) return;
  const Side& sprite = is_accepted_sprite ? accepted : captured;
  const Side& other = is_accepted_sprite ? captured : accepted;
  // The other may be the same sprite with a damaged description.
  const auto is_there = [&](const char* name) { return inputs.Contains(JoinPath(other.path, name)); };
  if (!is_there("sprite.json") && !is_there("clips.json") && !is_there("albedo.png"))
    problems.Error("wrong-type", {sprite.path},
                   "this is one sprite and the other is not; name two sprites, or two folders of them");
}

Pair PairWhole(const Side& accepted, const Side& captured) {
  Pair pair;
  pair.set_name(std::string(FileNameOf(accepted.path)));
  pair.mutable_accepted()->Assign(accepted.files.begin(), accepted.files.end());
  pair.mutable_captured()->Assign(captured.files.begin(), captured.files.end());
  pair.add_updates(pair.name());
  return pair;
}

std::string ExtensionOf(const std::string& path) {
  return AsciiLower(FileNameOf(path).substr(StemOf(path).size()));
}

}  // namespace

bool IsIdentical(const Pair& pair, const InputTree& inputs) {
  const auto is_same = [&](const std::string& a, const std::string& b) {
    return !inputs.Sha256Of(a).empty() && inputs.Sha256Of(a) == inputs.Sha256Of(b);
  };
  return std::ranges::all_of(FilesOf(pair), [&](const Pair& file) {
    return std::ranges::equal(file.accepted(), file.captured(), is_same);
  });
}

std::vector<Pair> FilesOf(const Pair& pair) {
  return pair.files().empty() ? std::vector{pair} : std::vector(pair.files().begin(), pair.files().end());
}

std::vector<Pair> PairUp(const v1::DiffJob& job, const InputTree& inputs, Problems& problems) {
  const Side accepted(job.accepted(), inputs);
  const Side captured(job.captured(), inputs);
  if (captured.files.empty())
    problems.Error("missing-file", {captured.path}, "there is no capture here; check the path");
  if (accepted.files.empty() && !job.update())
    problems.Error(
        "missing-file", {accepted.path},
        "there is nothing here to compare with; check the path, or accept the capture with --update");
  if (problems.has_errors()) return {};
  const bool are_alike = accepted.sequence.has_value() == captured.sequence.has_value() &&
                         (accepted.files.empty() || accepted.is_folder == captured.is_folder);
  if (!are_alike && (accepted.is_folder || captured.is_folder))
    problems.Error(
        "wrong-type", {accepted.is_folder ? accepted.path : captured.path},
        "this is a folder and the other is not; name one of its files, or its frames as in %04d.png");
  if (job.update() &&
      (!are_alike || (!captured.is_folder && ExtensionOf(accepted.path) != ExtensionOf(captured.path))))
    problems.Error("wrong-type", {captured.path}, "--update copies files, so both sides must be of one form");
  RefuseSpriteAgainstOtherFolder(accepted, captured, inputs, problems);
  if (problems.has_errors()) return {};
  return are_alike && (captured.is_folder || captured.sequence) ? PairByName(accepted, captured, inputs)
                                                                : std::vector{PairWhole(accepted, captured)};
}

}  // namespace kiln::diff
