// The JavaScript engine, SpiderMonkey, whose own headers stay in engine.cc. A script gets the bare language,
// with no clock, files or network, and the functions that Define adds.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "base/non_copyable.h"
#include "base/status.h"
#include "formats/problems.h"

namespace kiln::sheets {

class Engine : NonCopyable {
 public:
  // A typed array comes as its bytes, and any other value as its text.
  using Value = std::variant<double, std::string>;
  // A function that scripts can call. It returns false if it has called Throw, or if its own Evaluate failed.
  using Function = std::function<bool(std::span<const Value>)>;

  // A thread may have one engine at a time. The place of a problem skips the stack frames of the file
  // `runtime`, and is in `main` when no other is left.
  static absl::StatusOr<std::unique_ptr<Engine>> Create(std::string runtime, std::string main);
  virtual ~Engine() = default;

  virtual void Define(const char* name, Function function) = 0;

  // Evaluate and Call each run one step, which has a time limit. After a failure, TakeFailure says why.
  virtual bool Evaluate(std::string_view text, const std::string& file) = 0;
  virtual std::optional<Value> Call(const char* function, std::span<const Value> arguments) = 0;
  virtual Problem TakeFailure() = 0;

  // These two may be called only from within a Function.
  virtual bool Throw(const std::string& message) = 0;
  virtual Place CallersPlace() = 0;
};

// The code of a failure to stay within the limits on time or memory. The engine runs nothing after one.
inline constexpr ProblemCode kScriptLimit = "script-limit";

}  // namespace kiln::sheets
