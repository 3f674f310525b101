#pragma once

#include "study/store.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/photo/photo_view.h"

#include <QElapsedTimer>

namespace cnm::inline studio_pages {

class AnswerSheet;

/// One rater's consent, items and thanks. Nothing in it names a system.
class RatingView : public QStackedWidget {
    Q_OBJECT

public:
    /// `study` must outlive it. A pilot records nothing.
    RatingView(StudyStore& study, int rater, bool isPilot);

Q_SIGNALS:
    void closed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QString label(const char* name) const;
    QPushButton* labelled(const char* name, const std::function<void()>& clicked);
    QWidget* layOutWelcome();
    QWidget* layOutItem();
    QWidget* layOutEnd();
    void addKeys(QWidget* page);

    void showItem();
    void showEnd();
    void reopenSkipped();
    void showSheet(const StudyItem& item);
    void goOn();
    void undo();
    /// The next item shows only once this is on disk.
    void record(size_t item, AnswerState state);
    void keep(const Answer& answer);
    [[nodiscard]] std::map<int, Answer> answers() const;

    StudyStore& m_study;
    int m_rater;
    std::vector<int> m_positions;
    size_t m_item = 0;
    bool m_isPilot;
    std::map<int, Answer> m_pilotAnswers;
    QElapsedTimer m_clock;

    NoticeBar* m_notice;
    QLabel* m_count;
    QProgressBar* m_progress;
    PhotoView* m_photo;
    QScrollArea* m_scroller = nullptr; ///< Only the sheet scrolls, so the photo stays in view.
    QWidget* m_sheetHolder;
    AnswerSheet* m_sheet = nullptr;
    QPushButton* m_next = nullptr;
    QLineEdit* m_comment;
    QLabel* m_farewell = nullptr;
    QPushButton* m_reopen = nullptr;
};

} // namespace cnm::inline studio_pages
