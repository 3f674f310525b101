#pragma once

#include "studio/pages/lesson/lesson_file.h"
#include "widgets/trace/playback.h"
#include "widgets/trace/words/caption_view.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;

namespace cnm::inline studio_pages {

/// One step of a lesson: its title, one or two live captions, a view, and its text with the current values.
class LessonSlide : public QWidget {
    Q_OBJECT

public:
    LessonSlide();

    /// The traces follow, one for each of the step's models.
    void showStep(const LessonStep& step, const QString& place, const QImage& photo);
    void showTrace(size_t column, const std::shared_ptr<const Trace>& trace);
    void showWaiting(size_t column, const QString& reason);
    void setPlaying(bool plays);
    void togglePlaying();
    void stepWord(int offset);

    /// As it is on screen.
    [[nodiscard]] QString text() const;

private:
    struct Column {
        Playback* playback = nullptr;
        CaptionView* caption = nullptr;
    };

    QWidget* columnOf(size_t index, const QImage& photo);
    QWidget* viewOf(const QImage& photo);
    void fillText();

    LessonStep m_step;
    QLabel* m_title;
    QLabel* m_place;
    QLabel* m_text;
    QHBoxLayout* m_middle;
    std::vector<Column> m_columns;
};

} // namespace cnm::inline studio_pages
