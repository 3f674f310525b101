#pragma once

#include "studio/pages/lesson/lesson.h"
#include "widgets/controls/card.h"

namespace cnm::inline studio_pages {

/// The words and the place of the current step of My Lesson. It changes nothing by itself.
class LessonEditor : public Card {
    Q_OBJECT

public:
    LessonEditor();

    /// `step` is -1 if there is none.
    void showLesson(const Lesson& lesson, int step);
    void moveStep(int from, int to);
    void focusTitle();

Q_SIGNALS:
    /// Changes with the same `topic`, unless that is -1, are one step to undo.
    void changed(const QString& name, const cnm::Lesson& lesson, int step, int topic);
    void wordsWanted(cnm::LessonView view);
    /// The user has pressed Esc in a field.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* layOutStepButtons();
    QLayout* layOutTextButtons();
    void type(int field, const std::function<void(Lesson&, LessonStep&)>& apply);
    void toggleBold();
    void removeStep();

    Lesson m_lesson;
    int m_step = -1;
    QLineEdit* m_lessonTitle;
    QWidget* m_stepFields;
    QLineEdit* m_title;
    QPlainTextEdit* m_text;
    QPlainTextEdit* m_notes;
    QPushButton* m_values;
};

} // namespace cnm::inline studio_pages
