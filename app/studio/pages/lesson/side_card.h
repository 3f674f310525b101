#pragma once

#include "studio/common/lesson_step.h"
#include "widgets/trace/playback.h"

#include <QWidget>

namespace cnm::inline studio_pages {

/// The card beside a slide's photo, for the views after Compare.
QWidget* sideCardOf(LessonView view, DiagramPart part, Playback* playback, const QImage& photo);

} // namespace cnm::inline studio_pages
