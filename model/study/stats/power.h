#pragma once

#include "study/design.h"

namespace cnm {

/// The votes that each pair needs for an 80% chance of showing this margin, the share of wins less the share of losses,
/// at 5% after correction for all the study's tests. Nothing if so few raters cannot show it with any number.
///
/// It assumes that 30% of votes are ties, and that photos account for 30% of their variance and raters for 1%.
std::optional<int> votesNeeded(double margin, const StudyDesign& design, int systems);

/// That beside what the design plans, as a sentence.
std::string powerAdvice(double margin, const StudyDesign& design, int systems);

} // namespace cnm
