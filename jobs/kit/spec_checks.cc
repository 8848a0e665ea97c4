#include "jobs/kit/spec_checks.h"

#include <google/protobuf/any.pb.h>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {

absl::Status RequireFilePaths(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!IsTreePath(path))
      return absl::InvalidArgumentError('"' + Printable(path) + "\" is not a usable path");
  }
  return absl::OkStatus();
}

absl::Status RequireTreePaths(std::vector<std::string> paths) {
  std::erase(paths, "");
  return RequireFilePaths(paths);
}

std::unique_ptr<google::protobuf::Message> UnpackSpec(const google::protobuf::Any& packed) {
  const std::string& url = packed.type_url();
  const auto* type = google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
      url.substr(url.rfind('/') + 1));
  if (type == nullptr) return nullptr;
  std::unique_ptr<google::protobuf::Message> spec(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  return packed.UnpackTo(spec.get()) ? std::move(spec) : nullptr;
}

bool DropUnknownFields(google::protobuf::Message& spec) {
  const size_t whole = spec.ByteSizeLong();
  spec.DiscardUnknownFields();
  return spec.ByteSizeLong() != whole;
}

}  // namespace kiln
