#include "jobs/sheets/engine.h"

#include <fmt/core.h>
#include <js/ArrayBuffer.h>
#include <js/CompilationAndEvaluation.h>
#include <js/Conversions.h>
#include <js/Initialization.h>
#include <js/LocaleSensitive.h>
#include <js/MemoryCallbacks.h>
#include <js/SavedFrameAPI.h>
#include <js/SourceText.h>
#include <js/Stack.h>
#include <js/experimental/TypedData.h>
#include <jsapi.h>
#include <jsfriendapi.h>
#include <sys/resource.h>

#include <deque>

#include "base/sandbox.h"
#include "base/text.h"
#include "jobs/sheets/watchdog.h"

// GCC 12 takes the list that a JS::Rooted joins, and leaves again, for a dangling pointer.
#pragma GCC diagnostic ignored "-Wdangling-pointer"

namespace kiln::sheets {
namespace {

constexpr size_t kStackBytes = 1 << 20;
constexpr JSClass kGlobalClass = {"global", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps};

class Library : NonCopyable {
 public:
  Library() {
    // Its compiler is the likeliest way for a script to break out, so it runs only within the sandbox. Nor
    // does its code space fit under a cap on address space. The interpreter gives the same pixels.
    rlimit cap{};
    if (!CurrentSandbox().is_whole() || getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY)
      JS::DisableJitBackend();
    is_ready = JS_Init();
  }
  ~Library() { JS_ShutDown(); }

  bool is_ready;
};

// With fdlibm, sines and the like have the same digits on every machine.
JS::RealmOptions RepeatableRealm() {
  JS::RealmOptions options;
#if MOZJS_MAJOR_VERSION >= 128
  options.creationOptions().setAlwaysUseFdlibm(true);
#else
  JS::SetUseFdlibmForSinCosTan(true);
  JS::SetLargeArrayBuffersEnabled(false);
#endif
  return options;
}

// Newer versions wrap a report's file name.
[[maybe_unused]] const char* TextOf(const char* name) { return name; }
[[maybe_unused]] const char* TextOf(const JS::ConstUTF8CharsZ& name) { return name.c_str(); }

class SpiderMonkey : public Engine {
 public:
  SpiderMonkey(JSContext* context, std::string runtime, std::string main)
      : owner_(context, JS_DestroyContext),
        context_(context),
        runtime_(std::move(runtime)),
        main_(std::move(main)),
        watchdog_([context] { JS_RequestInterruptCallback(context); }) {}

  bool Open() {
    JS_SetContextPrivate(context_, this);
    JS_SetNativeStackQuota(context_, kStackBytes);
    JS_AddInterruptCallback(context_, MayGoOn);
    JS::SetOutOfMemoryCallback(
        context_, [](JSContext* context, void* /*data*/) { Of(context).watchdog_.NoteNoMemory(); }, nullptr);
    // A promise needs a queue, though nothing ever runs it.
    if (!js::UseInternalJobQueues(context_) || !JS::InitSelfHostedCode(context_) ||
        !JS_SetDefaultLocale(JS_GetRuntime(context_), "en-US")) {
      return false;
    }
    global_.emplace(context_, JS_NewGlobalObject(context_, &kGlobalClass, nullptr, JS::FireOnNewGlobalHook,
                                                 RepeatableRealm()));
    if (*global_ == nullptr) return false;
    realm_.emplace(context_, *global_);
    return Evaluate("for (const name of ['Date', 'Intl', 'WebAssembly']) delete globalThis[name]", runtime_);
  }

  void Define(const char* name, Function function) override {
    JSFunction* defined = js::DefineFunctionWithReserved(context_, *global_, name, Dispatch, 0, 0);
    if (defined == nullptr) return watchdog_.NoteNoMemory();
    js::SetFunctionNativeReserved(JS_GetFunctionObject(defined), 0,
                                  JS::PrivateValue(&functions_.emplace_back(std::move(function))));
  }

  bool Evaluate(std::string_view text, const std::string& file) override {
    // SpiderMonkey takes a file's name as Latin-1, so it is given a number.
    const std::string number = std::to_string(files_.size());
    files_.push_back(file);
    JS::CompileOptions options(context_);
    options.setFileAndLine(number.c_str(), 1);
    JS::SourceText<mozilla::Utf8Unit> source;
    JS::RootedValue result(context_);
    return Step([&] {
      return source.init(context_, text.data(), text.size(), JS::SourceOwnership::Borrowed) &&
             JS::Evaluate(context_, options, source, &result);
    });
  }

  std::optional<Value> Call(const char* function, std::span<const Value> arguments) override {
    Value answer;
    const bool succeeded = Step([&] {
      JS::RootedValueVector values(context_);
      JS::RootedValue value(context_);
      for (const Value& argument : arguments) {
        if (!ToScript(argument, &value) || !values.append(value)) return false;
      }
      return JS_CallFunctionName(context_, *global_, function, values, &value) && FromScript(value, answer);
    });
    return succeeded ? std::optional(std::move(answer)) : std::nullopt;
  }

  Problem TakeFailure() override {
    JS::ExceptionStack thrown(context_);
    const bool has_thrown =
        JS_IsExceptionPending(context_) && JS::StealPendingExceptionStack(context_, &thrown);
    Place place = stopped_at_.value_or(PlaceOf(thrown.stack()));
    if (const std::string verdict = watchdog_.verdict(); !verdict.empty())
      return {Severity::kError, kScriptLimit, place, verdict};
    JS::ErrorReportBuilder report(context_);
    if (!has_thrown || !report.init(context_, thrown, JS::ErrorReportBuilder::NoSideEffects))
      return {Severity::kError, ProblemCode("script-error"), place, "the script failed"};
    // A script that does not parse is on no stack.
    if (const char* file = TextOf(report.report()->filename);
        file != nullptr && report.report()->exnType == JSEXN_SYNTAXERR)
      place = PlaceAt(file, report.report()->lineno).value_or(place);
    std::string_view message = report.toStringResult().c_str();
    if (message.starts_with("Error: ")) message.remove_prefix(std::strlen("Error: "));
    return {Severity::kError, ProblemCode("script-error"), place, Printable(message, 600)};
  }

  bool Throw(const std::string& message) override {
    JS_ReportErrorUTF8(context_, "%s", Printable(message).c_str());
    return false;
  }

  Place CallersPlace() override {
    constexpr int kDeepest = 32;
    JS::RootedObject stack(context_);
    return JS::CaptureCurrentStack(context_, &stack, JS::StackCapture(JS::MaxFrames(kDeepest)))
               ? PlaceOf(stack)
               : Place{main_};
  }

 private:
  static SpiderMonkey& Of(JSContext* context) {
    return *static_cast<SpiderMonkey*>(JS_GetContextPrivate(context));
  }

  // Stops the script if it has passed a limit. No `catch` or `finally` can intercept that.
  static bool MayGoOn(JSContext* context) {
    SpiderMonkey& engine = Of(context);
    if (engine.watchdog_.verdict().empty()) return true;
    if (!engine.stopped_at_) engine.stopped_at_ = engine.CallersPlace();
    return false;
  }

  static bool Dispatch(JSContext* context, unsigned count, JS::Value* stack) {
    const JS::CallArgs call = JS::CallArgsFromVp(count, stack);
    const auto* function =
        static_cast<const Function*>(js::GetFunctionNativeReserved(&call.callee(), 0).toPrivate());
    std::vector<Value> arguments(count);
    for (unsigned i = 0; i < count; ++i) {
      if (!Of(context).FromScript(call[i], arguments[i])) return false;
    }
    call.rval().setUndefined();
    return (*function)(arguments);
  }

  // Runs a step. A step within another, such as an include, counts as part of the outer one.
  bool Step(const std::function<bool()>& work) {
    if (depth_++ == 0) watchdog_.BeginStep();
    const bool succeeded = watchdog_.verdict().empty() && work();
    if (--depth_ == 0) watchdog_.EndStep();
    return succeeded && watchdog_.verdict().empty();
  }

  bool ToScript(const Value& value, JS::MutableHandleValue out) {
    if (const auto* number = std::get_if<double>(&value)) {
      out.setNumber(*number);
      return true;
    }
    const auto& text = std::get<std::string>(value);
    JSString* copy = JS_NewStringCopyUTF8N(context_, JS::UTF8Chars(text.data(), text.size()));
    if (copy != nullptr) out.setString(copy);
    return copy != nullptr;
  }

  bool FromScript(JS::HandleValue value, Value& out) {
    size_t length = 0;
    bool is_shared = false;
    uint8_t* bytes = nullptr;
    if (value.isNumber()) {
      out = value.toNumber();
    } else if (value.isObject() &&
               JS_GetObjectAsArrayBufferView(&value.toObject(), &length, &is_shared, &bytes) != nullptr) {
      out = std::string(reinterpret_cast<const char*>(bytes), length);
    } else {
      const JS::RootedString text(context_, JS::ToString(context_, value));
      const JS::UniqueChars utf8 = text == nullptr ? nullptr : JS_EncodeStringToUTF8(context_, text);
      if (utf8 == nullptr) return false;
      out = std::string(utf8.get());
    }
    return true;
  }

  // Returns nothing for the runtime, or for code that `eval` made.
  std::optional<Place> PlaceAt(const std::string& number, unsigned line) const {
    for (size_t i = 0; i < files_.size(); ++i) {
      if (number == std::to_string(i) && files_[i] != runtime_)
        return Place{files_[i], fmt::format("line {}", line)};
    }
    return std::nullopt;
  }

  Place PlaceOf(JS::HandleObject stack) {
    JS::RootedString source(context_);
    for (JS::RootedObject frame(context_, stack); frame != nullptr;) {
      uint32_t line = 0;
      JS::GetSavedFrameSource(context_, nullptr, frame, &source);
      JS::GetSavedFrameLine(context_, nullptr, frame, &line);
      const JS::UniqueChars number = JS_EncodeStringToUTF8(context_, source);
      if (const auto place = number ? PlaceAt(number.get(), line) : std::nullopt) return *place;
      const JS::RootedObject child(context_, frame);
      JS::GetSavedFrameParent(context_, nullptr, child, &frame);
    }
    return {main_};
  }

  // This is the first member, so that it is destroyed last.
  std::unique_ptr<JSContext, void (*)(JSContext*)> owner_;
  JSContext* context_;
  std::string runtime_;
  std::string main_;
  Watchdog watchdog_;
  std::optional<JS::PersistentRootedObject> global_;
  std::optional<JSAutoRealm> realm_;
  std::deque<Function> functions_;
  std::vector<std::string> files_;
  std::optional<Place> stopped_at_;
  int depth_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Engine>> Engine::Create(std::string runtime, std::string main) {
  static const Library kLibrary;
  JSContext* context = kLibrary.is_ready ? JS_NewContext(UINT32_MAX) : nullptr;
  auto engine = context == nullptr
                    ? nullptr
                    : std::make_unique<SpiderMonkey>(context, std::move(runtime), std::move(main));
  if (engine == nullptr || !engine->Open()) return absl::InternalError("SpiderMonkey did not start");
  return engine;
}

}  // namespace kiln::sheets
