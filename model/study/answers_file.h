#pragma once

#include "study/store.h"

namespace cnm {

inline constexpr int answersFormat = 1;

/// Adds what a remote rater saved, all or nothing, and returns a sentence about it. Importing a file again, or an
/// older one after a newer, changes nothing. Throws FileError, also for the answers of another study.
std::string importAnswers(StudyStore& study, const Path& file);

} // namespace cnm
