// Reads the curves of an effects file.
#pragma once

#include "formats/document/json.h"
#include "render/effects/effect.h"

namespace kiln {

// Both return nothing if the node has no value or a wrong one.
std::optional<Envelope> ReadEnvelope(const JsonNode& node, double min, double max);
// Reads three curves, whose values lie within `most` of 0. `form` names them in an error.
std::optional<VectorEnvelope> ReadVectorEnvelope(const JsonNode& node, double most, const char* form);

}  // namespace kiln
