#pragma once

#include "base/error.h"
#include "text/tokeniser.h"

namespace cnm::inline text {

struct TaggedSentence {
    Words words;
    Words tags;
};

/// Reads one sentence a line, as word_TAG pairs. The tag follows the last underscore.
std::vector<TaggedSentence> readTaggedText(const Path& file);

} // namespace cnm::inline text
