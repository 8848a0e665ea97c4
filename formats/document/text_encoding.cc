#include "formats/document/text_encoding.h"

#include <absl/strings/str_replace.h>

#include "formats/document/rapidjson.h"

namespace kiln {

std::string ToUtf8(std::string_view bytes) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
  if (in.GetType() == rapidjson::kUTF8)
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  rapidjson::StringBuffer out;
  while ((in.Peek() != 0 || in.Tell() < bytes.size()) && Transcoder::Transcode(in, out)) continue;
  return {out.GetString(), out.GetSize()};
}

std::string WithLineFeeds(std::string_view text) {
  return absl::StrReplaceAll({text.data(), text.size()}, {{"\r\n", "\n"}, {"\r", "\n"}});
}

}  // namespace kiln
