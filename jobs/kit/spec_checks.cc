#include "jobs/kit/spec_checks.h"

#include <google/protobuf/any.pb.h>

namespace kiln {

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
