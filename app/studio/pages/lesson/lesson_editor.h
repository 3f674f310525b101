#pragma once

#include "studio/pages/lesson/lesson.h"
#include "widgets/controls/card.h"

class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace cnm::inline studio_pages {

/// The steps of My Lesson in their order, and the words of the current one. It changes nothing by itself.
class LessonEditor : public Card {
    Q_OBJECT

public:
    LessonEditor();

    void showLesson(const Lesson& lesson, int step);

Q_SIGNALS:
    void stepChosen(int step);
    /// Changes with the same `topic`, unless that is -1, are one step to undo.
    void changed(const QString& name, const cnm::Lesson& lesson, int step, int topic);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* layOutStepButtons();
    QWidget* valueButton();
    void type(int field, const std::function<void(Lesson&, LessonStep&)>& apply);
    void moveStep(int from, int to);
    void removeStep();

    Lesson m_lesson;
    int m_step = -1;
    QLineEdit* m_lessonTitle;
    QListWidget* m_steps;
    QLineEdit* m_title;
    QPlainTextEdit* m_text;
};

} // namespace cnm::inline studio_pages
