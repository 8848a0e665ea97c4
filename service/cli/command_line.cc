#include "service/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "base/build_info.h"
#include "base/digest.h"
#include "base/text.h"
#include "service/process/console.h"
#include "service/process/libraries.h"

namespace kiln {
namespace {

// The program's arguments, from the subcommand's name on.
std::span<char*> subcommand_arguments;

template <typename Target>
constexpr bool kIsInteger = std::is_integral_v<Target>;
template <typename Value>
constexpr bool kIsInteger<std::optional<Value>> = std::is_integral_v<Value>;

// CLI11 would read 010 as octal.
std::string WithoutLeadingZeros(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  while (number.size() > first + 1 && number[first] == '0') number.erase(first, 1);
  return number;
}

void AddFlag(CLI::App& app, const Flag& flag) {
  if (bool* const* target = std::get_if<bool*>(&flag.target)) {
    app.add_flag(flag.names, **target, flag.help);
    return;
  }
  const bool is_optional = flag.names.starts_with('[');
  const std::string names = is_optional ? flag.names.substr(1, flag.names.size() - 2) : flag.names;
  CLI::Option* option =
      std::visit([&](auto* target) { return app.add_option(names, *target, flag.help); }, flag.target);
  option->type_name(flag.value_name);
  if (std::visit([](auto* target) { return kIsInteger<std::remove_pointer_t<decltype(target)>>; },
                 flag.target)) {
    option->transform(WithoutLeadingZeros);
  }
  if (!flag.names.starts_with('-')) {
    option->required(!is_optional);
  } else {
    // A flag takes one value each time, so that `--hide Sword knight.glb` does not swallow the model.
    option->allow_extra_args(false);
  }
}

void Describe(CLI::App& app, const Command& command) {
  app.get_formatter()->column_width(32);
  if (!command.example.empty()) app.footer("Example:\n  " + command.example);
  for (const Flag& flag : command.flags) AddFlag(app, flag);
}

// Parses the arguments. Returns an exit status if the program should end without running the command.
std::optional<int> Parse(CLI::App& app, int argc, char** argv) {
  PrepareConsole();
  ConfigureLibraries();
  // Past a file size limit, a write should fail like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  app.set_version_flag("--version", fmt::format("kiln {} (build {})", Version(), BuildId()));
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    const int status = app.exit(request, text);
    Print("{}", text.str());
    return status;
  } catch (const CLI::ParseError& error) {
    const std::string command =
        app.get_subcommands().empty() ? "" : " " + app.get_subcommands().front()->get_name();
    return ReportUsage(fmt::format("{}; see `{}{} --help`", error.what(), app.get_name(), command));
  }
}

// A script must not take output that was cut short for a success.
int AfterFlushing(int exit_status) {
  const absl::Status flushed = FlushOutput();
  if (flushed.ok() || exit_status >= kExitFailed) return exit_status;
  // A reader such as `head` closes the pipe on purpose, so that needs no message.
  return absl::IsCancelled(flushed) ? kExitFailed : ReportError(flushed, kExitFailed);
}

}  // namespace

int RunCommand(const Command& command, int argc, char** argv) {
  CLI::App app(command.summary, command.name);
  Describe(app, command);
  const std::optional<int> ended = Parse(app, argc, argv);
  return AfterFlushing(ended ? *ended : command.run());
}

int RunSubcommand(const Command& program, std::span<const Command> commands, int argc, char** argv) {
  CLI::App app(program.summary, program.name);
  Describe(app, program);
  app.require_subcommand(0, 1);
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    Describe(*app.add_subcommand(command.name, command.summary), command);
    names.push_back(command.name);
  }
  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
    return ReportUsage(fmt::format("\"{}\" is not a command; the nearest is `{} {}`", argv[1], program.name,
                                   NearestName(argv[1], names)));
  }
  if (const std::optional<int> ended = Parse(app, argc, argv)) return AfterFlushing(*ended);
  subcommand_arguments = std::span(argv, argc).subspan(1);
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return AfterFlushing(command.run());
  }
  PrintNote("{}", app.help());
  return kExitUsage;
}

void ParseAgain(const std::vector<Flag>& flags) {
  CLI::App app;
  Describe(app, {.flags = flags});
  Parse(app, static_cast<int>(subcommand_arguments.size()), subcommand_arguments.data());
}

int ReportError(const absl::Status& status, ExitStatus exit_status) {
  std::string message = MessageOf(status);
  // A token that was given as an argument must not reach a CI log.
  for (size_t at = message.find("kiln_"); at != std::string::npos; at = message.find("kiln_", at + 1)) {
    if (IsDigest(std::string_view(message).substr(at + 5, 64)))
      message.replace(at, 5 + 64, "(a token, which belongs in KILN_TOKEN)");
  }
  PrintNote("kiln: {}\n", Printable(message));
  return exit_status;
}

}  // namespace kiln
