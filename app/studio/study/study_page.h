#pragma once

#include "studio/caption_service.h"
#include "studio/compare/compare_page.h"
#include "study/store.h"

class QPushButton;
class QStackedWidget;
class QTabWidget;

namespace cnm {

class BackgroundJob;
class ItemTable;
class NoticeBar;
class RaterTable;
class ResultsView;
class StudyForm;

/// Designs a study, has it rated, and shows its results.
class StudyPage : public QWidget {
    Q_OBJECT

public:
    explicit StudyPage(CaptionService* service);
    ~StudyPage() override;

    /// A study, or votes in a CSV file.
    void open(const Path& file);
    /// From the form.
    void create(const Path& file);
    void importAnswerFiles(const QStringList& files);

Q_SIGNALS:
    void compareRequested(const std::vector<cnm::ComparePage::Pin>& pins, const QString& message);
    /// While someone rates, the rest of the window could give the systems away.
    void ratingChanged(bool isRating);
    void opened(const cnm::Path& file);

private:
    QWidget* layOutBar();
    QWidget* layOutRaters();
    QWidget* layOutItems();
    void showVotes();
    void refresh();
    void rate();
    void exportPages();
    void exportResults();
    void relink();
    void compare(int photo, int one, int other);

    CaptionService* m_service;
    NoticeBar* m_notice;
    BackgroundJob* m_job;
    QWidget* m_bar = nullptr;
    QLabel* m_title;
    QStackedWidget* m_views;
    StudyForm* m_form;
    QTabWidget* m_tabs;
    RaterTable* m_raters;
    ResultsView* m_results;
    ItemTable* m_items;
    QPushButton* m_export = nullptr;
    QList<QWidget*> m_needingStudy;

    Path m_source;
    std::unique_ptr<StudyStore> m_study; ///< Null for votes from a table.
    VoteSet m_votes;
};

} // namespace cnm
