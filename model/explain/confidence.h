#pragma once

#include "trace/trace.h"

/// How likely a caption and its words are to be right, by logistic regression. The model card has the method.
namespace cnm::inline explain {

struct Evidence {
    std::string regression;     ///< Its name in the file of weights.
    std::vector<double> inputs; ///< The first is 1.
};

/// Nothing for a word that is not about the photo, or that cannot be judged. The trace must be tagged.
std::optional<Evidence> evidenceOfWord(const Trace& trace, size_t place);

/// The words must have their confidences.
Evidence evidenceOfCaption(const Trace& trace);

/// With the weights that are shipped. A word with an account is also called assumed, or not.
void addConfidence(Trace& trace);

} // namespace cnm::inline explain
