#include "service/client/submission.h"

#include "base/digest.h"
#include "base/text.h"

namespace kiln {

absl::Status AddInputs(const InputList& inputs, Submission& submission) {
  submission.request.set_input_folder(Printable(inputs.RootForDisplay()));
  for (const auto& [path, input] : inputs.Inputs()) {
    v1::File& file = *submission.request.add_inputs();
    file.set_path(path);
    file.set_unavailable(input.unavailable);
    if (!input.unavailable.empty()) continue;
    Hasher hasher;
    v1::Blob& blob = *file.mutable_blob();
    KILN_RETURN_IF_ERROR(ReadChunks(input.location, [&](std::string_view chunk) {
      hasher.Add(chunk);
      blob.set_size_bytes(blob.size_bytes() + chunk.size());
      return absl::OkStatus();
    }));
    blob.set_sha256(hasher.Finish());
    submission.blobs.push_back({blob, input.location});
  }
  return absl::OkStatus();
}

}  // namespace kiln
