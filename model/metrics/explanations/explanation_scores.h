#pragma once

#include "metrics/explanations/deletion.h"
#include "metrics/explanations/faithfulness.h"
#include "metrics/tally.h"
#include "trace/trace.h"

namespace cnm::inline metrics {

/// Whether traces are worth looking at, judged on the last decoder layer. The words must carry their tags.
struct ExplanationScores {
    /// Words whose strongest module is the one for their part of speech.
    Tally moduleAgreement;
    /// Nouns that name a detected object, where the box that OBJECT attends to most, region 0 aside, is of that class.
    Tally attendsToNamedObject;
    /// The same nouns, had OBJECT always taken the largest detected box.
    Tally largestBoxIsNamedObject;
    /// Words written under a layout whose part of speech is their module's.
    Tally followsLayout;
    /// RELATION words between two detected objects, where the strongest link out of the region that RELATION attends to
    /// most joins those two.
    Tally linkJoinsNamedObjects;
    /// Captions about one detected object whose first noun names its class.
    Tally beginsWithDescribed;
    Tally brightestHasLargestTerm; ///< Of the nouns and adjectives that have an account.
    Tally copiesAName;             ///< Captions.
    Faithfulness faithfulness;
    DeletionScores deletion; ///< It takes more than a trace holds, so add() leaves it to the caller.

    void add(const Trace& trace);
};

} // namespace cnm::inline metrics
