#pragma once

#include "data/sidecars.h"
#include "run/cells.h"

#include <QWidget>

#include <optional>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QProgressBar;
class QPushButton;
class QTabWidget;
class QUndoStack;

namespace cnm {

class BackgroundJob;
class CaptionEditor;
class CaptionService;
class FolderCaptioner;
class FolderModel;
class NoticeBar;
class PatternsView;
class ThumbnailGrid;

/// Captions a whole folder, and lets a person review, correct and save the captions.
class FolderPage : public QWidget {
    Q_OBJECT

public:
    /// `chosenCell` gives the cell to caption with.
    FolderPage(CaptionService* service, std::function<Cell()> chosenCell);
    ~FolderPage() override;

    void browse();
    void open(const Path& folder);
    [[nodiscard]] QUndoStack& history() const;

    /// These are in folder_saving.cpp.
    void saveBeside(SidecarKind kind, bool overwritesPeople = false);
    void saveList(const Path& file);
    void fineTune();

Q_SIGNALS:
    void opened(const cnm::Path& folder);
    void explainRequested(const cnm::Path& photo);
    void trainingRequested(const cnm::Path& table);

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

    std::function<Cell()> m_chosenCell;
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

} // namespace cnm
