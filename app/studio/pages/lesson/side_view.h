#pragma once

#include "studio/common/lesson_step.h"
#include "widgets/trace/playback.h"

#include <QWidget>

namespace cnm::inline studio_pages {

/// What stands beside a slide's photo, for the overview and the views after Compare.
QWidget* sideViewOf(LessonView view, DiagramPart part, Playback* playback, const QImage& photo);

} // namespace cnm::inline studio_pages
