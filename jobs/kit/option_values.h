// One scalar of an option, between the text that is typed and its field.
#pragma once

#include <string>
#include <string_view>

#include "kiln/v1/options.pb.h"

namespace kiln {

// Returns the name by which a value of an enum is typed, such as "peel" for BACK_MODE_PEEL.
std::string ChoiceOf(const google::protobuf::EnumValueDescriptor& value);

// Sets `field`, or adds to it if it is repeated. Returns what is wrong with `text`, such as "must be from 1
// to 16, not 20", or "" if it was stored. A choice may be in any case.
std::string StoreScalar(std::string_view text, const v1::Option& rules,
                        const google::protobuf::FieldDescriptor& field, google::protobuf::Message& holder);

// Returns a stored value as text. `index` is -1 unless the field is repeated.
std::string TextOf(const google::protobuf::FieldDescriptor& field, const google::protobuf::Message& holder,
                   int index);

// Returns what is wrong with such text, in the words of StoreScalar, or "".
std::string CheckScalar(const std::string& text, const v1::Option& rules,
                        const google::protobuf::FieldDescriptor& field);

}  // namespace kiln
