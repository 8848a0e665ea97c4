#include "jobs/kit/options.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <regex>

#include "base/text.h"
#include "formats/references.h"
#include "jobs/kit/option_values.h"

namespace kiln {
namespace {

using google::protobuf::FieldDescriptor;
using Field = OptionField::Field;

constexpr int kDefaultMaxCount = 1000;

bool IsOption(Field field) { return field->options().HasExtension(v1::option); }
const v1::Option& AnnotationOf(Field field) { return field->options().GetExtension(v1::option); }

std::string LongFlagOf(const v1::Option& option) {
  return option.flag().substr(option.flag().rfind(',') + 1);
}

std::string KeyOf(const v1::Option& option) {
  if (!option.key().empty() || !option.flag().starts_with('-')) return option.key();
  std::string key = LongFlagOf(option).substr(2);
  std::ranges::replace(key, '-', '_');
  return key;
}

std::string NameOf(Field field, Naming naming) {
  const v1::Option& option = AnnotationOf(field);
  const std::string name = naming == Naming::kFlag ? LongFlagOf(option) : KeyOf(option);
  return name.empty() ? field->name() : name;
}

v1::Option::Type TypeOf(Field field) {
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return v1::Option::TYPE_TEXT;
    case FieldDescriptor::CPPTYPE_BOOL:
      return v1::Option::TYPE_SWITCH;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return v1::Option::TYPE_NUMBER;
    case FieldDescriptor::CPPTYPE_ENUM:
      return v1::Option::TYPE_ENUM;
    default:
      return v1::Option::TYPE_INTEGER;
  }
}

void AddEnumValues(const google::protobuf::EnumDescriptor& type, v1::Option& option) {
  const auto listed = option.choices();
  option.clear_choices();
  for (int i = 0; i < type.value_count(); ++i) {
    const std::string choice = ChoiceOf(*type.value(i));
    if (!listed.empty() && std::ranges::find(listed, choice) == listed.end()) continue;
    option.add_choices(choice);
    option.add_enum_values(type.value(i)->name());
  }
}

int CountIn(const Message& holder, Field field) {
  const google::protobuf::Reflection& reflection = *holder.GetReflection();
  if (field->is_repeated()) return reflection.FieldSize(holder, field);
  return reflection.HasField(holder, field) ? 1 : 0;
}

// Returns the items of a list, or else the field's one value, even if that is not set.
std::vector<std::string> TextsOf(const Message& holder, Field field) {
  if (!field->is_repeated()) return {TextOf(*field, holder, -1)};
  std::vector<std::string> texts(CountIn(holder, field));
  for (int i = 0; i < std::ssize(texts); ++i) texts[i] = TextOf(*field, holder, i);
  return texts;
}

// Splits a list's value at its separator. Lists with commas may have spaces and empty items.
std::vector<std::string> ItemsOf(const std::string& text, const std::string& separator) {
  if (separator == ",") return SplitAtCommas({text});
  return absl::StrSplit(text, separator);
}

void FindOptions(const Message& prototype, const std::vector<Field>& groups,
                 std::vector<OptionField>& options) {
  const auto& type = groups.empty() ? *prototype.GetDescriptor() : *groups.back()->message_type();
  for (int i = 0; i < type.field_count(); ++i) {
    const Field field = type.field(i);
    std::vector<Field> route = groups;
    route.push_back(field);
    if (IsOption(field)) {
      options.emplace_back(prototype, route, AnnotationOf(field));
    } else if (field->message_type() != nullptr && !field->is_repeated()) {
      FindOptions(prototype, route, options);
    }
  }
}

void ApplyOverrides(Field group, v1::Option& option) {
  for (const v1::Option& change : group->options().GetRepeatedExtension(v1::override)) {
    if (change.flag().empty() || change.flag() == option.flag()) option.MergeFrom(change);
  }
}

}  // namespace

// One scalar that is set.
struct OptionField::Value {
  Message* holder;
  Field field;
  // -1 unless the field is repeated.
  int index;
};

OptionField::OptionField(const Message& prototype, std::vector<Field> route, v1::Option annotation)
    : prototype_(&prototype), route_(std::move(route)), about_(std::move(annotation)) {
  if (const auto* type = field()->message_type()) {
    for (int i = 0; i < type->field_count(); ++i) parts_.push_back(type->field(i));
  } else if (!about_.paired_with().empty()) {
    parts_ = {field(), field()->containing_type()->FindFieldByName(about_.paired_with())};
  }
  for (const Field step : route_) {
    ApplyOverrides(step, about_);
    about_.set_field(about_.field() + (about_.field().empty() ? "" : ".") + step->json_name());
  }
  about_.set_key(KeyOf(about_));
  about_.set_type(TypeOf(parts_.empty() ? field() : parts_.front()));
  about_.set_repeated(field()->is_repeated());
  if (about_.repeated() && about_.max_count() == 0) about_.set_max_count(kDefaultMaxCount);
  if (field()->enum_type() != nullptr) AddEnumValues(*field()->enum_type(), about_);
  if (about_.placeholder().empty()) about_.set_placeholder(fmt::to_string(fmt::join(about_.choices(), "|")));
  for (const Field part : lists_messages() ? parts_ : std::vector<Field>()) {
    if (IsOption(part)) *about_.add_members() = OptionField(prototype, {part}, AnnotationOf(part)).about();
  }
  for (const Field part : std::span(parts_).first(about_.prefixes_size()))
    *about_.add_parts() = OptionField(prototype, {part}, AnnotationOf(part)).about();
}

std::string OptionField::flag() const { return LongFlagOf(about_); }

bool OptionField::is_output() const {
  return about_.role() == v1::Option::ROLE_OUTPUT_FILE || about_.role() == v1::Option::ROLE_OUTPUT_FOLDER;
}

const Message* OptionField::HolderIn(const Message& root) const {
  const Message* holder = &root;
  for (const Field group : std::span(route_).first(route_.size() - 1)) {
    if (CountIn(*holder, group) == 0) return nullptr;
    holder = &holder->GetReflection()->GetMessage(*holder, group);
  }
  return holder;
}

Message& OptionField::MakeHolderIn(Message& root) const {
  Message* holder = &root;
  for (const Field group : std::span(route_).first(route_.size() - 1))
    holder = holder->GetReflection()->MutableMessage(holder, group);
  return *holder;
}

const v1::Option& OptionField::RulesOf(Field leaf) const {
  return leaf != field() && IsOption(leaf) ? AnnotationOf(leaf) : about_;
}

int OptionField::Count(const Message& root) const {
  const Message* holder = HolderIn(root);
  return holder != nullptr ? CountIn(*holder, field()) : 0;
}

void OptionField::Clear(Message& root) const {
  if (!IsSet(root)) return;
  Message& holder = MakeHolderIn(root);
  holder.GetReflection()->ClearField(&holder, field());
  if (!about_.paired_with().empty()) holder.GetReflection()->ClearField(&holder, parts_.back());
}

absl::Status OptionField::Add(std::string_view text, Message& root, Naming naming) const {
  if (text.empty() && !about_.repeated()) return absl::OkStatus();
  Message& holder = MakeHolderIn(root);
  const std::string name = NameOf(field(), naming);
  if (const auto* oneof = field()->real_containing_oneof()) {
    const Field rival = holder.GetReflection()->GetOneofFieldDescriptor(holder, oneof);
    if (rival != nullptr && rival != field()) {
      return absl::InvalidArgumentError(fmt::format("{} and {} both set the {}; give only one",
                                                    NameOf(rival, naming), name, oneof->name()));
    }
  }
  std::string fault = Store(text, holder);
  if (about_.repeated() && CountIn(holder, field()) > about_.max_count())
    fault = fmt::format("may be given at most {} times", about_.max_count());
  return Require(fault.empty(), name + ' ' + fault);
}

Message& OptionField::AddItem(Message& root) const {
  Message& holder = MakeHolderIn(root);
  return *holder.GetReflection()->AddMessage(&holder, field());
}

absl::StatusOr<Message*> OptionField::AddTypedItem(std::string_view text, Message& root,
                                                   Naming naming) const {
  Message& item = AddItem(root);
  const std::string fault = StoreParts(text, item);
  if (fault.empty()) return &item;
  Message& holder = MakeHolderIn(root);
  holder.GetReflection()->RemoveLast(&holder, field());
  return absl::InvalidArgumentError(NameOf(field(), naming) + ' ' + fault);
}

std::string OptionField::Store(std::string_view text, Message& holder) const {
  if (field()->message_type() != nullptr) {
    const google::protobuf::Reflection& reflection = *holder.GetReflection();
    return StoreParts(text, about_.repeated() ? *reflection.AddMessage(&holder, field())
                                              : *reflection.MutableMessage(&holder, field()));
  }
  if (is_pair()) return StoreParts(text, holder);
  if (about_.separator().empty()) return StoreScalar(text, about_, *field(), holder);
  for (const std::string& item : ItemsOf(std::string(text), about_.separator())) {
    if (std::string fault = StoreScalar(item, about_, *field(), holder); !fault.empty()) return fault;
  }
  return "";
}

std::string OptionField::StoreGroups(const std::string& text, Message& holder) const {
  // std::regex recurses for each character.
  constexpr size_t kLongest = 2000;
  std::smatch groups;
  if (text.size() > kLongest ||
      !std::regex_match(text, groups, std::regex(about_.pattern(), std::regex::icase)))
    return fmt::format("must be like {}, not {}", about_.placeholder(), Printable(text, 100));
  for (size_t i = 1; i < groups.size(); ++i) {
    if (!groups[i].matched) continue;
    const Field part = parts_[i - 1];
    for (const std::string& item :
         part->is_repeated() ? SplitAtCommas({groups.str(i)}) : std::vector{groups.str(i)}) {
      if (std::string fault = StoreScalar(item, RulesOf(part), *part, holder); !fault.empty()) return fault;
    }
  }
  return "";
}

std::string OptionField::StoreParts(std::string_view text, Message& holder) const {
  if (!about_.pattern().empty()) return StoreGroups(std::string(text), holder);
  if (!is_pair()) {
    // The message holds either one of the choices or a path. Only a path has an extension or a folder.
    const Field part = text.find_first_of("./\\") == std::string_view::npos ? parts_.front() : parts_.back();
    std::string fault = StoreScalar(text, RulesOf(part), *part, holder);
    return fault.empty() ? fault : fault + "; a file's name needs its extension";
  }
  const size_t at = AsciiLower(text).rfind(about_.separator());
  if (at == std::string::npos || at == 0 || at + 1 == text.size())
    return fmt::format("must be like {}, not {}", about_.placeholder(), Printable(text, 100));
  const std::string fault = StoreScalar(text.substr(0, at), RulesOf(parts_[0]), *parts_[0], holder);
  return fault.empty() ? StoreScalar(text.substr(at + 1), RulesOf(parts_[1]), *parts_[1], holder) : fault;
}

std::vector<OptionField::Value> OptionField::ValuesIn(Message& root) const {
  if (HolderIn(root) == nullptr) return {};
  std::vector<Value> values;
  const std::function<void(Message&, Field)> add = [&](Message& holder, Field leaf) {
    const google::protobuf::Reflection& reflection = *holder.GetReflection();
    for (int i = 0; i < CountIn(holder, leaf); ++i) {
      if (leaf->message_type() == nullptr) {
        values.push_back({&holder, leaf, leaf->is_repeated() ? i : -1});
        continue;
      }
      Message& item = leaf->is_repeated() ? *reflection.MutableRepeatedMessage(&holder, leaf, i)
                                          : *reflection.MutableMessage(&holder, leaf);
      for (int part = 0; part < leaf->message_type()->field_count(); ++part)
        add(item, leaf->message_type()->field(part));
    }
  };
  for (const Field leaf : about_.paired_with().empty() ? std::vector{field()} : parts_)
    add(MakeHolderIn(root), leaf);
  return values;
}

std::vector<std::string> OptionField::Texts(const Message& root) const {
  return IsSet(root) ? TextsOf(*HolderIn(root), field()) : std::vector<std::string>();
}

std::string OptionField::JoinParts(const Message& holder) const {
  if (about_.prefixes().empty() && is_pair())
    return TextOf(*parts_[0], holder, -1) + about_.separator() + TextOf(*parts_[1], holder, -1);
  if (about_.prefixes().empty())
    return TextOf(*parts_.front(), holder, -1) + TextOf(*parts_.back(), holder, -1);
  std::string text;
  for (int i = 0; i < about_.prefixes_size(); ++i) {
    const std::string part = fmt::to_string(fmt::join(TextsOf(holder, parts_[i]), ","));
    if (!part.empty()) text += about_.prefixes(i) + part;
  }
  return text;
}

std::optional<std::vector<std::string>> OptionField::Typed(const Message& root) const {
  if (!IsSet(root)) return std::vector<std::string>();
  const Message& holder = *HolderIn(root);
  if (!about_.paired_with().empty()) return std::vector{JoinParts(holder)};
  if (field()->message_type() == nullptr) {
    std::vector<std::string> texts = Texts(root);
    for (int i = 0; i < about_.enum_values_size(); ++i)
      std::ranges::replace(texts, about_.enum_values(i), about_.choices(i));
    return texts;
  }
  std::vector<std::string> texts;
  for (int i = 0; i < Count(root); ++i) {
    const Message& item = about_.repeated() ? holder.GetReflection()->GetRepeatedMessage(holder, field(), i)
                                            : holder.GetReflection()->GetMessage(holder, field());
    const std::unique_ptr<Message> again(item.New());
    if (!StoreParts(texts.emplace_back(JoinParts(item)), *again).empty() ||
        again->SerializeAsString() != item.SerializeAsString())
      return std::nullopt;
  }
  return texts;
}

std::string OptionField::InputIn(std::string_view text) const {
  const std::unique_ptr<Message> root(prototype_->New());
  std::string input;
  if (Add(text, *root).ok()) ForEachInput(*root, [&](const std::string& path) { input = path; });
  return input;
}

const std::vector<OptionField>& OptionsOf(const Message& message) {
  static std::mutex mutex;
  static std::map<const google::protobuf::Descriptor*, std::vector<OptionField>> by_type;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = by_type.try_emplace(message.GetDescriptor());
  if (is_new)
    FindOptions(*google::protobuf::MessageFactory::generated_factory()->GetPrototype(entry->first), {},
                entry->second);
  return entry->second;
}

absl::Status CheckOptions(const Message& root) {
  // Reflection reaches the items of a list only through a message that may be changed.
  const std::unique_ptr<Message> copy(root.New());
  copy->CopyFrom(root);
  for (const OptionField& option : OptionsOf(root)) {
    const v1::Option& about = option.about();
    const std::string name = NameOf(option.field(), Naming::kFlag);
    const int count = option.Count(root);
    KILN_RETURN_IF_ERROR(Require(count > 0 || !about.required(), name + " is required"));
    KILN_RETURN_IF_ERROR(Require(count <= std::max(about.max_count(), 1),
                                 fmt::format("{} may be given at most {} times", name, about.max_count())));
    for (const auto& [holder, field, index] : option.ValuesIn(*copy)) {
      const int most = option.RulesOf(field).max_count();
      if (index >= (most > 0 ? most : kDefaultMaxCount))
        return absl::InvalidArgumentError(fmt::format("{} has too many {}", name, field->name()));
      const std::string fault = CheckScalar(TextOf(*field, *holder, index), option.RulesOf(field), *field);
      if (!fault.empty()) return absl::InvalidArgumentError(fmt::format("{} {}", name, fault));
    }
  }
  return absl::OkStatus();
}

void ForEachInput(Message& root, const std::function<void(std::string&)>& visit) {
  for (const OptionField& option : OptionsOf(root)) {
    for (const auto& [holder, field, index] : option.ValuesIn(root)) {
      const v1::Option::Role role = option.RulesOf(field).role();
      if (role != v1::Option::ROLE_INPUT && role != v1::Option::ROLE_INPUT_FILE) continue;
      const google::protobuf::Reflection& reflection = *holder->GetReflection();
      std::string path = TextOf(*field, *holder, index);
      visit(path);
      index < 0 ? reflection.SetString(holder, field, path)
                : reflection.SetRepeatedString(holder, field, index, path);
    }
  }
}

}  // namespace kiln
