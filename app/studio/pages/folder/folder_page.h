#pragma once

#include "folder/photo_folder.h"
#include "studio/common/page.h"
#include "studio/common/saving_bar.h"
#include "studio/common/session_file.h"
#include "widgets/controls/card.h"

#include <optional>

namespace cnm::inline studio_pages {

class CaptionEditor;
class CaptioningBar;
class FolderModel;
class PatternsView;
class ReviewFilter;
class ReviewHistory;
class ThumbnailGrid;

/// Captions a whole folder, and lets a person review, correct and save the captions.
class FolderPage : public Page {
    Q_OBJECT

public:
    explicit FolderPage(Workspace& workspace);
    ~FolderPage() override;

    void browse();
    /// A folder, or a list of corrections for the one that is open.
    void open(const Path& path) override;
    [[nodiscard]] bool takes(const Path& path) const override;
    [[nodiscard]] QUndoStack* history() const override;

    void start(const std::vector<Path>& paths) override;

    /// These are in folder_actions.cpp.
    void addCommonActions(QMenu* file, QMenu* help) override;
    void fillMenus(const PageMenus& menus) override;

    /// These are in folder_saving.cpp.
    bool mayClose() override;
    void saveBeside(SidecarKind kind, bool overwritesPeople = false, bool thenQuits = false);
    void saveList(const Path& file);
    void savePage(const Path& file);
    void importList(const Path& file);
    void fineTune();

private:
    enum Tab : uint8_t { PhotosTab, ReviewTab, PatternsTab, ProblemsTab };

    QLayout* layOutTop();
    QLayout* reviewButtons();
    void fillSaveMenu(QMenu* menu);
    void connectReview();
    void connectExplain();

    [[nodiscard]] Json session() const;
    /// A save belongs to the folder on show, so the next one is read only once nothing is being saved.
    void readNextFolder();
    void showFolder(PhotoFolder folder);
    void writeSidecars(SidecarKind kind, bool overwritesPeople, bool thenQuits);
    void arrange();
    void showRecord(size_t record);
    void showTab();
    void showCounts();
    void offerImport();

    [[nodiscard]] std::vector<size_t> selection() const;
    /// The one to review after this: in the Review tab the next unreviewed one, and otherwise the next.
    [[nodiscard]] std::optional<size_t> following() const;
    void goOn();
    void step(int offset);
    void review(Review review);
    void caption(bool onlySelection);
    void findAndReplace();
    void copyCaptions();
    void explain();

    SavingBar* m_notice;
    FolderModel* m_model;
    ReviewHistory* m_history;
    CaptioningBar* m_captioning;
    QCheckBox* m_subfolders;
    QLabel* m_summary;
    QLineEdit* m_search;
    QComboBox* m_order;
    QPushButton* m_patternFilter = nullptr;
    ReviewFilter* m_filter;
    QTabWidget* m_tabs;
    ThumbnailGrid* m_grid;
    PatternsView* m_patterns;
    QListWidget* m_problems;
    CaptionEditor* m_editor;
    Card* m_side;
    Card* m_large;
    QWidget* m_bottom;
    std::optional<std::vector<size_t>> m_only;
    Path m_offeredList;
    SessionFile* m_session;
    Path m_lastFolder; ///< It is remembered also while its drive is away.
    Path m_nextFolder; ///< Until it is on show.
    std::string m_photoToRestore;
    bool m_hasNews = false; ///< A caption has changed since the folder was opened, or saved as a list.
    Job m_reading;
    Job m_lookingAtLists;
};

} // namespace cnm::inline studio_pages
