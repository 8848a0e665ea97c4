#include "service/web/upload.h"

#include <absl/strings/numbers.h>

#include "base/digest.h"

namespace kiln {
namespace {

absl::StatusOr<PartialUploads::Kept> KeptStart(const Site& site, const httplib::Request& request,
                                               const std::string& key) {
  uint64_t offset = 0;
  if (request.has_param("offset")) {
    KILN_RETURN_IF_ERROR(Require(absl::SimpleAtoi(request.get_param_value("offset"), &offset),
                                 "the offset must be a number of bytes"));
  }
  PartialUploads::Kept kept = site.daemon.partials.Longest(key, offset);
  if (kept.bytes < offset) return absl::UnavailableError("the start of this upload is no longer kept");
  return kept;
}

}  // namespace

absl::StatusOr<v1::Blob> ReceiveUpload(const Site& site, const httplib::Request& request,
                                       const Caller& caller, const httplib::ContentReader& body) {
  KILN_RETURN_IF_ERROR(
      Require(!request.is_multipart_form_data(), "send the file's own bytes, and not a form"));
  const std::string key = PartialUploads::KeyOf(caller.name, request.get_param_value("upload"));
  KILN_ASSIGN_OR_RETURN(const PartialUploads::Kept kept, KeptStart(site, request, key));
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(site.scratch));
  if (!request.get_param_value("upload").empty()) site.daemon.partials.Hold(key, file.path());
  Hasher hasher;
  v1::Blob blob;
  const ChunkSink append = [&](std::string_view chunk) {
    hasher.Add(chunk);
    blob.set_size_bytes(blob.size_bytes() + chunk.size());
    KILN_RETURN_IF_ERROR(site.daemon.gate.CheckUploadSize(caller, "the file", blob.size_bytes()));
    return file.Append(chunk);
  };
  absl::Status status = kept.content(append);
  const bool is_whole = status.ok() && body([&](const char* data, size_t size) {
                          return (status = append({data, size})).ok();
                        });
  if (status.ok() && !is_whole) return absl::UnavailableError("the upload was cut short");
  if (status.ok()) status = file.Close();
  blob.set_sha256(hasher.Finish());
  const IncomingBlob incoming{blob, [&](const ChunkSink& sink) { return ReadChunks(file.path(), sink); }};
  if (status.ok()) status = site.daemon.blobs.Write({&incoming, 1});
  site.daemon.partials.Finish(key, status, /*may_resume=*/absl::IsUnavailable(status));
  KILN_RETURN_IF_ERROR(status);
  return blob;
}

absl::StatusOr<v1::ResumeUploadResponse> DescribeUpload(const Site& site, const std::string& name,
                                                        const Caller& caller) {
  v1::ResumeUploadResponse response;
  response.set_kept_bytes(site.daemon.partials.Longest(PartialUploads::KeyOf(caller.name, name)).bytes);
  return response;
}

}  // namespace kiln
