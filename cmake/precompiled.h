// The libraries' headers that most sources parse. A source still includes what it uses, which the linter
// checks by parsing it without this.
#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cmath>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#ifdef KILN_PRECOMPILE_PROTOBUF
#include <google/protobuf/any.pb.h>
#include <google/protobuf/generated_enum_reflection.h>
#include <google/protobuf/map_entry.h>
#include <google/protobuf/map_field_inl.h>
#include <google/protobuf/message.h>
#include <google/protobuf/reflection_ops.h>
#include <google/protobuf/wire_format.h>
#endif

#ifdef KILN_PRECOMPILE_GTEST
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#endif
