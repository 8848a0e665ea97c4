#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/status.h"

namespace google::protobuf {
class Any;
class Message;
}  // namespace google::protobuf

namespace kiln {

// InvalidArgument for the first path of a spec that could leave its tree. "", the tree's root, passes.
absl::Status RequireTreePaths(std::vector<std::string> paths);

// The same for paths that must name files, which the root cannot.
absl::Status RequireFilePaths(const std::vector<std::string>& paths);

// Null if it is damaged, or of a type that this program lacks.
std::unique_ptr<google::protobuf::Message> UnpackSpec(const google::protobuf::Any& packed);

// Drops the fields that a later Kiln added, and says whether there were any.
bool DropUnknownFields(google::protobuf::Message& spec);

}  // namespace kiln
