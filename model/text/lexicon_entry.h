#pragma once

#include "text/tokeniser.h"

#include <cstdint>

namespace cnm::inline text {

/// A line of a lexicon. Its first word says how the rest is used: "the Eiffel Tower", "some grass", "something wooden"
/// or "someone riding". Any other line is a noun that can be counted.
struct LexiconEntry {
    enum class Use : uint8_t { Counted, Proper, Mass, Adjective, Verb };

    std::string text; ///< Without that first word.
    Use use = Use::Counted;

    static LexiconEntry parse(const std::string& line);
    [[nodiscard]] std::string line() const;

    [[nodiscard]] bool isColour() const;
    /// The sentences whose mean text vector stands for it.
    [[nodiscard]] Words prompts() const;
};

} // namespace cnm::inline text
