#pragma once

#include "base/error.h"
#include "trace/edits.h"

namespace cnm::inline studio_pages {

enum class LessonView : uint8_t { Photo, Regions, Controller, Candidates, Heads, Beam, Layers, Check };

struct LessonStep {
    std::string title;
    std::string text;                ///< With {names} for live values.
    std::vector<std::string> models; ///< One, or two side by side.
    Edits edits;                     ///< For the last of them.
    LessonView view = LessonView::Photo;
    std::optional<Module> stopAt; ///< Rest on this module's strongest word, in place of playing.
    Path photo;                   ///< Empty for the user's.
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps; ///< Never empty.
};

/// What a step's text may ask for. Each also has a form ending in 2, for the second model.
inline constexpr std::array lessonValueNames{"caption", "word",      "module",  "weight",  "probability",
                                             "region",  "attention", "regions", "objects", "agreement"};

/// The format is in docs/teaching.md. Throws FileError with the line of a mistake.
Lesson readLesson(const Path& file);

} // namespace cnm::inline studio_pages
