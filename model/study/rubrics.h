#pragma once

#include "study/design.h"

namespace cnm::inline study {

/// The five criteria of Kasai et al., "Transparent Human Evaluation for Image Captioning" (2022), in our own words.
std::vector<Criterion> thumbCriteria();

/// Whether the criteria have THumB's scales, however they are worded. Its total is then reported too.
bool isThumb(const StudyDesign& design);

/// From a value for each of its criteria: the mean of precision and recall, plus the three penalties.
double thumbTotal(const std::vector<double>& values);

std::vector<std::string> usualErrorTags();
std::string usualInstructions(StudyTask task, bool marksErrors);
std::vector<Criterion> usualCriteria(StudyTask task);

/// Fills in what the task needs and the user has left as it was: the criteria, their scales and the instructions.
StudyDesign completed(StudyDesign design);

} // namespace cnm::inline study
