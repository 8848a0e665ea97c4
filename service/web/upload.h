// Uploads over HTTP. One that its client has named can go on from where it broke off.
#pragma once

#include "kiln/v1/blobs.pb.h"
#include "service/web/replies.h"
#include "service/web/site.h"

namespace kiln {

// Stores the request's body, after the `offset` bytes that are kept of the `upload` that its query names.
absl::StatusOr<v1::Blob> ReceiveUpload(const Site& site, const httplib::Request& request,
                                       const Caller& caller, const httplib::ContentReader& body);

absl::StatusOr<v1::ResumeUploadResponse> DescribeUpload(const Site& site, const std::string& name,
                                                        const Caller& caller);

}  // namespace kiln
