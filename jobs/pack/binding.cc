// Writes a packed file, compares one with its folder, or lists one.
#include <fmt/core.h>

#include "base/digest.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/packed_file.h"
#include "formats/document/text_encoding.h"
#include "jobs/pack/steps.h"

namespace kiln::pack {
namespace {

using Binding = v1::PackTask::Binding;

absl::StatusOr<std::string> Load(const Binding& binding, size_t index, const InputTree& inputs,
                                 Context& context) {
  KILN_RETURN_IF_ERROR(context.Advance(static_cast<double>(index) / binding.records_size()));
  Problems problems;
  const Binding::Record& record = binding.records(static_cast<int>(index));
  std::optional<std::string> bytes = inputs.Read(record.source(), problems);
  // The plan has read each file, so this is the machine's fault.
  if (!bytes) return absl::InternalError(problems.list()[0].message);
  return record.is_text() ? WithLineFeeds(*bytes) : *std::move(bytes);
}

absl::Status Write(const Binding& binding, const InputTree& inputs, Context& context, OutputTree& outputs) {
  art::Contents contents{binding.name(), binding.folder_hash()};
  for (const Binding::Record& record : binding.records()) {
    uint64_t size = inputs.SizeOf(record.source());
    if (record.is_text())
      size = WithLineFeeds(inputs.Read(record.source(), context.problems()).value_or("")).size();
    contents.records.push_back({record.is_made(), record.key(), size});
  }
  context.Count("records", binding.records_size());
  context.Count("bytes", static_cast<double>(PackedSize(contents)));
  KILN_ASSIGN_OR_RETURN(PendingFile file, outputs.Begin());
  KILN_RETURN_IF_ERROR(WritePackedFile(
      std::move(contents), [&](size_t index) { return Load(binding, index, inputs, context); },
      [&](std::string_view bytes) { return file.Append(bytes); }));
  return outputs.Adopt(binding.job().file(), std::move(file));
}

absl::Status Compare(const Binding& binding, const art::PackedFile& packed, const InputTree& inputs,
                     Context& context) {
  int differences = 0;
  const auto report = [&](std::string_view how, const std::string& key) {
    context.Print(fmt::format("{:<8}{}", how, key));
    ++differences;
  };
  std::set<const art::Record*> kept;
  for (int i = 0; i < binding.records_size(); ++i) {
    const Binding::Record& record = binding.records(i);
    const art::Record* old = *kept.insert(packed.Find(record.is_made(), record.key())).first;
    KILN_ASSIGN_OR_RETURN(const std::string bytes, Load(binding, i, inputs, context));
    if (old == nullptr || old->sha256 != DigestOf(bytes))
      report(old == nullptr ? "new" : "changed", record.key());
  }
  for (const art::Record& old : packed.contents().records) {
    if (!kept.contains(&old)) report("gone", old.key);
  }
  const std::string& file = binding.job().file();
  const bool is_current = differences == 0 && packed.contents().folder_hash == binding.folder_hash() &&
                          packed.contents().name == binding.name();
  context.Print(fmt::format("{} is {}", FileNameOf(file), is_current ? "current" : "stale"));
  if (is_current) return absl::OkStatus();
  context.problems().Error(
      "stale-pack", {file},
      differences > 0
          ? fmt::format("it differs from the folder in {}; pack it again", CountOf(differences, "record"))
          : "its records are the same, but the folder's hash is not, as when a PNG is saved "
            "again; pack it again");
  return absl::OkStatus();
}

void List(const art::Contents& contents, Context& context) {
  context.Print(fmt::format("\"{}\", from the folder with hash {}: {}", contents.name, contents.folder_hash,
                            CountOf(std::ssize(contents.records), "record")));
  constexpr std::string_view kRow = "{:>5}  {:<8}  {:>10}  {:<12}  {}";
  context.Print(fmt::format(kRow, "id", "kind", "bytes", "sha256", "key"));
  for (const art::Record& record : contents.records) {
    context.Print(fmt::format(kRow, record.id, record.is_made ? "pictures" : "file", record.size,
                              record.sha256.substr(0, 12), record.key));
  }
}

}  // namespace

absl::Status Bind(const Binding& binding, const InputTree& inputs, Context& context, OutputTree& outputs) {
  const v1::PackJob& job = binding.job();
  if (job.mode() == v1::PackJob::MODE_WRITE) return Write(binding, inputs, context, outputs);
  const std::unique_ptr<art::PackedFile> packed =
      art::PackedFile::Open(inputs, job.file(), context.problems());
  if (!packed) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(packed->Verify([&] { return context.Advance(0); }, context.problems()));
  if (context.problems().has_errors()) return absl::OkStatus();
  context.Count("records", static_cast<double>(packed->contents().records.size()));
  if (job.mode() == v1::PackJob::MODE_CHECK) return Compare(binding, *packed, inputs, context);
  List(packed->contents(), context);
  return absl::OkStatus();
}

}  // namespace kiln::pack
