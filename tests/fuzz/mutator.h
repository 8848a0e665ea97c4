#pragma once

#include <random>
#include <string>

namespace kiln::fuzz {

// Makes one change that a file's syntax is likely to survive, so that it reaches the code behind the parser:
// an extreme number, a value of another type or from elsewhere, a repeat or a loss. In a binary file, it
// overwrites a word or cuts the end off.
void Mutate(std::string& content, std::mt19937& random);

}  // namespace kiln::fuzz
