// Reads, checks and describes the message fields annotated as options. See protos/kiln/v1/options.proto.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "kiln/v1/options.pb.h"

namespace kiln {

using Message = google::protobuf::Message;

// Whether an error calls an option by its flag or by its key, which depends on where the user wrote it.
enum class Naming { kFlag, kKey };

// One option of a type of message. Each method that takes `root` takes a message of that type.
class OptionField {
 public:
  using Field = const google::protobuf::FieldDescriptor*;

  // `route` leads from `prototype`, through any groups, to the annotated field.
  OptionField(const Message& prototype, std::vector<Field> route, v1::Option annotation);

  // Returns the annotation, with all that follows from the field filled in.
  const v1::Option& about() const { return about_; }
  // Returns the long form of its flag, such as "--out", or the name of a positional argument.
  std::string flag() const;
  bool is_switch() const { return about_.type() == v1::Option::TYPE_SWITCH; }
  bool is_positional() const { return !about_.flag().empty() && !about_.flag().starts_with('-'); }
  // Returns whether one value has two parts, as WxH has.
  bool is_pair() const { return !parts_.empty() && !about_.separator().empty(); }
  bool is_output() const;
  bool lists_messages() const { return about_.repeated() && !parts_.empty(); }

  bool IsSet(const Message& root) const { return Count(root) > 0; }
  // Returns how many values it has.
  int Count(const Message& root) const;
  void Clear(Message& root) const;
  // Sets the option from text as it is typed, or adds to its list. A switch takes "true" or "false". Empty
  // text leaves an option that takes one value unset.
  absl::Status Add(std::string_view text, Message& root, Naming naming = Naming::kFlag) const;
  // Adds an empty item to a list of messages.
  Message& AddItem(Message& root) const;
  // Adds such an item from text as it is typed, unless the text is wrong.
  absl::StatusOr<Message*> AddTypedItem(std::string_view text, Message& root, Naming naming) const;
  // Returns the value or items of an option that holds texts, numbers or a switch.
  std::vector<std::string> Texts(const Message& root) const;
  // Returns what to type for each value, or nothing if a value has more in it than can be typed.
  std::optional<std::vector<std::string>> Typed(const Message& root) const;
  // Returns the path of the input that typed text names, such as the MODEL of MODEL@NODE, or else "".
  std::string InputIn(std::string_view text) const;

 private:
  friend absl::Status CheckOptions(const Message& root);
  friend void ForEachInput(Message& root, const std::function<void(std::string&)>& visit);
  struct Value;

  Field field() const { return route_.back(); }
  // Returns the message that has the field, or null if a group on the way is absent.
  const Message* HolderIn(const Message& root) const;
  Message& MakeHolderIn(Message& root) const;
  // Returns the annotation that governs `leaf`, which is this option's field or a part of it.
  const v1::Option& RulesOf(Field leaf) const;
  // These three return what is wrong with the text, to follow the option's name, or "" if it was stored.
  std::string Store(std::string_view text, Message& holder) const;
  std::string StoreParts(std::string_view text, Message& holder) const;
  std::string StoreGroups(const std::string& text, Message& holder) const;
  // Returns the parts that `holder` has, as one typed value.
  std::string JoinParts(const Message& holder) const;
  // Lists every scalar that is set, within lists, pairs and messages.
  std::vector<Value> ValuesIn(Message& root) const;

  const Message* prototype_;
  std::vector<Field> route_;
  // The fields that share one typed value: those of a pair, or of the message that the field holds.
  std::vector<Field> parts_;
  v1::Option about_;
};

// Returns the options of the message's type, in the order of their declaration.
const std::vector<OptionField>& OptionsOf(const Message& message);

// Returns InvalidArgument for the first option that is missing, out of its range, too long a list, not UTF-8,
// or a path that could leave the job's inputs. `root` is not trusted.
absl::Status CheckOptions(const Message& root);

// Calls `visit` with the path of each input that an option names, and stores what it leaves there.
void ForEachInput(Message& root, const std::function<void(std::string&)>& visit);

// Returns a copy in which each option that is not set has its default, even those of an absent group.
template <typename Root>
Root WithDefaults(const Root& root) {
  Root whole;
  for (const OptionField& option : OptionsOf(root)) {
    const std::string& value = option.about().default_value();
    if (!value.empty()) option.Add(value, whole).IgnoreError();
  }
  whole.MergeFrom(root);
  return whole;
}

}  // namespace kiln
