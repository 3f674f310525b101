#pragma once

#include "studio/pages/lesson/lesson.h"

#include <QListWidget>
#include <QTimer>

namespace cnm::inline studio_pages {

/// The steps of a lesson as thumbnails. Only those in view are drawn, one at a time, so the window stays quick.
class StepStrip : public QListWidget {
    Q_OBJECT

public:
    StepStrip();

    void showLesson(const Lesson& lesson, int step, bool mayReorder);

Q_SIGNALS:
    void stepChosen(int step);
    void stepMoved(int from, int to);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// All that a step's thumbnail depends on.
    [[nodiscard]] QString looksOf(const LessonStep& step) const;
    void drawNext();

    Lesson m_lesson;
    QTimer m_soon;
};

} // namespace cnm::inline studio_pages
