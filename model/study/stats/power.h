#pragma once

#include "study/design.h"

/// The chance that a study shows a lead of one system over another, at 5% divided by the number of its tests, which is
/// the strictest step of Holm's correction.
namespace cnm::inline study {

struct PowerQuestion {
    double lead = 0; ///< The share of wins less the share of losses, or a difference of mean scores.
    StudyDesign design;
    int systems = 2;
    size_t photos = 0; ///< That there are. The design may use fewer.
};

inline constexpr double usualLead = 0.15;

std::string powerAssumptions(StudyTask task);

double powerOf(const PowerQuestion& question);

/// The same study with the fewest more photos, raters or both that reach 80%. Each is absent if that is not possible
/// within a study's limits, and the last is looked for only if the others are absent.
struct PowerRemedies {
    std::optional<PowerQuestion> morePhotos;
    std::optional<PowerQuestion> moreRaters;
    std::optional<PowerQuestion> moreOfBoth;
};

PowerRemedies remediesFor(const PowerQuestion& question);

/// Under an even chance.
bool isFarShortOfPower(const PowerQuestion& question);

/// The fewest raters that reach 80%, and no fewer than the design has. It keeps its own where 100 do not reach it.
int ratersNeeded(const PowerQuestion& question);

/// The power and its remedies, in a few sentences.
std::string powerAdvice(const PowerQuestion& question);

} // namespace cnm::inline study
