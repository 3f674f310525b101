// The window's menus, and what it remembers of them.
#include "studio/shell/main_window.h"

#include "studio/common/cnm_process.h"
#include "studio/shell/diagnosis_dialog.h"
#include "studio/shell/models_dialog.h"
#include "widgets/painters/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabWidget>
#include <QUndoGroup>

namespace cnm::inline studio_shell {
namespace {

constexpr int mostRecent = 12;

/// A submenu of which one entry is ticked.
void addChoices(QMenu* menu, const QString& title, const QList<std::pair<QString, QString>>& choices,
                const QString& current, const std::function<void(const QString&)>& choose)
{
    QMenu* submenu = menu->addMenu(title);
    auto* group = new QActionGroup(submenu);
    for (const auto& [text, value] : choices) {
        QAction* action =
            group->addAction(submenu->addAction(text, submenu, [choose, chosen = value] { choose(chosen); }));
        action->setCheckable(true);
        action->setData(value);
    }
    QObject::connect(submenu, &QMenu::aboutToShow, group, [group, &current] {
        for (QAction* action : group->actions()) {
            action->setChecked(action->data() == current);
        }
    });
}

} // namespace

void MainWindow::fillMenus()
{
    QMenu* file = menuBar()->addMenu(tr("&File"));
    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    QMenu* playback = m_playbackMenu = menuBar()->addMenu(tr("&Playback"));
    QMenu* view = menuBar()->addMenu(tr("&View"));
    QMenu* go = menuBar()->addMenu(tr("&Go"));
    fillSettingsMenu(menuBar()->addMenu(tr("&Settings")));
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    for (int number = Qt::Key_1; Page* page : m_pages) {
        page->addCommonActions(file, help);
        go->addAction(page->windowTitle(), Qt::CTRL | static_cast<Qt::Key>(number++), page, &Page::showRequested);
    }
    addRecentFiles(file);
    QAction* undo = m_undo->createUndoAction(this);
    QAction* redo = m_undo->createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    edit->addActions({undo, redo});
    edit->addSeparator();

    const auto actions = [&] { return file->actions() + edit->actions() + view->actions() + playback->actions(); };
    for (Page* page : m_pages) {
        const QList<QAction*> before = actions();
        page->fillMenus({file, edit, playback, view});
        for (QAction* action : actions()) {
            if (!before.contains(action)) {
                m_pageOfAction[action] = page;
            }
        }
    }
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    help->addAction(tr("&Diagnose…"), this, [this] {
        auto* dialog = new DiagnosisDialog(this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    help->addAction(tr("&About CNM Studio"), this, [this] {
        QMessageBox::about(this, tr("About CNM Studio"),
                           tr("<b>CNM Studio %1</b><p>It captions photos with CNM (Yang, Zhang and Cai 2019), and "
                              "shows why it chose each word. No photo leaves your computer."
                              "<p>Free software under the GNU GPL, version 3 or later, with no warranty. <tt>man "
                              "cnm-studio</tt> says where the manual is.")
                               .arg(QApplication::applicationVersion()));
    });
}

void MainWindow::addRecentFiles(QMenu* file)
{
    QMenu* recent = file->addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : std::as_const(m_preferences.recent)) {
            recent->addAction(fontMetrics().elidedText(path, Qt::ElideMiddle, 520).replace("&", "&&"), this,
                              [this, path] { open(path.toStdString()); });
        }
        recent->addSeparator();
        recent->addAction(tr("Clear This List"), this, [this] { m_preferences.recent.clear(); })
            ->setEnabled(!m_preferences.recent.isEmpty());
    });
    file->addSeparator();
}

void MainWindow::fillSettingsMenu(QMenu* menu)
{
    addChoices(menu, tr("&Theme"), {{tr("The Desktop's"), "system"}, {tr("Light"), "light"}, {tr("Dark"), "dark"}},
               m_preferences.theme, [this](const QString& theme) { setTheme(theme); });
    menu->addAction(tr("Switch Light and &Dark"), Qt::Key_T, this,
                    [this] { setTheme(Theme(palette()).isDark ? "light" : "dark"); });
    addChoices(menu, tr("&Run On"),
               {{tr("A GPU If There Is One"), "auto"}, {tr("The CPU"), "cpu"}, {tr("The GPU"), "cuda"}}, m_device,
               [this](const QString& device) {
                   m_preferences.device = device;
                   m_gpuOffer->dismissMessage();
                   runOn(device);
                   if (device != "cpu") {
                       m_gpuOffer->look(device == "cuda" ? GpuOffer::Occasion::Asked : GpuOffer::Occasion::Unasked);
                   }
               });
    menu->addAction(tr("Set Up the &GPU…"), this, [this] { m_gpuOffer->look(GpuOffer::Occasion::Asked); });
    menu->addAction(tr("&Models on Disk…"), this, [this] { ModelsDialog(m_workspace.runsFolder, this).exec(); });
}

void MainWindow::setTheme(const QString& theme)
{
    static const bool isDesktopDark = Theme(QApplication::palette()).isDark;
    m_preferences.theme = theme;
    applyStudioLook(theme == "dark" || (theme != "light" && isDesktopDark));
}

void MainWindow::runOn(const QString& device)
{
    m_device = device;
    CnmProcess::setDevice(device);
    m_service->runOn(deviceNamed(device.toStdString()).value_or(DeviceChoice::Auto));
    m_service->warmUp(m_workspace.modelChoice);
}

void MainWindow::remember(const Path& path)
{
    const QString whole = qText(std::filesystem::absolute(path).lexically_normal());
    m_preferences.recent.removeAll(whole);
    m_preferences.recent = (QStringList{whole} + m_preferences.recent).mid(0, mostRecent);
}

} // namespace cnm::inline studio_shell
