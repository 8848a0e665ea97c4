#include "service/store/s3_sweep.h"

#include "base/uri.h"
#include "formats/document/xml.h"

namespace kiln {
namespace {

constexpr std::chrono::hours kAbandonedAfter{24};

// The children of each <Upload> in a listing, by name.
using Uploads = std::vector<std::map<std::string, std::string>>;

absl::StatusOr<Uploads> UploadsIn(const std::string& xml) {
  Uploads uploads(1);
  KILN_RETURN_IF_ERROR(VisitXml(xml, [&](std::span<const XmlElement> path) {
    if (path.size() == 3 && path[1].name == "Upload") uploads.back()[path[2].name] = path[2].text;
    if (path.size() == 2 && path[1].name == "Upload") uploads.emplace_back();
    return absl::OkStatus();
  }));
  uploads.pop_back();
  return uploads;
}

}  // namespace

absl::Status SweepAbandonedUploads(S3Client& client, const std::string& folder) {
  const std::string& prefix = client.options().prefix;
  const std::string within = "prefix=" + PercentEncode(prefix + folder);
  const WallTime cutoff = std::chrono::system_clock::now() - kAbandonedAfter;
  for (std::string query = within + "&uploads=", last;
       query != last && !client.options().stop.stop_requested();) {
    KILN_ASSIGN_OR_RETURN(const S3Response page, client.Send({.query = last = query}));
    KILN_ASSIGN_OR_RETURN(Uploads uploads, UploadsIn(page.body));
    for (auto& upload : uploads) {
      if (!upload["Key"].starts_with(prefix + folder) ||
          ParseAwsTime(upload["Initiated"]).value_or(cutoff) >= cutoff)
        continue;
      // Another daemon may have just done the same.
      client
          .Send({"DELETE", upload["Key"].substr(prefix.size()),
                 "uploadId=" + PercentEncode(upload["UploadId"])})
          .IgnoreError();
    }
    if (XmlText(page.body, "IsTruncated") != "true") break;
    query = "key-marker=" + PercentEncode(XmlText(page.body, "NextKeyMarker")) + '&' + within +
            "&upload-id-marker=" + PercentEncode(XmlText(page.body, "NextUploadIdMarker")) + "&uploads=";
  }
  return absl::OkStatus();
}

}  // namespace kiln
