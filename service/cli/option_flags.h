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
  // An error is wrong usage.
  absl::Status Apply() const;

 private:
  // What was typed for one option. Its form decides which member the parser fills in.
  struct Typed {
    Flag::Target Target();
    std::vector<std::string> Texts() const;

    const OptionField* option;
    bool is_on = false;
    std::optional<std::string> one;
    std::optional<std::pair<std::string, std::string>> two;
    std::vector<std::string> many;
  };

  Message* message_;
  std::deque<Typed> typed_;
};

}  // namespace kiln
