#pragma once

#include "studio/pages/lesson/lesson.h"
#include "studio/pages/lesson/lesson_slide.h"

#include <QCoreApplication>
#include <QLayout>
#include <QPainter>

namespace cnm::inline studio_pages {

inline constexpr QSize slideSize(1120, 630);

/// A slide that is only drawn, into a file or a thumbnail.
class OffscreenSlide : public LessonSlide {
public:
    OffscreenSlide()
    {
        setAttribute(Qt::WA_DontShowOnScreen);
        setAttribute(Qt::WA_QuitOnClose, false);
        setFixedSize(slideSize);
        show();
    }

    void open(const Lesson& lesson, size_t step)
    {
        showStep(lesson.steps[step], placeOfStep(lesson, step), whatIfsOf(lesson, lesson.steps[step]));
        rest();
    }

    /// A caption that has wrapped asks for another round.
    void settle() const
    {
        for (int round = 0; round < 3; ++round) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            layout()->activate();
        }
    }

    /// A photo is as sharp as the painter's scale.
    void paintOn(QPainter& painter, double scale)
    {
        settle();
        painter.save();
        painter.scale(scale, scale);
        render(&painter);
        painter.restore();
    }
};

} // namespace cnm::inline studio_pages
