#pragma once

#include "trace/trace.h"

namespace cnm {

struct Tally {
    int hits = 0;
    int total = 0;

    void add(bool hit)
    {
        hits += hit ? 1 : 0;
        ++total;
    }
    [[nodiscard]] std::optional<double> rate() const
    {
        return total == 0 ? std::nullopt : std::optional(static_cast<double>(hits) / total);
    }
};

/// Whether traces are worth looking at, judged on the last decoder layer. The words must carry their tags.
struct ExplanationScores {
    /// Words whose strongest module is the one for their part of speech.
    Tally moduleAgreement;
    /// Nouns that name a detected object, where the box that OBJECT attends to most, region 0 aside, is of that class.
    Tally attendsToNamedObject;
    /// The same nouns, had OBJECT always taken the largest detected box.
    Tally largestBoxIsNamedObject;

    void add(const Trace& trace);
};

} // namespace cnm
