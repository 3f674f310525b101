#pragma once

#include "base/resources.h"
#include "studio/caption_service.h"
#include "studio/gpu_offer.h"
#include "studio/preferences.h"

#include <QMainWindow>

class QLabel;
class QTabWidget;
class QUndoGroup;

namespace cnm {

class ComparePage;
class ExplainPage;
class FolderPage;
class StudyPage;

struct StudioOptions {
    std::vector<Path> photos; ///< Or traces, a folder, or a study.
    EngineFactory createEngine;
    std::string model = defaultModelName;
    Path runsFolder;         ///< Of the Train page; empty for the user's data folder.
    QString preferencesFile; ///< Empty to remember nothing.
    QString device;          ///< In place of the remembered one, for this run.
    GpuOffer::Surroundings gpu;
};

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const StudioOptions& options);
    ~MainWindow() override;

    /// On the page that suits it.
    void open(const Path& path);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPage(QWidget* page, const QString& title, const QString& hint);
    void addPages();
    void connectPages();
    void fillStatusBar();
    void showPage();
    void say(const QString& text);

    /// These are in main_menus.cpp.
    void fillMenus();
    void addOpeningActions(QMenu* file);
    void fillSettingsMenu(QMenu* menu);
    void setTheme(const QString& theme);
    void runOn(const QString& device);
    void remember(const Path& path);

    QString m_preferencesFile;
    Preferences m_preferences;
    QString m_device; ///< As --device names it.
    Path m_runsFolder;
    GpuOffer* m_gpuOffer;
    CaptionService* m_service;
    QTabWidget* m_pages;
    ExplainPage* m_explain;
    ComparePage* m_compare;
    FolderPage* m_folder;
    StudyPage* m_study;
    QUndoGroup* m_undo;
    QLabel* m_hint;
    QStringList m_hints;
    QList<QAction*> m_ofExplain;
};

/// The application's style and its light or dark colours.
void applyStudioLook(bool dark);

} // namespace cnm
