#include "service/cli/option_flags.h"

#include <fmt/format.h>

namespace kiln {
namespace {

std::string HelpOf(const OptionField& option) {
  const v1::Option& about = option.about();
  std::vector<std::string> notes;
  if (about.has_min()) notes.push_back(fmt::format("{} to {}", about.min(), about.max()));
  if (!about.unit().empty())
    about.has_min() ? notes.back() += ' ' + about.unit() : notes.emplace_back("in " + about.unit());
  if (!about.choices().empty() && about.placeholder().find('|') == std::string::npos)
    notes.push_back(fmt::to_string(fmt::join(about.choices(), ", ")));
  if (!about.default_value().empty()) notes.push_back("default " + about.default_value());
  if (!about.default_text().empty()) notes.push_back("default: " + about.default_text());
  if (about.repeated() && !option.is_positional() && (option.is_pair() || about.separator().empty()))
    notes.emplace_back("may be repeated");
  return notes.empty() ? about.help() : fmt::format("{} ({})", about.help(), fmt::join(notes, "; "));
}

}  // namespace

Flag::Target OptionFlags::RawValue::Target() {
  if (option->is_switch()) return &is_on;
  if (option->about().repeated()) return &many;
  if (option->about().separator() == " ") return &two;
  return &one;
}

std::vector<std::string> OptionFlags::RawValue::Texts() const {
  if (is_on) return {"true"};
  if (two) return {two->first + ' ' + two->second};
  return one ? std::vector{*one} : many;
}

void OptionFlags::AddTo(std::vector<Flag>& flags) {
  for (const OptionField& option : OptionsOf(*message_)) {
    const v1::Option& about = option.about();
    if (about.flag().empty()) continue;
    const bool may_be_left_out = option.is_positional() && !about.required();
    flags.push_back({may_be_left_out ? '[' + about.flag() + ']' : about.flag(), about.placeholder(),
                     HelpOf(option), raw_values_.emplace_back(RawValue{&option}).Target()});
  }
}

absl::Status OptionFlags::Apply() const {
  for (const RawValue& raw : raw_values_) {
    for (const std::string& text : raw.Texts()) {
      // An empty path often comes from a script's unset variable, and must not fall back to the default.
      const bool lacks_path = text.empty() && raw.option->is_output() && raw.option->flag() != "--out";
      KILN_RETURN_IF_ERROR(Require(!lacks_path, raw.option->flag() + " needs a path"));
      KILN_RETURN_IF_ERROR(raw.option->Add(text, *message_));
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln
