#pragma once

#include "studio/common/background_job.h"
#include "studio/common/page.h"
#include "study/store.h"
#include "widgets/controls/notice_bar.h"

class QPushButton;
class QStackedWidget;
class QTabWidget;

namespace cnm::inline studio_pages {

class ItemTable;
class RaterTable;
class ResultsView;
class StudyForm;

/// Designs a study, has it rated, and shows its results.
class StudyPage : public Page {
    Q_OBJECT

public:
    explicit StudyPage(Workspace& workspace);
    ~StudyPage() override;

    /// A study, or votes in a CSV file.
    void open(const Path& file) override;
    [[nodiscard]] bool takes(const Path& path) const override;
    /// From the form.
    void create(const Path& file);
    void importAnswerFiles(const QStringList& files);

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
    int m_latestReport = 0;
};

} // namespace cnm::inline studio_pages
