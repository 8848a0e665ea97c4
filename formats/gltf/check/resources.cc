// Buffers, their views, and pictures.
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/gltf/check/model_check.h"
#include "formats/picture/picture.h"

namespace kiln::check {
namespace {

bool IsScheme(std::string_view text) {
  const auto is_allowed = [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.'; };
  return !text.empty() && absl::ascii_isalpha(text[0]) && std::ranges::all_of(text, is_allowed);
}

// Returns the media type of a data URI, or "" for any other URI.
std::string MediaTypeOf(std::string_view uri) {
  return uri.starts_with("data:") ? AsciiLower(uri.substr(5, uri.find_first_of(";,") - 5)) : "";
}

bool CanReadData(const JsonNode& uri) {
  const size_t comma = uri.Text().find(',');
  const std::string_view header = uri.Text().substr(0, comma);
  if (comma == std::string_view::npos || header.find(";;") != std::string_view::npos) {
    uri.Error("bad-data", "this data URI is malformed; export the model again");
    return false;
  }
  if (!header.ends_with(";base64"))
    uri.Warning("not-checked", "this data is not in base64, so it was not checked");
  return header.ends_with(";base64");
}

// Checks a URI's form, and returns whether its content should be read.
bool CanRead(const JsonNode& uri, const ModelCheck& check) {
  if (!uri.IsText()) return false;
  const std::string_view text = uri.Text();
  if (text.starts_with("data:")) return CanReadData(uri);
  const size_t colon = text.find(':');
  const bool has_scheme = colon < text.find_first_of("/?#");
  if (has_scheme && !IsScheme(text.substr(0, colon))) {
    uri.Error("bad-value",
              fmt::format("\"{}\" is not a URI; write a colon in a name as %3A", Printable(text, 200)));
    return false;
  }
  if (!has_scheme && !text.starts_with('/')) return true;
  const bool is_beside = check.inputs.Resolve(uri.place().file, text).has_value();
  uri.Warning("remote-file",
              fmt::format("\"{}\" is not a relative path{}; save it beside the model, and name it so",
                          Printable(text, 200), is_beside ? "" : ", and was not checked"));
  return is_beside;
}

// Checks a buffer, and returns whether its bytes could be loaded.
bool CheckBuffer(int index, ModelCheck& check) {
  const JsonNode buffer = check.root["buffers"].At(index);
  if (const JsonNode uri = buffer["uri"]) {
    if (!CanRead(uri, check)) return false;
    const std::string type = MediaTypeOf(uri.Text());
    if (uri.Text().starts_with("data:") && type != "application/octet-stream" &&
        type != "application/gltf-buffer") {
      uri.Error("bad-value", fmt::format("a buffer's data is not \"{}\"; call it application/octet-stream",
                                         Printable(type, 60)));
    }
  } else if (index > 0 || !check.has_binary_chunk) {
    // Others with no URI are left for an extension to fill.
    if (index == 0 && HasEnding(buffer.place().file, ".glb")) {
      buffer.Error("bad-glb", "it has no URI, and the file has no binary chunk; export the model again");
    }
    return false;
  }
  return WholeOr(buffer["byteLength"], 0) > 0 && check.buffers.GetBuffer(index);
}

ViewFacts CheckView(const JsonNode& node, const std::vector<bool>& loaded, const ModelCheck& check) {
  ViewFacts view{WholeOr(node["byteOffset"], 0), WholeOr(node["byteLength"], 0),
                 WholeOr(node["byteStride"], 0)};
  const int64_t target = WholeOr(node["target"], 0);
  view.role = target == 34962 ? Role::kVertices : target == 34963 ? Role::kIndices : Role::kUnused;
  if (view.stride % 4 != 0 || view.stride > view.length || (view.stride > 0 && view.role == Role::kIndices)) {
    node["byteStride"].Error("bad-value",
                             "a stride is only for vertices, a multiple of 4, and at most the view's length; "
                             "export the model again");
  }
  const int buffer = check.IndexOf(node["buffer"], "buffers");
  const int64_t room = WholeOr(check.root["buffers"].At(buffer)["byteLength"], -1);
  const bool fits = view.offset + view.length <= room;
  if (room > 0 && !fits) {
    node[view.offset >= room ? "byteOffset" : "byteLength"].Error(
        "out-of-bounds",
        fmt::format("the view ends at byte {} of a buffer that has {}; export the model again",
                    view.offset + view.length, room));
  }
  view.is_loaded = fits && view.length > 0 && view.stride <= 252 && loaded[buffer];
  return view;
}

// Returns the type of its content, or "" if that is unknown.
std::string_view CheckPicture(const JsonNode& image, std::string_view bytes, const ModelCheck& check) {
  const std::string_view type = MediaTypeOfPicture(bytes);
  if (type.empty()) {
    image.Warning("not-checked",
                  "this picture is not PNG, JPEG or WebP, so it was not checked; save it as one of those");
    return type;
  }
  if (const absl::Status status = InspectPicture(bytes); !status.ok()) {
    image.Error("bad-picture", "the picture " + MessageOf(status));
  }
  const JsonNode uri = image["uri"];
  for (const auto& [said, place] :
       {std::pair(MediaTypeOf(uri.Text()), uri),
        std::pair(std::string(image["mimeType"].Text()), uri ? uri : image["bufferView"])}) {
    if (said.empty() || said == type) continue;
    place.Error("bad-picture",
                fmt::format("it is called {}, but it is {}; call it that", Printable(said, 60), type));
  }
  if (type == "image/webp" && !check.Uses("EXT_texture_webp")) {
    image.Error("bad-extension", "WebP needs EXT_texture_webp; declare that, or save the picture as PNG");
  }
  return type;
}

std::string_view CheckImage(const JsonNode& image, ModelCheck& check) {
  if (!image.IsObject()) return "";
  if (static_cast<bool>(image["uri"]) == static_cast<bool>(image["bufferView"])) {
    image.Error("missing-value", "a picture has either a \"uri\" or a \"bufferView\"; give it just one");
  }
  const ViewFacts* view = check.UseView(image["bufferView"], Role::kPicture);
  if (CanRead(image["uri"], check)) {
    if (const auto bytes = check.buffers.ReadUri(image["uri"])) return CheckPicture(image, *bytes, check);
  } else if (view != nullptr && view->is_loaded) {
    if (const auto found = check.buffers.GetView(image["bufferView"]))
      return CheckPicture(image, found->bytes, check);
  }
  return "";
}

void CheckTexture(const JsonNode& texture, const std::vector<std::string_view>& types,
                  const ModelCheck& check) {
  for (const bool wants_webp : {false, true}) {
    const JsonNode source =
        wants_webp ? texture["extensions"]["EXT_texture_webp"]["source"] : texture["source"];
    const int image = check.IndexOf(source, "images");
    if (image < 0 || types[image].empty() || (types[image] == "image/webp") == wants_webp) continue;
    source.Error("bad-picture",
                 fmt::format("this may not be {}; save it as {}", types[image], wants_webp ? "WebP" : "PNG"));
  }
}

}  // namespace

void CheckResources(ModelCheck& check) {
  std::vector<bool> loaded(check.root["buffers"].Count());
  for (int i = 0; i < std::ssize(loaded); ++i) loaded[i] = CheckBuffer(i, check);
  for (const JsonNode& view : check.root["bufferViews"].Elements())
    check.views.push_back(CheckView(view, loaded, check));
  std::vector<std::string_view> types;
  for (const JsonNode& image : check.root["images"].Elements()) types.push_back(CheckImage(image, check));
  for (const JsonNode& texture : check.root["textures"].Elements()) CheckTexture(texture, types, check);
}

}  // namespace kiln::check
