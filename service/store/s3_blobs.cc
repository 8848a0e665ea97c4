#include "service/store/s3_blobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/digest.h"
#include "base/uri.h"
#include "service/process/interrupts.h"
#include "service/process/log.h"
#include "service/store/s3_sweep.h"

namespace kiln {
namespace {

std::string KeyOf(const std::string& sha256) {
  return fmt::format("blobs/{}/{}", sha256.substr(0, 2), sha256);
}

// At 100 ms a request, asking about a whole job's 100,000 files would outlast the call.
constexpr size_t kLargestSample = 1024;
constexpr uint64_t kSmallestPiece = uint64_t{1} << 20;
constexpr uint64_t kLargestPiece = uint64_t{16} << 20;

class S3Blobs : public BlobStore {
 public:
  S3Blobs(S3Options options, std::unique_ptr<BlobFolder> spool)
      : client_(std::move(options)), spool_(std::move(spool)) {}

  absl::StatusOr<std::vector<v1::Blob>> FindMissing(std::span<const v1::Blob> blobs) override {
    if (blobs.size() <= kLargestSample) return AskAbout(blobs);
    // The sample is the lowest digests, so that whoever asks next about these files, in any order or in
    // parts, meets the same loss.
    std::vector<v1::Blob> sample(kLargestSample);
    std::partial_sort_copy(blobs.begin(), blobs.end(), sample.begin(), sample.end(),
                           [](const v1::Blob& a, const v1::Blob& b) { return a.sha256() < b.sha256(); });
    KILN_ASSIGN_OR_RETURN(const std::vector<v1::Blob> missing, AskAbout(sample));
    return missing.empty() ? missing : std::vector(blobs.begin(), blobs.end());
  }

  absl::Status Read(const std::string& sha256, const ChunkSink& sink) override {
    const auto content = [&](const ChunkSink& checked) { return ReadPart(sha256, 0, UINT64_MAX, checked); };
    return ReadChecked(*this, sha256, content, sink);
  }

  // Reads in pieces, so that a slow reader holds no connection. The pieces grow while the reader is quicker.
  absl::Status ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                        const ChunkSink& sink) override {
    using std::chrono::steady_clock;
    for (uint64_t piece = kSmallestPiece; bytes > 0;) {
      const uint64_t asked = std::min(piece, bytes);
      const auto start = steady_clock::now();
      KILN_ASSIGN_OR_RETURN(
          const S3Response answer,
          client_.Send({.key = KeyOf(sha256), .range = fmt::format("{}-{}", offset, offset + asked - 1)}));
      const auto fetched = steady_clock::now();
      // A server may ignore the range, and send it all.
      const std::string_view body =
          std::string_view(answer.body)
              .substr(answer.is_partial ? 0 : std::min(offset, answer.body.size()), bytes);
      for (size_t at = 0; at < body.size(); at += kSmallestPiece)
        KILN_RETURN_IF_ERROR(sink(body.substr(at, kSmallestPiece)));
      if (!answer.is_partial || body.size() < asked) break;
      offset += asked;
      bytes -= asked;
      piece = steady_clock::now() - fetched < fetched - start ? std::min(2 * piece, kLargestPiece)
                                                              : kSmallestPiece;
    }
    return absl::OkStatus();
  }

  absl::Status Write(std::span<const IncomingBlob> blobs) override {
    return ForEachBlob(*this, blobs.size(), [&](size_t i) -> absl::Status {
      KILN_ASSIGN_OR_RETURN(PendingFile file, ReceiveBlob(blobs[i], spool_->scratch()));
      KILN_RETURN_IF_ERROR(file.Close());
      const std::string key = KeyOf(blobs[i].blob.sha256());
      if (blobs[i].blob.size_bytes() > client_.options().part_bytes) return WriteInParts(key, file.path());
      KILN_ASSIGN_OR_RETURN(const std::string body, ReadFile(file.path()));
      return client_.Send({"PUT", key, "", body}).status();
    });
  }

  absl::Status Remove(const std::string& sha256) override {
    const absl::Status status = client_.Send({"DELETE", KeyOf(sha256)}).status();
    return absl::IsNotFound(status) ? absl::OkStatus() : status;
  }

  absl::StatusOr<std::string> ReadNote(const std::string& name) override {
    KILN_ASSIGN_OR_RETURN(S3Response note, client_.Send({.key = name}));
    return std::move(note.body);
  }

  absl::Status WriteNote(const std::string& name, std::string_view text) override {
    return client_.Send({"PUT", name, "", text}).status();
  }

  bool is_remote() const override { return true; }

  void StartSweeping() {
    sweeper_ = std::jthread([this](const std::stop_token& stop) {
      do {
        if (const absl::Status swept = SweepAbandonedUploads(client_, "blobs/");
            !swept.ok() && !stop.stop_requested())
          Log(LogLevel::kWarning,
              "abandoned uploads were not swept, which needs s3:ListBucketMultipartUploads: " +
                  MessageOf(swept));
      } while (SleepUnlessStopped(stop, std::chrono::hours(6)));
    });
  }

 private:
  absl::StatusOr<std::vector<v1::Blob>> AskAbout(std::span<const v1::Blob> blobs) {
    std::vector<int64_t> sizes(blobs.size(), -1);
    KILN_RETURN_IF_ERROR(ForEachBlob(*this, blobs.size(), [&](size_t i) {
      const absl::StatusOr<S3Response> head = client_.Send({"HEAD", KeyOf(blobs[i].sha256())});
      if (head.ok()) sizes[i] = head->content_bytes;
      return absl::IsNotFound(head.status()) ? absl::OkStatus() : head.status();
    }));
    std::vector<v1::Blob> missing;
    for (size_t i = 0; i < blobs.size(); ++i) {
      if (sizes[i] != static_cast<int64_t>(blobs[i].size_bytes())) missing.push_back(blobs[i]);
    }
    return missing;
  }

  absl::Status WriteInParts(const std::string& key, const Path& file) {
    KILN_ASSIGN_OR_RETURN(const S3Response begun, client_.Send({"POST", key, "uploads="}));
    const std::string upload = "uploadId=" + PercentEncode(XmlText(begun.body, "UploadId"));
    std::string part;
    std::string list;
    int number = 0;
    const auto send_part = [&]() -> absl::Status {
      KILN_ASSIGN_OR_RETURN(
          const S3Response sent,
          client_.Send({"PUT", key, fmt::format("partNumber={}&{}", ++number, upload), part}));
      list += fmt::format("<Part><PartNumber>{}</PartNumber><ETag>{}</ETag></Part>", number, sent.etag);
      part.clear();
      return absl::OkStatus();
    };
    absl::Status status = ReadChunks(file, [&](std::string_view chunk) {
      return part.append(chunk).size() >= client_.options().part_bytes ? send_part() : absl::OkStatus();
    });
    if (status.ok() && !part.empty()) status = send_part();
    list = "<CompleteMultipartUpload>" + list + "</CompleteMultipartUpload>";
    if (status.ok()) status = client_.Send({"POST", key, upload, list}).status();
    if (!status.ok()) client_.Send({"DELETE", key, upload}).IgnoreError();
    return status;
  }

  S3Client client_;
  std::unique_ptr<BlobFolder> spool_;
  std::jthread sweeper_;
};

absl::Status TryOut(BlobStore& blobs) {
  const std::string content = RandomHex(32);
  const IncomingBlob probe{BlobOf(content), SourceOf(content)};
  KILN_RETURN_IF_ERROR(blobs.Write({&probe, 1}));
  KILN_RETURN_IF_ERROR(blobs.Read(probe.blob.sha256(), [](std::string_view) { return absl::OkStatus(); }));
  KILN_RETURN_IF_ERROR(blobs.Remove(probe.blob.sha256()));
  // Without the right to list the bucket, AWS calls a missing key forbidden.
  return blobs.FindMissing({&probe.blob, 1}).status();
}

}  // namespace

absl::StatusOr<std::unique_ptr<BlobStore>> OpenS3Blobs(S3Options options, std::unique_ptr<BlobFolder> spool) {
  auto blobs = std::make_unique<S3Blobs>(std::move(options), std::move(spool));
  const absl::Status tried = TryOut(*blobs);
  if (!tried.ok()) {
    return absl::UnavailableError(
        MessageOf(tried) +
        "; check the endpoint, the bucket, and that the credentials may put, get, delete and list");
  }
  blobs->StartSweeping();
  return blobs;
}

}  // namespace kiln
