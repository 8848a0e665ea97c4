#include "jobs/kit/command_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace kiln {
namespace {

const OptionField* FindFlag(const Message& message, const std::string& flag) {
  const std::vector<OptionField>& options = OptionsOf(message);
  const auto found = std::ranges::find(options, flag, &OptionField::flag);
  return found == options.end() || flag.empty() ? nullptr : &*found;
}

// Adds an argument for each value that can be typed, and clears those options in `message`.
void MoveToArguments(Message& message, v1::CommandLine& line) {
  for (const OptionField& option : OptionsOf(message)) {
    const auto texts = option.flag().empty() ? std::nullopt : option.Typed(message);
    if (!texts) continue;
    for (const std::string& text : *texts) {
      v1::CommandLine::Argument& argument = *line.add_arguments();
      argument.set_flag(option.flag());
      argument.set_value(text.empty() && option.about().role() == v1::Option::ROLE_INPUT ? "." : text);
    }
    option.Clear(message);
  }
}

// Clears the fields that are no options, which a kind fills in for itself, and the groups that this empties.
void KeepOnlyOptions(Message& message) {  // NOLINT(misc-no-recursion): groups nest only a few deep.
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<OptionField::Field> fields;
  reflection.ListFields(message, &fields);
  for (const OptionField::Field field : fields) {
    if (field->options().HasExtension(v1::option)) continue;
    const bool is_group = field->message_type() != nullptr && !field->is_repeated();
    if (is_group) KeepOnlyOptions(*reflection.MutableMessage(&message, field));
    if (!is_group || reflection.GetMessage(message, field).ByteSizeLong() == 0)
      reflection.ClearField(&message, field);
  }
}

Message& JobOf(Message& arguments) {
  return *arguments.GetReflection()->MutableMessage(&arguments,
                                                    arguments.GetDescriptor()->FindFieldByName("job"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Message>> ParseCommandLine(const JobKind& kind, const v1::CommandLine& line,
                                                          const NameFilter& is_folder, Message& common) {
  const std::unique_ptr<JobCommand> command = kind.new_command();
  Message& arguments = command->arguments();
  KILN_RETURN_IF_ERROR(Require(!line.has_rest() || line.rest().UnpackTo(&JobOf(arguments)),
                               "the rest of the command is not a " + kind.spec->GetTypeName()));
  for (const v1::CommandLine::Argument& argument : line.arguments()) {
    const OptionField* own = FindFlag(arguments, argument.flag());
    const OptionField* option = own != nullptr ? own : FindFlag(common, argument.flag());
    KILN_RETURN_IF_ERROR(Require(
        option != nullptr, fmt::format("{} has no option {}", kind.name, Printable(argument.flag(), 100))));
    KILN_RETURN_IF_ERROR(option->Add(argument.value(), own != nullptr ? arguments : common));
  }
  for (const OptionField& option : OptionsOf(arguments)) {
    const bool is_missing = option.is_positional() && option.about().required() && !option.IsSet(arguments);
    KILN_RETURN_IF_ERROR(Require(!is_missing, option.flag() + " is required"));
  }
  return command->SpecOfTree(is_folder);
}

v1::CommandLine CommandLineOf(const JobKind& kind, const Message& spec, const Message& common) {
  v1::CommandLine line;
  line.set_kind(kind.name);
  const std::unique_ptr<JobCommand> command = kind.new_command();
  command->Recall(spec);
  MoveToArguments(command->arguments(), line);
  const std::unique_ptr<Message> common_copy(common.New());
  common_copy->CopyFrom(common);
  MoveToArguments(*common_copy, line);
  Message& rest = JobOf(command->arguments());
  KeepOnlyOptions(rest);
  if (rest.ByteSizeLong() > 0) line.mutable_rest()->PackFrom(rest);
  return line;
}

}  // namespace kiln
