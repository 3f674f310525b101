#pragma once

#include "trace/trace.h"
#include "vision/naming/name_matches.h"

/// How likely a caption and its words are to be right, by logistic regression. The model card has the method.
namespace cnm::inline explain {

/// A regression's inputs, of which the first is 1.
using Evidence = std::vector<double>;

struct CaptionEvidence {
    Evidence
        caption; ///< The words' mean log-probability, and then the best match of a noun, if the regions have names.
    std::map<size_t, Evidence> words; ///< Of the nouns and the details, by their place.
};

/// The trace must be tagged. `regions` is empty for a model that cannot match names.
CaptionEvidence evidenceOf(const Trace& trace, std::span<const NameMatches> regions, const Lexicon* lexicon);

/// With the weights that are shipped.
void addConfidence(const CaptionEvidence& evidence, Trace& trace);

} // namespace cnm::inline explain
