#pragma once

#include "base/resources.h"
#include "studio/common/page.h"
#include "studio/shell/gpu_offer.h"

#include <QLockFile>
#include <QMainWindow>

class QUndoGroup;

namespace cnm::inline studio_shell {

struct StudioOptions {
    std::vector<Path> photos; ///< Or traces, a folder, or a study.
    EngineFactory createEngine;
    std::string model = defaultModelName;
    Path runsFolder;         ///< Of the Train page; empty for the user's data folder.
    QString preferencesFile; ///< Empty to remember nothing.
    QString device;          ///< In place of the remembered one, for this run.
    GpuOffer::Environment gpu;
    Path sessionsFolder; ///< Where photos, edits, pins and lessons wait for the next start; empty to keep none.
    bool startsCamera = false;
};

class Presenter;

/// The least that every page works in, in points.
inline constexpr QSize smallestScreen(960, 540);

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const StudioOptions& options, const std::vector<PageFactory>& pages);
    ~MainWindow() override;

    /// Opens the file on the page that suits it.
    void open(const Path& path);

    /// It has closed in order to start again, with another text size.
    [[nodiscard]] bool wantsRestart() const { return m_wantsRestart; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPage(Page* page);
    void connectWorkspace();
    [[nodiscard]] Page* pageFor(const Path& path) const;
    void fillStatusBar();
    void showPage();
    void fitScreen();
    void togglePresenting();
    void savePreferences();

    /// These are in main_menus.cpp.
    void fillMenus();
    void addRecentFiles(QMenu* file);
    void openSettings();
    void fillHelpMenu(QMenu* help);
    void setTextSize(int percent);
    void setTheme(const QString& theme);
    void chooseDevice(const QString& device);
    void runOn(const QString& device);
    void remember(const Path& path);

    QString m_preferencesFile;
    std::optional<QLockFile> m_sessionLock;
    Workspace m_workspace;
    Preferences& m_preferences; ///< The workspace's.
    QString m_device;           ///< As --device names it.
    GpuOffer* m_gpuOffer;
    CaptionService* m_service;
    QTabWidget* m_tabs;
    std::vector<Page*> m_pages;
    QUndoGroup* m_undo;
    QLabel* m_hint;
    NoticeBar* m_notice;
    Presenter* m_presenter;
    QWidget* m_tools;
    QAction* m_present = nullptr;
    QList<QAction*> m_keysWhilePresenting; ///< Beside those of the page.
    bool m_wantsRestart = false;
};

} // namespace cnm::inline studio_shell
