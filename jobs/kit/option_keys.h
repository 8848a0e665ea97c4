// Options as the keys of a manifest or a batch.
#pragma once

#include <string>
#include <vector>

#include "formats/document/json.h"
#include "jobs/kit/options.h"

namespace kiln {

// One value of an option, as it would be typed after the flag.
struct TypedValue {
  std::string text;
  JsonNode node;
};

// Returns the values that `node` gives `option`: "true" or "false" for a switch, one for each item of a list,
// and none if it is absent. A pair may be an array of two numbers. A value of the wrong type is reported at
// its place, and left out.
std::vector<TypedValue> ReadTypedValues(const OptionField& option, const JsonNode& node);

}  // namespace kiln
