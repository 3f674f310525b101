// The window's menus and settings, and what it remembers of them.
#include "studio/shell/main_window.h"

#include "studio/common/cnm_process.h"
#include "studio/shell/diagnosis_dialog.h"
#include "studio/shell/manual_window.h"
#include "studio/shell/models_dialog.h"
#include "studio/shell/studio_look.h"

#include <QApplication>
#include <QMenuBar>
#include <QScreen>
#include <QUndoGroup>

namespace cnm::inline studio_shell {
namespace {

constexpr int mostRecent = 12;

/// It goes back to `current` if the choice does not take.
template <typename Value, typename Choose>
void addChoices(QFormLayout* form, const QString& title,
                const std::type_identity_t<QList<std::pair<QString, Value>>>& choices, const Value& current,
                const Choose& choose)
{
    auto* box = named(new QComboBox, title);
    for (const auto& [text, value] : choices) {
        box->addItem(text, value);
    }
    box->setCurrentIndex(box->findData(current));
    QObject::connect(box, &QComboBox::activated, box, [box, &current, choose] {
        choose(box->currentData().value<Value>());
        box->setCurrentIndex(box->findData(current));
    });
    form->addRow(title, box);
}

} // namespace

void MainWindow::fillMenus()
{
    QMenu* file = menuBar()->addMenu(tr("&File"));
    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    QMenu* view = menuBar()->addMenu(tr("&View"));
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    m_present = view->addAction(tr("&Present"), Qt::Key_F5, this, &MainWindow::togglePresenting);
    m_present->setToolTip(tr("Show this on the whole screen (F5)"));
    m_keysWhilePresenting << view->addAction(tr("Switch Light and &Dark"), Qt::CTRL | Qt::Key_T, this,
                                             [this] { setTheme(Theme(palette()).isDark ? "light" : "dark"); });
    view->addSeparator();
    for (Page* page : m_pages) {
        page->addCommonActions(file, help);
    }
    addRecentFiles(file);
    QAction* undo = m_undo->createUndoAction(this);
    QAction* redo = m_undo->createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    edit->addActions({undo, redo});
    edit->addSeparator();
    m_keysWhilePresenting << m_present << undo << redo;

    const auto actions = [&] { return file->actions() + edit->actions() + view->actions(); };
    for (Page* page : m_pages) {
        const QList<QAction*> before = actions();
        page->fillMenus({file, edit, view});
        for (QAction* action : actions() + page->actions()) {
            if (!before.contains(action)) {
                page->commands().addAction(action);
            }
        }
    }
    file->addSeparator();
    file->addAction(tr("Se&ttings…"), Qt::CTRL | Qt::Key_Comma, this, &MainWindow::openSettings);
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    fillHelpMenu(help);
}

void MainWindow::fillHelpMenu(QMenu* help)
{
    for (const auto& [title, page] : {std::pair(tr("&Manual"), "tour.md"), std::pair(tr("&Keys"), "keys.md"),
                                      std::pair(tr("&Glossary"), "how-it-works.md#glossary")}) {
        help->addAction(title, this, [this, name = page] {
            m_notice->attempt([&] {
                auto* manual = findChild<ManualWindow*>();
                manual = manual != nullptr ? manual : new ManualWindow(this);
                manual->show();
                manual->raise();
                manual->showPage(QString(name));
            });
        });
    }
    help->addSeparator();
    help->addAction(tr("&Diagnose…"), this, [this] {
        auto* dialog = new DiagnosisDialog(this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    help->addAction(tr("&About CNM Studio"), this, [this] {
        QMessageBox::about(this, tr("About CNM Studio"),
                           tr("<b>CNM Studio %1</b><p>It captions photos with CNM (Yang, Zhang and Cai 2019), and "
                              "shows why it chose each word. No photo leaves your computer."
                              "<p>Free software under the GNU GPL, version 3 or later, with no warranty.")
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

void MainWindow::openSettings()
{
    auto* dialog = new QDialog(this);
    dialog->setWindowTitle(tr("Settings"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    addChoices(form, tr("Theme"), {{tr("The desktop's"), "system"}, {tr("Light"), "light"}, {tr("Dark"), "dark"}},
               m_preferences.theme, [this](const QString& theme) { setTheme(theme); });
    QList<std::pair<QString, int>> sizes;
    for (const int size : {100, 115, 130, 150, 200}) {
        sizes.emplace_back(QString::number(size) + "%", size);
    }
    addChoices(form, tr("Text size"), sizes, m_preferences.textSize, [this](int size) { setTextSize(size); });
    addChoices(form, tr("Run on"),
               {{tr("A GPU if there is one"), "auto"}, {tr("The CPU"), "cpu"}, {tr("The GPU"), "cuda"}}, m_device,
               [this](const QString& device) { chooseDevice(device); });
    const auto setUpGpu = [this, dialog] {
        dialog->accept(); // The offer comes in the window.
        m_gpuOffer->look(GpuOffer::Occasion::Asked);
    };
    form->addRow(
        rowOf({button(tr("Set Up the GPU…"), this, setUpGpu),
               button(tr("Models on Disk…"), this, [=, this] { ModelsDialog(m_workspace.runsFolder, dialog).exec(); }),
               nullptr, button(tr("Close"), dialog, [dialog] { dialog->accept(); })}));
    dialog->open();
}

void MainWindow::chooseDevice(const QString& device)
{
    m_preferences.device = device;
    m_gpuOffer->dismissMessage();
    runOn(device);
    if (device != "cpu") {
        m_gpuOffer->look(device == "cuda" ? GpuOffer::Occasion::Asked : GpuOffer::Occasion::Unasked);
    }
}

// Qt takes its scale once, at the start. The session makes starting again cheap.
void MainWindow::setTextSize(int percent)
{
    if (percent == m_preferences.textSize) {
        return;
    }
    const QSize points = screen()->size() * m_preferences.textSize / percent;
    if (percent > m_preferences.textSize && points.expandedTo(smallestScreen) != points) {
        m_notice->showNote(
            tr("With text of %1%, the window would not fit on this screen. F5 shows a page larger.").arg(percent));
        return;
    }
    const auto answer =
        QMessageBox::question(this, tr("Text Size"),
                              tr("The window opens again in the new size, with your photos, edits, pins and lesson. "
                                 "Training, downloads and the captioning of a folder pause until you resume them."),
                              QMessageBox::Ok | QMessageBox::Cancel);
    if (answer == QMessageBox::Ok && close()) {
        m_preferences.textSize = percent;
        m_wantsRestart = true;
        QCoreApplication::quit();
    }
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
    m_preferences.save(m_preferencesFile);
}

} // namespace cnm::inline studio_shell
