#pragma once

#include "base/json/json_fwd.h"
#include "studio/common/lesson_step.h"

namespace cnm::inline studio_pages {

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps;
};

inline constexpr int lessonFormat = 3;
inline constexpr const char* savedLessonSuffix = ".cnmlesson";

/// A saved lesson, or one written as text. It has at least one step. The formats are in docs/formats.md and
/// tests/README.md. Throws FileError.
Lesson readLesson(const Path& file);

/// With its photos and traces, which every step must have. Throws FileError.
void writeLesson(const Path& file, const Lesson& lesson);

/// Before format 3, no star in a step's text meant bold.
void migrateLesson(Lesson& lesson, int format);

Json lessonToJson(const Lesson& lesson);
Lesson lessonFromJson(const Json& json, const Path& file);

/// For a step with one edited caption: that and the caption without edits, if the lesson has it. Otherwise nothing.
std::vector<KeptResult> whatIfsOf(const Lesson& lesson, const LessonStep& step);

/// Such as "How CNM writes a caption · 2 of 14".
QString placeOfStep(const Lesson& lesson, size_t step);

} // namespace cnm::inline studio_pages
