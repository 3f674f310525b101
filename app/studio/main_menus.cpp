// The window's menus, and what it remembers of them.
#include "studio/main_window.h"

#include "studio/cnm_process.h"
#include "studio/diagnosis_dialog.h"
#include "studio/explain/explain_page.h"
#include "studio/explain/photo_shelf.h"
#include "studio/folder/folder_page.h"
#include "studio/models_dialog.h"
#include "widgets/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabWidget>
#include <QUndoGroup>

namespace cnm {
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
    QMenu* playback = menuBar()->addMenu(tr("&Playback"));
    QMenu* view = menuBar()->addMenu(tr("&View"));
    addOpeningActions(file);
    QAction* undo = m_undo->createUndoAction(this);
    QAction* redo = m_undo->createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    edit->addActions({undo, redo});
    edit->addSeparator();

    const QList<QAction*> common = file->actions() + edit->actions();
    m_explain->fillMenus(file, edit, playback, view);
    m_ofExplain = file->actions() + edit->actions() + view->actions() + playback->actions();
    m_ofExplain.removeIf([&](QAction* action) { return common.contains(action); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* go = menuBar()->addMenu(tr("&Go"));
    for (int page = 0; page < m_pages->count(); ++page) {
        go->addAction(m_pages->tabText(page), Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + page), this,
                      [this, page] { m_pages->setCurrentIndex(page); });
    }
    fillSettingsMenu(menuBar()->addMenu(tr("&Settings")));
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Take the &Lesson"), QKeySequence::HelpContents, this,
                    [this] { m_pages->setCurrentIndex(m_pages->count() - 1); });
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

void MainWindow::addOpeningActions(QMenu* file)
{
    file->addAction(tr("&Open Photos…"), QKeySequence::Open, this, [this] {
        m_pages->setCurrentWidget(m_explain);
        m_explain->shelf().browse();
    });
    file->addAction(tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        m_pages->setCurrentWidget(m_folder);
        m_folder->browse();
    });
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
    menu->addAction(tr("&Models on Disk…"), this, [this] { ModelsDialog(m_runsFolder, this).exec(); });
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
    m_service->warmUp(m_explain->cell());
}

void MainWindow::remember(const Path& path)
{
    const QString whole = qText(std::filesystem::absolute(path).lexically_normal());
    m_preferences.recent.removeAll(whole);
    m_preferences.recent = (QStringList{whole} + m_preferences.recent).mid(0, mostRecent);
}

} // namespace cnm
