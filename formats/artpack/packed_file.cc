#include "formats/artpack/packed_file.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "base/digest.h"
#include "base/text.h"
#include "formats/artpack/manifest.h"
#include "formats/artpack/pictures.h"

namespace kiln::art {
namespace {

constexpr std::string_view kMagic = "DAPK";
constexpr uint32_t kContentsId = 1;
// The version of both the file's layout and the manifest's format.
constexpr uint32_t kVersion = 1;
constexpr size_t kDigestBytes = 32;

std::string Raw(const std::string& hex) {
  return hex.empty() ? std::string(kDigestBytes, '\0') : absl::HexStringToBytes(hex);
}
std::string Hex(std::string_view raw) { return absl::BytesToHexString({raw.data(), raw.size()}); }

std::string Encode(const Contents& contents) {
  std::string bytes(kMagic);
  PutWords(bytes, kVersion, kVersion);
  PutText(bytes, contents.name);
  PutText(bytes, contents.folder_hash);
  PutWord(bytes, contents.records.size());
  for (const Record& record : contents.records) {
    bytes += static_cast<char>(record.is_made);
    PutText(bytes, record.key);
    PutWords(bytes, record.id, record.size);
    bytes += Raw(record.sha256);
  }
  return bytes + Raw(DigestOf(bytes));
}

absl::Status ExpectVersion(std::string_view what, uint32_t version) {
  if (version == kVersion) return absl::OkStatus();
  return absl::UnimplementedError(
      fmt::format("has the unknown {0} {1}, and Kiln reads only {0} {2}", what, version, kVersion));
}

// An error's message completes "the file ...". It is Unimplemented for a file that may well be sound.
absl::StatusOr<Contents> Decode(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, std::max(bytes.size(), kDigestBytes) - kDigestBytes);
  absl::Status damaged = absl::DataLossError("has a damaged list of contents");
  ByteReader start(bytes);
  const bool has_magic = start.Take(kMagic.size()) == kMagic;
  const uint32_t layout = start.Uint32();
  if (!has_magic || !start.ok()) return damaged;
  // The version is checked before the digest, which another layout may keep elsewhere.
  KILN_RETURN_IF_ERROR(ExpectVersion("layout", layout));
  if (Hex(bytes.substr(body.size())) != DigestOf(body)) return damaged;
  ByteReader reader(body);
  reader.Take(kMagic.size() + sizeof(layout));
  KILN_RETURN_IF_ERROR(ExpectVersion("manifest format", reader.Uint32()));
  Contents contents{std::string(TakeText(reader)), std::string(TakeText(reader))};
  for (uint32_t left = reader.Uint32(); left > 0 && reader.ok(); --left) {
    const std::string_view kind = reader.Take(1);
    Record& record = contents.records.emplace_back(Record{kind == "\1", std::string(TakeText(reader))});
    record.id = reader.Uint32();
    record.size = reader.Uint32();
    record.sha256 = Hex(reader.Take(kDigestBytes));
    if (kind > "\1" || !IsUtf8(record.key)) return damaged;
  }
  return reader.is_at_end() ? absl::StatusOr<Contents>(std::move(contents)) : damaged;
}

// Numbers the records. The contents are written last, once every digest is known.
ContainerWriter Plan(Contents& contents) {
  std::vector<ContainerWriter::Record> stored;
  for (Record& record : contents.records) {
    record.id = record.size > 0 ? kContentsId + 1 + stored.size() : 0;
    if (record.size > 0) stored.push_back({record.id, record.size});
  }
  stored.push_back({kContentsId, Encode(contents).size()});
  return ContainerWriter(stored);
}

}  // namespace

uint64_t PackedSize(const Contents& contents) {
  Contents numbered = contents;
  return Plan(numbered).file_size();
}

absl::Status WritePackedFile(Contents contents,
                             const std::function<absl::StatusOr<std::string>(size_t)>& load,
                             const ChunkSink& sink) {
  ContainerWriter writer = Plan(contents);
  if (writer.file_size() >= kMostContainerBytes)
    return absl::InternalError("the pack is too large for one file");
  KILN_RETURN_IF_ERROR(writer.Begin(sink));
  for (size_t i = 0; i < contents.records.size(); ++i) {
    KILN_ASSIGN_OR_RETURN(const std::string bytes, load(i));
    if (bytes.size() != contents.records[i].size)
      return absl::InternalError("a record is not of its planned size");
    contents.records[i].sha256 = DigestOf(bytes);
    KILN_RETURN_IF_ERROR(writer.Add(bytes, sink));
  }
  KILN_RETURN_IF_ERROR(writer.Add(Encode(contents), sink));
  return writer.Finish(sink);
}

PackedFile::PackedFile(std::string path, ContainerReader container, Contents contents)
    : path_(std::move(path)), container_(std::move(container)), contents_(std::move(contents)) {
  for (const Record& record : contents_.records) by_key_[{record.is_made, record.key}] = &record;
}

std::unique_ptr<PackedFile> PackedFile::Open(const InputTree& inputs, const std::string& path,
                                             Problems& problems) {
  std::optional<Descriptor> file = inputs.Open(path, problems);
  if (!file) return nullptr;
  absl::StatusOr<ContainerReader> container = ContainerReader::Open(*std::move(file));
  absl::StatusOr<Contents> contents =
      container.ok() ? Decode(container->Read(kContentsId).value_or("")) : container.status();
  if (contents.ok())
    return std::unique_ptr<PackedFile>(new PackedFile(path, *std::move(container), *std::move(contents)));
  const bool is_unknown = absl::IsUnimplemented(contents.status());
  RefusePack(is_unknown ? ProblemCode("pack-layout") : ProblemCode("pack-damaged"), {path},
             fmt::format("the file {}; {}", MessageOf(contents.status()),
                         is_unknown ? "give Kiln the pack's folder instead" : "pack or copy it again"),
             problems);
  return nullptr;
}

const Record* PackedFile::Find(bool is_made, const std::string& key) const {
  const auto found = by_key_.find({is_made, key});
  return found != by_key_.end() ? found->second : nullptr;
}

absl::StatusOr<std::string> PackedFile::Read(const Record& record) const {
  absl::StatusOr<std::string> bytes = record.id == 0 ? std::string() : container_.Read(record.id);
  std::string fault = MessageOf(bytes.status());
  if (bytes.ok() && (bytes->size() != record.size || DigestOf(*bytes) != record.sha256)) {
    fault = "does not have the bytes that it was packed with";
  } else if (bytes.ok() && record.is_made && SplitPictures(*bytes).empty()) {
    fault = "does not hold whole pictures";
  }
  if (fault.empty()) return bytes;
  return absl::DataLossError(
      fmt::format("the record \"{}\" {}; pack or copy the file again", Printable(record.key, 600), fault));
}

absl::Status PackedFile::Verify(const std::function<absl::Status()>& advance, Problems& problems) const {
  for (const Record& record : contents_.records) {
    KILN_RETURN_IF_ERROR(advance());
    if (const absl::Status status = Read(record).status(); !status.ok()) {
      RefusePack("pack-damaged", {path_, record.key}, MessageOf(status), problems);
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln::art
