#pragma once

#include "studio/pages/lesson/lesson.h"

namespace cnm::inline studio_pages {

/// Gets the number of steps that are done, and returns whether to go on.
using StepsDone = std::function<bool(size_t)>;

/// Both return the bytes of a file, and throw Cancelled. Every step must have its traces. They draw real slides, so
/// they belong on the window's thread.
std::string lessonToPdf(const Lesson& lesson, const StepsDone& progress);

/// One page that needs no network, with a vector picture for each word, region and what-if of each step.
std::string lessonToWebPage(const Lesson& lesson, const StepsDone& progress);

} // namespace cnm::inline studio_pages
