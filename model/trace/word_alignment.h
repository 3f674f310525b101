#pragma once

#include <string>
#include <vector>

namespace cnm::inline trace {

/// Captions in the rows of a table, with each word under the one of the baseline that it repeats or replaces.
struct WordAlignment {
    static constexpr int gap = -1;

    std::vector<std::vector<int>> words;    ///< [caption][column]: the word's index, or a gap.
    std::vector<std::vector<bool>> differs; ///< [caption][word]: the baseline has another word there, or none.

    WordAlignment() = default;
    WordAlignment(const std::vector<std::vector<std::string>>& captions, size_t baseline);

    [[nodiscard]] int columnCount() const { return words.empty() ? 0 : static_cast<int>(words.front().size()); }
};

/// For each word of `caption`, whether it is new beside `baseline`.
std::vector<bool> differingWords(const std::vector<std::string>& caption, const std::vector<std::string>& baseline);

} // namespace cnm::inline trace
