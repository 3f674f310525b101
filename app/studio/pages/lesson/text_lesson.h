#pragma once

#include "studio/pages/lesson/lesson.h"

namespace cnm::inline studio_pages {

/// Throws FileError with the line of a mistake.
Lesson readTextLesson(const Path& file);

Path builtInLesson();

/// Tells a lesson from other text, such as a photo's caption file.
bool hasLessonSteps(const Path& file);

} // namespace cnm::inline studio_pages
