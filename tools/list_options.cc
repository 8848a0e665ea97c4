// Prints what Jobs.ListKinds answers, as JSON, for tools/options_reference.py.
#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include "jobs/kit/command.h"
#include "kiln/v1/jobs.pb.h"

int main() {
  kiln::v1::ListKindsResponse response;
  for (const kiln::JobKind& kind : kiln::AllKinds()) *response.add_kinds() = kind.Describe();
  *response.mutable_common_options() = kiln::DescribeOptions(kiln::v1::CommonCommand());
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(response, &json).ok()) return 1;
  fmt::print("{}\n", json);
}
