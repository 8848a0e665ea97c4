#pragma once

#include <memory>

namespace google::protobuf {
class Any;
class Message;
}  // namespace google::protobuf

namespace kiln {

// Returns null if the spec is damaged, or of a type that this program lacks.
std::unique_ptr<google::protobuf::Message> UnpackSpec(const google::protobuf::Any& packed);

// Drops the fields that a later Kiln added, and returns whether there were any.
bool DropUnknownFields(google::protobuf::Message& spec);

}  // namespace kiln
