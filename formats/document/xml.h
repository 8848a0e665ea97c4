// Streams the elements of an XML document, through Expat.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"

namespace kiln {

struct XmlElement {
  // Returns "" if the element has no such attribute.
  std::string Attribute(const std::string& key) const {
    return attributes.contains(key) ? attributes.at(key) : "";
  }

  std::string name;
  std::map<std::string, std::string> attributes;
  // The element's own text, trimmed, without that of its children.
  std::string text;
  // The line on which it opens, from 1.
  int line = 1;
};

enum class XmlEncoding {
  // Every byte is accepted, and only ASCII text comes through unchanged.
  kAnyBytes,
  // The document must be UTF-8 or UTF-16.
  kUnicode
};

// Is called as each element closes, with the elements from the root down to that one.
using XmlVisitor = std::function<absl::Status(std::span<const XmlElement> path)>;

// Stops at the first error in the document or from `visit`, and returns it with its line. `bytes` is not
// trusted.
absl::Status VisitXml(std::string_view bytes, const XmlVisitor& visit,
                      XmlEncoding encoding = XmlEncoding::kAnyBytes);

}  // namespace kiln
