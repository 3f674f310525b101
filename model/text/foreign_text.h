#pragma once

#include "base/error.h"

#include <vector>

/// Captions as other programs leave them, and captions that the tokeniser cannot part into words.
namespace cnm::inline text {

/// Without a decoder's marks for the start, the end and padding, such as <start>, </s> and [SEP], and without a
/// terminal's colour codes. Its mark for an unknown word stays, since it stands for a word.
std::string withoutMarkers(std::string text);

/// One caption, or those of a list that Python or JSON wrote into a single cell. They have no markers. Throws Error for
/// other data, such as a dictionary.
std::vector<std::string> captionsInCell(const std::string& cell);

/// Finds captions in a script without spaces, each of which would count as one long word.
class WordSpacingCheck {
public:
    void add(const std::string& caption);

    /// Throws FileError unless they are so few that they are stray ones, or were parted into words already.
    void requireSpaced(const Path& file) const;

private:
    size_t m_captions = 0;
    size_t m_inSuchScripts = 0;
    size_t m_unspaced = 0;
    std::string m_example;
};

} // namespace cnm::inline text
