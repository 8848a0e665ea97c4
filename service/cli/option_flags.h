#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jobs/kit/options.h"
#include "service/cli/command_line.h"

namespace kiln {

// The flags of a message's options. Parsing collects their text, and Apply turns that into the message.
class OptionFlags {
 public:
  // `message` must outlive this.
  explicit OptionFlags(Message& message) : message_(&message) {}

  void AddTo(std::vector<Flag>& flags);
  // Sets the message's fields from what was parsed. An error means wrong usage.
  absl::Status Apply() const;

 private:
  // The text that was given for one option. The option's form decides which member the parser fills in.
  struct RawValue {
    Flag::Target Target();
    std::vector<std::string> Texts() const;

    const OptionField* option;
    bool is_on = false;
    std::optional<std::string> one;
    std::optional<std::pair<std::string, std::string>> two;
    std::vector<std::string> many;
  };

  Message* message_;
  std::deque<RawValue> raw_values_;
};

}  // namespace kiln
