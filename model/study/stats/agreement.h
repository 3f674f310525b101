#pragma once

#include "study/votes.h"

#include <optional>
#include <span>

namespace cnm::inline study {

/// Krippendorff's alpha. An item is a photo with a pair of systems, whichever side each was on.
struct RaterAgreement {
    std::optional<double> nominal;
    std::optional<double> ordinal;  ///< A tie lies between the two wins.
    std::optional<double> interval; ///< For scores, in place of those two. An item is then one caption.
    int items = 0;                  ///< Those with two raters or more.
    std::string whyUndefined;
};

/// For the votes of one criterion. Automatic ties are left out, and of a rater's repeated votes the last counts.
/// `systems` orients each pair by name, so that the result does not depend on the order of the votes.
RaterAgreement agreementOf(std::span<const Vote> votes, const NameIndex& systems);

RaterAgreement agreementOf(std::span<const RatedScore> scores);

} // namespace cnm::inline study
