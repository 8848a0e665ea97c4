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
  // "" if it is absent.
  std::string Attribute(const std::string& key) const {
    return attributes.contains(key) ? attributes.at(key) : "";
  }

  std::string name;
  std::map<std::string, std::string> attributes;
  // Without its children's text, or the space around it.
  std::string text;
};

// Takes the elements from the root down to the one that has just closed.
using XmlVisitor = std::function<absl::Status(std::span<const XmlElement> path)>;

// Stops at the first fault in the document or from `visit`, and gives its line. `bytes` is not trusted. Only
// ASCII text comes through unchanged.
absl::Status VisitXml(std::string_view bytes, const XmlVisitor& visit);

}  // namespace kiln
