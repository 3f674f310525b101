#pragma once

#include "study/store.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/photo/photo_view.h"

#include <QElapsedTimer>
#include <QStackedWidget>

class QButtonGroup;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace cnm::inline studio_pages {

/// One rater's consent, items and thanks. Nothing in it names a system.
class RatingView : public QStackedWidget {
    Q_OBJECT

public:
    /// `study` must outlive it.
    RatingView(StudyStore& study, int rater);

Q_SIGNALS:
    void closed();

private:
    struct Question {
        QLabel* text = nullptr;
        QButtonGroup* sides = nullptr;
    };

    QWidget* layOutWelcome();
    QWidget* layOutItem();
    QLayout* layOutQuestion(const Criterion& criterion);
    QWidget* layOutEnd();
    void addKeys(QWidget* page);

    void showItem();
    void showEnd();
    void reopenSkipped();
    void showChoices();
    void choose(size_t question, VoteChoice choice);
    void undo();
    /// The next item shows only once this is on disk.
    void record(size_t item, AnswerState state);
    [[nodiscard]] size_t openQuestion() const;

    StudyStore& m_study;
    int m_rater;
    std::vector<int> m_positions;
    size_t m_item = 0;
    bool m_hasPhoto = false;
    std::vector<std::optional<VoteChoice>> m_choices;
    QElapsedTimer m_clock;

    NoticeBar* m_notice;
    QLabel* m_count;
    QProgressBar* m_progress;
    PhotoView* m_photo;
    QLabel* m_left;
    QLabel* m_right;
    std::vector<Question> m_questions;
    QLineEdit* m_comment;
    QLabel* m_farewell = nullptr;
    QPushButton* m_reopen = nullptr;
};

} // namespace cnm::inline studio_pages
