#include "tests/fuzz/samples.h"

#include <absl/strings/escaping.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <fstream>

#include "base/digest.h"
#include "base/tree_path.h"
#include "formats/artpack/packed_file.h"

namespace kiln::fuzz {
namespace {

const Path kFolder = KILN_SAMPLES;
// Samples of formats that the release did not read.
const Path kNewFolder = KILN_NEW_SAMPLES;
const std::string kPack = "pack.dat";
constexpr uint32_t kContentsId = 1;
constexpr size_t kDigestBytes = 32;

std::string RecordPath(uint32_t id) { return kPack + '#' + std::to_string(id); }

const art::Contents& PackContents() {
  static const art::Contents kContents = [] {
    std::map<std::string, InputTree::Entry> entries;
    entries[kPack].location = kFolder / kPack;
    Problems problems;
    return art::PackedFile::Open(InputTree(entries), kPack, problems)->contents();
  }();
  return kContents;
}

std::map<std::string, std::string> LoadSamples() {
  std::map<std::string, std::string> samples;
  for (const Path& folder : {kFolder, kNewFolder}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) samples[entry.path().lexically_relative(folder)] = *ReadFile(entry.path());
    }
  }
  const auto container =
      art::ContainerReader::Open(Descriptor(open((kFolder / kPack).c_str(), O_RDONLY | O_CLOEXEC)));
  for (const art::Record& record : PackContents().records)
    samples[RecordPath(record.id)] = container->Read(record.id).value();
  const std::string contents = container->Read(kContentsId).value();
  samples[RecordPath(kContentsId)] = contents.substr(0, contents.size() - kDigestBytes);
  return samples;
}

ChunkSink AppendingTo(std::string& bytes) {
  return [&bytes](std::string_view chunk) {
    bytes += chunk;
    return absl::OkStatus();
  };
}

std::string PackWithContents(const std::string& contents) {
  std::map<uint32_t, std::string> records = {
      {kContentsId, contents + absl::HexStringToBytes(DigestOf(contents))}};
  for (const art::Record& record : PackContents().records)
    records[record.id] = Samples().at(RecordPath(record.id));
  std::vector<art::ContainerWriter::Record> sizes;
  sizes.reserve(records.size());
  for (const auto& [id, record] : records) sizes.push_back({id, record.size()});
  std::string bytes;
  art::ContainerWriter writer(sizes);
  writer.Begin(AppendingTo(bytes)).IgnoreError();
  for (const auto& [id, record] : records) writer.Add(record, AppendingTo(bytes)).IgnoreError();
  writer.Finish(AppendingTo(bytes)).IgnoreError();
  return bytes;
}

std::string PackWithRecord(const Case& change) {
  art::Contents contents = PackContents();
  std::vector<std::string> records;
  for (art::Record& record : contents.records) {
    const std::string path = RecordPath(record.id);
    record.size = records.emplace_back(path == change.path ? change.content : Samples().at(path)).size();
  }
  std::string bytes;
  art::WritePackedFile(
      contents, [&](size_t i) { return records[i]; }, AppendingTo(bytes))
      .IgnoreError();
  return bytes;
}

// In memory, but with a path, since a packed file is read by its descriptor.
InputTree::Entry EntryFor(const Case& change) {
  static const Descriptor kFile(memfd_create("case", MFD_CLOEXEC));
  const std::string bytes = change.path == change.file()             ? change.content
                            : change.path == RecordPath(kContentsId) ? PackWithContents(change.content)
                                                                     : PackWithRecord(change);
  const Path path = "/proc/self/fd/" + std::to_string(kFile.get());
  std::ofstream(path, std::ios::binary) << bytes;
  return {path, DigestOf(bytes), bytes.size()};
}

}  // namespace

Case Case::Parse(std::string_view text) {
  const size_t end = text.find('\n');
  if (end == std::string_view::npos) return {};
  return {std::string(text.substr(0, end)), std::string(text.substr(end + 1))};
}

const std::map<std::string, std::string>& Samples() {
  static const std::map<std::string, std::string> kSamples = LoadSamples();
  return kSamples;
}

InputTree TreeWith(const Case& change, const std::string& root) {
  static const std::map<std::string, InputTree::Entry> kEntries = [] {
    std::map<std::string, InputTree::Entry> entries;
    for (const auto& [path, content] : Samples()) {
      const Path& folder = std::filesystem::exists(kNewFolder / path) ? kNewFolder : kFolder;
      if (Case{path}.file() == path) entries[path] = {folder / path, DigestOf(content), content.size()};
    }
    return entries;
  }();
  std::map<std::string, InputTree::Entry> entries;
  for (const auto& [path, entry] : kEntries) {
    if (const auto below = PathBelow(root, path))
      entries.emplace_hint(entries.end(), *below, path == change.file() ? EntryFor(change) : entry);
  }
  return InputTree(std::move(entries));
}

}  // namespace kiln::fuzz
