#include "jobs/kit/command.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/kit/input_list.h"

namespace kiln {

std::vector<std::string> JobCommand::NamedInputs() const {
  std::vector<std::string> paths;
  for (const OptionField& option : OptionsOf(arguments())) {
    if (option.is_positional() && option.about().role() != v1::Option::ROLE_NONE)
      std::ranges::move(option.Texts(arguments()), std::back_inserter(paths));
  }
  return paths;
}

const OptionField* JobCommand::FolderOption() const {
  for (const OptionField& option : OptionsOf(arguments())) {
    if (option.flag() == "--out" && option.about().role() == v1::Option::ROLE_OUTPUT_FOLDER) return &option;
  }
  return nullptr;
}

std::string JobCommand::OutputFolder() const {
  const OptionField* out = FolderOption();
  if (out == nullptr) return "";
  return out->IsSet(arguments()) ? WithForwardSlashes(out->Texts(arguments())[0])
                                 : out->about().default_value();
}

std::vector<OutputRedirect> JobCommand::Redirects() const {
  std::vector<OutputRedirect> redirects;
  for (const OptionField& option : OptionsOf(arguments())) {
    if (!option.is_output() || &option == FolderOption() || !option.IsSet(arguments())) continue;
    const std::string& from = option.about().output_folder();
    const std::string path = WithForwardSlashes(option.Texts(arguments())[0]);
    const bool is_file = option.about().role() == v1::Option::ROLE_OUTPUT_FILE;
    redirects.push_back(is_file ? RedirectBeside(from, path) : OutputRedirect{from, path});
  }
  // A redirect of the whole output takes only what the others leave.
  std::ranges::stable_partition(redirects, [](const OutputRedirect& each) { return !each.from.empty(); });
  return redirects;
}

std::string JobCommand::Title() const { return JoinNames(NamedInputs(), 2); }

void MakePathsPortable(const InputList& inputs, Message& spec) {
  ForEachInput(spec, [&](std::string& path) { path = inputs.TreePathOf(path); });
  for (const OptionField& option : OptionsOf(spec)) {
    if (!option.is_output() || !option.IsSet(spec)) continue;
    option.Add(FileNameOf(WithForwardSlashes(option.Texts(spec)[0])), spec).IgnoreError();
  }
}

absl::Status JobKind::Validate(const Message& job) const {
  KILN_RETURN_IF_ERROR(CheckOptions(job));
  return check_rules(job);
}

v1::Kind JobKind::Describe() const {
  v1::Kind kind;
  kind.set_name(name);
  kind.set_summary(summary);
  kind.set_example(example);
  kind.set_spec_type(spec->GetTypeName());
  kind.set_has_draft(make_draft != nullptr);
  *kind.mutable_options() = DescribeOptions(new_command()->arguments());
  return kind;
}

google::protobuf::RepeatedPtrField<v1::Option> DescribeOptions(const Message& command) {
  constexpr std::string_view kJobField = "job.";
  google::protobuf::RepeatedPtrField<v1::Option> options;
  for (const OptionField& option : OptionsOf(command)) {
    if (option.about().help().empty()) continue;
    v1::Option& added = *options.Add() = option.about();
    added.set_field(added.field().starts_with(kJobField) ? added.field().substr(kJobField.size()) : "");
  }
  return options;
}

}  // namespace kiln
