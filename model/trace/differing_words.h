#pragma once

#include <string>
#include <vector>

namespace cnm::inline trace {

/// For each word of each caption, whether it is outside a long sequence of words that all of them have, in order.
std::vector<std::vector<bool>> differingWords(const std::vector<std::vector<std::string>>& captions);

} // namespace cnm::inline trace
