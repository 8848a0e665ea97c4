#include "formats/document/tree_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"

namespace kiln {

const DocumentValue* DocumentValue::Find(std::string_view name) const {
  if (type != Type::kObject) return nullptr;
  const auto sorted_key = [&](const DocumentValue& slot) { return members[slot.by_key].key; };
  const auto slot = std::ranges::lower_bound(members, name, {}, sorted_key);
  return slot != members.end() && sorted_key(*slot) == name ? &members[slot->by_key] : nullptr;
}

void TreeBuilder::Add(DocumentValue value) {
  value.id = tree_.value_count++;
  value.key = std::exchange(key_, {});
  value.text = Keep(value.text);
  stack_.push_back(value);
  if (open_.empty()) tree_.root = value;
  if (value.type == DocumentValue::Type::kArray || value.type == DocumentValue::Type::kObject)
    open_.push_back(stack_.size());
}

void TreeBuilder::Close() {
  const size_t first = open_.back();
  if (stack_[first - 1].type == DocumentValue::Type::kObject) {
    SortKeys();
    if (RemoveDuplicates()) SortKeys();
    for (size_t i = 0; i < order_.size(); ++i) stack_[first + i].by_key = order_[i] - first;
  }
  const size_t count = stack_.size() - first;
  auto* members = std::pmr::polymorphic_allocator<DocumentValue>(&tree_.memory).allocate(count);
  std::uninitialized_copy(stack_.begin() + first, stack_.end(), members);
  stack_.resize(first);
  stack_.back().members = {members, count};
  open_.pop_back();
  if (open_.empty()) tree_.root = stack_.back();
}

std::string_view TreeBuilder::LastKey() const {
  return key_.empty() && !open_.empty() && stack_.size() > open_.back() ? stack_.back().key : key_;
}

std::string_view TreeBuilder::Keep(std::string_view text) {
  if (text.empty()) return "";
  auto* copy = static_cast<char*>(tree_.memory.allocate(text.size(), 1));
  return {copy, text.copy(copy, text.size())};
}

void TreeBuilder::SortKeys() {
  order_.resize(stack_.size() - open_.back());
  std::iota(order_.begin(), order_.end(), open_.back());
  std::ranges::sort(order_, {}, [&](size_t place) { return std::pair(stack_[place].key, place); });
}

bool TreeBuilder::RemoveDuplicates() {
  if (duplicates_ == Duplicates::kKeepAllFrames && OpenPointer() == "/frames") return false;
  constexpr uint32_t kRemoved = UINT32_MAX;
  const bool keeps_first = duplicates_ == Duplicates::kKeepFirst;
  bool has_any = false;
  for (size_t i = 1; i < order_.size(); ++i) {
    const std::string_view key = stack_[order_[i]].key;
    if (key != stack_[order_[i - 1]].key) continue;
    problems_.Warning("duplicate-key", {file_, ChildPointer(OpenPointer(), key)},
                      fmt::format("\"{}\" appears twice, and the {} one holds; remove the other",
                                  Printable(key, 60), keeps_first ? "first" : "last"));
    stack_[order_[keeps_first ? i : i - 1]].id = kRemoved;
    has_any = true;
  }
  const auto is_removed = [](const DocumentValue& member) { return member.id == kRemoved; };
  stack_.erase(std::remove_if(stack_.begin() + open_.back(), stack_.end(), is_removed), stack_.end());
  return has_any;
}

std::string TreeBuilder::OpenPointer() const {
  std::string pointer;
  for (size_t level = 1; level < open_.size(); ++level) {
    const size_t place = open_[level] - 1;
    const bool is_element = stack_[open_[level - 1] - 1].type == DocumentValue::Type::kArray;
    pointer =
        ChildPointer(pointer, is_element ? std::to_string(place - open_[level - 1]) : stack_[place].key);
  }
  return pointer;
}

std::string ChildPointer(const std::string& pointer, std::string_view key) {
  std::string child;
  child.reserve(pointer.size() + 1 + key.size());
  (child += pointer) += '/';
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      child += letter == '~' ? "~0" : "~1";
    } else {
      child += letter;
    }
  }
  return child;
}

}  // namespace kiln
