#pragma once

#include "studio/common/page.h"
#include "studio/common/saving_bar.h"
#include "study/standing.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_pages {

class DesignView;
class ItemsView;
class LinkDialog;
class RaterTable;
class ResultsView;
class StudyForm;

struct OpenedVotes {
    std::shared_ptr<StudyStanding> standing;
    std::optional<StudyStore::Reading> study; ///< None for votes from a table.
};

/// Designs a study, has it rated, and shows its results.
class StudyPage : public Page {
    Q_OBJECT

public:
    explicit StudyPage(Workspace& workspace);
    ~StudyPage() override;

    /// A study, or votes in a CSV file.
    void open(const Path& file) override;
    [[nodiscard]] bool takes(const Path& path) const override;
    bool mayClose() override;
    /// From the form.
    void create(const Path& file);
    void importAnswerFiles(const QStringList& files);

private:
    QWidget* layOutBar();
    QWidget* layOutRaters();
    void connectViews();
    void showForm();
    void askToCreate();
    void takeVotes(const Path& file, OpenedVotes opened);
    void showVotes();
    /// Reads the study again and reports on it.
    void refresh() { report(m_study ? m_study->file() : Path()); }
    /// Works off the window's thread. Without a file, it reports on the standing that is on show.
    void report(const Path& changedStudy);
    void rate(bool isPilot);
    void exportPages();
    void exportResults();
    void relink();
    void compare(int photo);
    void explain(int photo, int system, int word);

    CaptionService* m_service;
    SavingBar* m_notice;
    QWidget* m_bar = nullptr;
    QLabel* m_title;
    QStackedWidget* m_views;
    StudyForm* m_form;
    QTabWidget* m_tabs;
    RaterTable* m_raters;
    ResultsView* m_results;
    ItemsView* m_items;
    DesignView* m_design;
    LinkDialog* m_link;
    QPushButton* m_export = nullptr;
    QList<QWidget*> m_needingStudy;

    Path m_source;
    std::unique_ptr<StudyStore> m_study; ///< Null for votes from a table.
    std::shared_ptr<StudyStanding> m_standing;
    Job m_opening;
    Job m_reporting;
};

} // namespace cnm::inline studio_pages
