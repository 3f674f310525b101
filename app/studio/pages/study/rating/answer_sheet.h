#pragma once

#include "study/store.h"
#include "widgets/controls/controls.h"

class QButtonGroup;

namespace cnm::inline studio_pages {

/// Enter presses it only once Tab has led to it, so that Enter goes on after a click.
QPushButton* forRaters(QPushButton* button);

/// The captions of one item, with the questions about them.
class AnswerSheet : public QWidget {
    Q_OBJECT

public:
    AnswerSheet(const StudyDesign& design, const std::vector<std::string>& captions);

    /// For the first question that has no answer, by its place among the answers.
    void choose(int place);
    /// Returns false if there is none to take back.
    bool undoChoice();
    [[nodiscard]] bool isComplete() const { return openQuestion() == m_questions.size(); }
    /// With the choices or points, and the errors. It must be complete.
    [[nodiscard]] Answer answer() const;

Q_SIGNALS:
    /// `next` is the question that is now open, if there is one, with its caption if that is yet to be read.
    void changed(QWidget* next);

private:
    struct Question {
        QLabel* text = nullptr;
        QButtonGroup* answers = nullptr;
        int chosen = -1;
    };

    QWidget* layOutCaption(const std::string& caption, const QString& name);
    QWidget* layOutQuestion(const Criterion& criterion);
    void setChoice(size_t question, int place);
    void showChoices();
    [[nodiscard]] size_t openQuestion() const;

    StudyDesign m_design;
    std::vector<Question> m_questions;
    std::vector<CaptionErrors> m_errors; ///< By caption.
};

} // namespace cnm::inline studio_pages
