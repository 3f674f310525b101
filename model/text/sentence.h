#pragma once

#include <string>

namespace cnm::inline text {

/// With a capital and a full stop, for people to read. A first word such as "iPhone" stays as it is, and so does an
/// ending such as "!".
std::string asSentence(const std::string& caption);

} // namespace cnm::inline text
