// Prints what the writers of the manual and the schemas need to know of the code, as JSON.
//   describe kinds       the job kinds and their options, as Jobs.ListKinds answers
//   describe shapes      the registry of shapes
//   describe problems    the table of problem codes
//   describe FORMAT      the rules that this format's reader applies to the example on standard input
#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>

#include "base/numbers.h"
#include "formats/artpack/manifest.h"
#include "formats/document/json_writer.h"
#include "formats/effects/character_table.h"
#include "formats/effects/library.h"
#include "formats/scene/scene_file.h"
#include "formats/sheet/options.h"
#include "formats/town/town_file.h"
#include "formats/world/manifest.h"
#include "jobs/kit/command.h"
#include "kiln/v1/jobs.pb.h"
#include "render/effects/shape.h"

namespace kiln {
namespace {

double Tidy(double value) { return Rounded(value, 3); }

JsonValue Describe(const Envelope& envelope) {
  if (envelope.keys.size() == 1) return Tidy(envelope.keys[0].y);
  JsonValue keys = JsonValue::Array();
  for (const glm::vec2 key : envelope.keys) keys.Append(JsonValue::Array({Tidy(key.x), Tidy(key.y)}));
  return keys;
}

// Describes a parameter as a JSON Schema.
JsonValue Describe(const Parameter& parameter) {
  JsonValue schema = JsonValue::Object({{"description", parameter.help}});
  if (parameter.type == Parameter::kSwitch) {
    schema.Set("type", "boolean");
    schema.Set("default", false);
  } else if (parameter.type == Parameter::kFile) {
    schema.Set("type", "string");
  } else {
    JsonValue number = JsonValue::Object();
    for (JsonValue* each : {&number, &schema}) {
      each->Set("type", parameter.type == Parameter::kCount ? "integer" : "number");
      each->Set("minimum", Tidy(parameter.min));
      each->Set("maximum", Tidy(parameter.max));
    }
    schema.Set("default", Tidy(parameter.default_value));
    if (parameter.type != Parameter::kRange) return schema;
    schema.Set("type", JsonValue::Array({"number", "array"}));
    schema.Set("items", number);
    schema.Set("minItems", 2);
    schema.Set("maxItems", 2);
  }
  return schema;
}

JsonValue Describe(const ShapeKind& kind) {
  JsonValue parameters = JsonValue::Object();
  for (const Parameter& parameter : kind.parameters)
    parameters.Set(std::string(parameter.name), Describe(parameter));
  JsonValue description = JsonValue::Object({{"summary", kind.summary}});
  description.Set("parameters", parameters);
  description.Set("layer", JsonValue::Object({{"at", kAnchorNames[static_cast<int>(kind.at)]},
                                              {"height", Tidy(kind.height)},
                                              {"life", Tidy(kind.life)},
                                              {"reshape", Tidy(kind.reshape)},
                                              {"solid", kind.solid},
                                              {"emission", Tidy(kind.emission)},
                                              {"scale", Describe(kind.scale)},
                                              {"flat_scale", Describe(kind.flat_scale)},
                                              {"alpha", Describe(kind.alpha)},
                                              {"progress", Describe(kind.progress)}}));
  return description;
}

JsonValue DescribeShapes() {
  JsonValue shapes = JsonValue::Object();
  for (const ShapeKind& kind : AllShapes()) shapes.Set(std::string(kind.name), Describe(kind));
  return shapes;
}

JsonValue DescribeProblems() {
  JsonValue rows = JsonValue::Array();
  for (const auto& [section, codes, meaning] : problem_table::kRows)
    rows.Append(JsonValue::Array({static_cast<int>(section), std::string(codes), std::string(meaning)}));
  return rows;
}

int PrintKinds() {
  v1::ListKindsResponse response;
  for (const JobKind& kind : AllKinds()) *response.add_kinds() = kind.Describe();
  *response.mutable_common_options() = DescribeOptions(v1::CommonCommand());
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(response, &json).ok()) return 1;
  std::cout << json << '\n';
  return 0;
}

// Many defaults and bounds were floats, whose last digits mean nothing.
double ToFloatPrecision(double value) {
  return value == std::floor(value) ? value : std::stod(fmt::format("{:.6g}", value));
}

JsonValue traced_rules = JsonValue::Array();

void NoteRule(const JsonNode& node, const ValueRule& rule) {
  // The example has no name, unlike the built-in effects that are read with it.
  if (!node.place().file.empty()) return;
  JsonValue note = JsonValue::Object({{"pointer", node.pointer()}, {"kind", std::string(rule.kind)}});
  for (const auto& [key, bound] : {std::pair("min", rule.min), {"max", rule.max}}) {
    if (std::abs(bound) < 1e38) note.Set(key, ToFloatPrecision(bound));
  }
  if (const auto* flag = std::get_if<bool>(&rule.value)) note.Set("value", *flag);
  if (const auto* text = std::get_if<std::string_view>(&rule.value)) note.Set("value", std::string(*text));
  if (const auto* number = std::get_if<double>(&rule.value); number != nullptr && std::isfinite(*number))
    note.Set("value", ToFloatPrecision(*number));
  traced_rules.Append(note);
}

// Returns the rules that reading `text` applies, and reports what is wrong with it.
JsonValue TraceReader(const std::string& format, std::string_view text, Problems& problems) {
  const auto read_sheet = [&] {
    GivenOptions options;
    if (const auto json = JsonDocument::Parse(text, "", problems)) ReadOptions(json->root(), options);
  };
  const std::map<std::string, std::function<void()>> readers = {
      {"character", [&] { ReadCharacterTable(text, "", problems); }},
      {"effects",
       [&] {
         EffectLibrary(std::array{EffectSource{"", std::string(text)}}, problems).CheckAll();
       }},
      {"pack", [&] { art::ReadManifest(text, "", problems); }},
      {"scene", [&] { scene::ReadSceneFile(text, "", problems); }},
      {"sheet", read_sheet},
      {"town", [&] { town::ReadTownFile(text, "", problems); }},
      {"world", [&] { terrain::ReadManifest(text, "", /*file_given=*/false, problems); }}};
  JsonNode::tracer = NoteRule;
  readers.at(format)();
  return traced_rules;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  const std::string subject = argc == 2 ? argv[1] : "shapes";
  if (subject == "kinds") return kiln::PrintKinds();
  if (subject == "shapes" || subject == "problems") {
    std::cout << (subject == "shapes" ? kiln::DescribeShapes() : kiln::DescribeProblems()).Text();
    return 0;
  }
  kiln::Problems problems;
  std::cout
      << kiln::TraceReader(subject, std::string(std::istreambuf_iterator(std::cin), {}), problems).Text();
  int status = 0;
  for (const kiln::Problem& problem : problems.list()) {
    if (problem.severity != kiln::Severity::kError && problem.code != "unknown-key") continue;
    std::cerr << problem.place.where << ": " << problem.message << '\n';
    status = 1;
  }
  return status;
}
