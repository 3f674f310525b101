#pragma once

#include "data/sidecars.h"
#include "studio/common/background_job.h"
#include "studio/common/page.h"
#include "widgets/controls/notice_bar.h"

#include <optional>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QProgressBar;
class QPushButton;
class QTabWidget;

namespace cnm::inline studio_pages {

class CaptionEditor;
class FolderCaptioner;
class FolderModel;
class PatternsView;
class ThumbnailGrid;

/// Captions a whole folder, and lets a person review, correct and save the captions.
class FolderPage : public Page {
    Q_OBJECT

public:
    explicit FolderPage(Workspace& workspace);
    ~FolderPage() override;

    void browse();
    void open(const Path& folder) override;
    [[nodiscard]] bool takes(const Path& path) const override;
    [[nodiscard]] QUndoStack* history() const override;
    void addCommonActions(QMenu* file, QMenu* help) override;

    /// These are in folder_saving.cpp.
    void saveBeside(SidecarKind kind, bool overwritesPeople = false);
    void saveList(const Path& file);
    void fineTune();

private:
    QLayout* layOutTop();
    QWidget* layOutSide();
    QPushButton* saveButton();
    void connectGrid();
    void arrange();
    void showRecord(size_t record);
    void showTab();
    void caption(bool onlySelection);
    void showProgress();

    NoticeBar* m_notice;
    BackgroundJob* m_job;
    FolderModel* m_model;
    FolderCaptioner* m_captioner;
    QCheckBox* m_subfolders;
    QLabel* m_summary;
    QLineEdit* m_search;
    QComboBox* m_order;
    QPushButton* m_patternFilter = nullptr;
    QTabWidget* m_tabs;
    ThumbnailGrid* m_grid;
    PatternsView* m_patterns;
    QListWidget* m_problems;
    QWidget* m_side = nullptr;
    CaptionEditor* m_editor;
    QLineEdit* m_prefix;
    QLineEdit* m_banned;
    QWidget* m_starters;
    QWidget* m_running;
    QProgressBar* m_progress;
    QPushButton* m_pause = nullptr;
    std::optional<std::vector<size_t>> m_only;
};

} // namespace cnm::inline studio_pages
