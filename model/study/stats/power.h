#pragma once

#include "study/design.h"

/// The chance that a study shows a lead of one system over another, at 5% divided by the number of its tests, which is
/// the strictest step of Holm's correction.
namespace cnm::inline study {

struct PowerQuestion {
    double lead = 0; ///< The share of wins less the share of losses.
    StudyDesign design;
    int systems = 2;
    size_t photos = 0; ///< That there are. The design may use fewer.
};

inline constexpr const char* powerAssumptions =
    "This assumes that 30% of the votes are ties, and that photos cause 30% of their variance and raters 1%.";

double powerOf(const PowerQuestion& question);

/// The same study with the fewest more photos, raters or both that reach 80%. Each is absent if that is not possible
/// within a study's limits, and the last is looked for only if the others are absent.
struct PowerRemedies {
    std::optional<PowerQuestion> morePhotos;
    std::optional<PowerQuestion> moreRaters;
    std::optional<PowerQuestion> moreOfBoth;
};

PowerRemedies remediesFor(const PowerQuestion& question);

/// The power and its remedies, in a few sentences.
std::string powerAdvice(const PowerQuestion& question);

} // namespace cnm::inline study
