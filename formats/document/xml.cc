#include "formats/document/xml.h"

#include <absl/strings/ascii.h>
#include <expat.h>
#include <fmt/core.h>

#include <memory>
#include <vector>

#include "formats/document/text_encoding.h"

namespace kiln {
namespace {

constexpr size_t kMostXmlDepth = 64;

struct XmlWalk {
  void StopOn(const absl::Status& fault) {
    status.Update(fault);
    if (!fault.ok()) XML_StopParser(parser, XML_FALSE);
  }

  XML_Parser parser;
  const XmlVisitor& visit;
  std::vector<XmlElement> path;
  absl::Status status;
};

void OpenElement(void* data, const char* name, const char** attributes) {
  auto& walk = *static_cast<XmlWalk*>(data);
  XmlElement& element = walk.path.emplace_back(
      XmlElement{.name = name, .line = static_cast<int>(XML_GetCurrentLineNumber(walk.parser))});
  for (; *attributes != nullptr; attributes += 2) element.attributes[attributes[0]] = attributes[1];
  if (walk.path.size() > kMostXmlDepth) {
    walk.StopOn(absl::InvalidArgumentError(fmt::format("elements nest over {} deep", kMostXmlDepth)));
  }
}

void CloseElement(void* data, const char* /*name*/) {
  auto& walk = *static_cast<XmlWalk*>(data);
  absl::StripAsciiWhitespace(&walk.path.back().text);
  walk.StopOn(walk.visit(walk.path));
  walk.path.pop_back();
}

void AppendElementText(void* data, const char* text, int length) {
  static_cast<XmlWalk*>(data)->path.back().text.append(text, length);
}

// A DOCTYPE's entities could expand to far more than the file's size.
void RefuseDoctype(void* data, const char* /*name*/, const char* /*system_id*/, const char* /*public_id*/,
                   int /*has_subset*/) {
  static_cast<XmlWalk*>(data)->StopOn(absl::InvalidArgumentError("a DOCTYPE is not allowed"));
}

}  // namespace

absl::Status VisitXml(std::string_view bytes, const XmlVisitor& visit, XmlEncoding encoding) {
  // GDAL copies descriptions in whatever encoding they came in, and every byte is valid in Latin-1.
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(encoding == XmlEncoding::kAnyBytes ? "ISO-8859-1" : "UTF-8"), XML_ParserFree);
  XmlWalk walk{parser.get(), visit};
  XML_SetUserData(walk.parser, &walk);
  XML_SetElementHandler(walk.parser, OpenElement, CloseElement);
  XML_SetCharacterDataHandler(walk.parser, AppendElementText);
  XML_SetStartDoctypeDeclHandler(walk.parser, RefuseDoctype);
  const std::string text = ToUtf8(bytes);
  if (XML_Parse(walk.parser, text.data(), static_cast<int>(text.size()), XML_TRUE) == XML_STATUS_OK) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(fmt::format(
      "line {}: {}", XML_GetCurrentLineNumber(walk.parser),
      walk.status.ok() ? XML_ErrorString(XML_GetErrorCode(walk.parser)) : MessageOf(walk.status)));
}

}  // namespace kiln
