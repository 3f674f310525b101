#pragma once

#include "engine/loader/engine_library.h"
#include "studio/pages/explain/edits/what_if.h"
#include "studio/pages/explain/explain_page.h"
#include "studio/pages/pages.h"
#include "studio/shell/main_window.h"
#include "support/fake_engine.h"
#include "support/testing.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/overview_view.h"

#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>

namespace cnm::testing {

inline constexpr int patience = 180'000; // For training on a busy computer. No wait includes a download.

inline std::unique_ptr<Engine> realEngine(DeviceChoice device)
{
    return loadEngine({shippedTagger(), {device}});
}

/// As on a computer that has neither the pretrained networks nor a way to fetch them.
inline std::unique_ptr<Engine> noEngine(DeviceChoice /*device*/)
{
    throw Error("there is no engine in this test");
}

/// The real window, shown and active.
struct Studio {
    explicit Studio(const StudioOptions& options = {.createEngine = realEngine},
                    const std::vector<PageFactory>& pages = studioPages())
        : window(options, pages)
    {
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
    }

    [[nodiscard]] Playback& playback() const { return *page().findChild<Playback*>(); }
    [[nodiscard]] ExplainPage& page() const { return *window.findChild<ExplainPage*>(); }
    [[nodiscard]] NoticeBar& notice(const char* name) const { return *window.findChild<NoticeBar*>(name); }
    [[nodiscard]] std::string shownImage() const
    {
        return playback().frame().trace ? playback().frame().trace->image : "";
    }
    /// By its accessible name.
    template <typename Widget>
    [[nodiscard]] Widget* named(const QString& name) const
    {
        const auto widgets = window.findChildren<Widget*>();
        const auto found = std::ranges::find(widgets, name, &Widget::accessibleName);
        return found != widgets.end() ? *found : throw Error("no widget is named " + name.toStdString());
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) { QTest::keyClick(&window, key, modifiers); }

    template <typename PageType>
    void goTo() const
    {
        Q_EMIT window.findChild<PageType*>()->showRequested();
    }

    void click(const QString& text) const
    {
        const auto buttons = window.findChildren<QAbstractButton*>();
        const auto found =
            std::ranges::find_if(buttons, [&](auto* button) { return button->isVisible() && button->text() == text; });
        QVERIFY(found != buttons.end());
        QTest::mouseClick(*found, Qt::LeftButton);
    }

    /// In Explain's picture of the model, the first part of this kind whose title starts so.
    void clickModelPart(ModelPart part, const QString& title = {}) const
    {
        auto* model = page().findChild<OverviewView*>();
        QVERIFY(model->isVisible());
        const auto boxes = model->boxes();
        const auto found = std::ranges::find_if(
            boxes, [&](const OverviewBox& box) { return box.part == part && box.title.startsWith(title); });
        QVERIFY(found != boxes.end());
        QTest::mouseClick(model, Qt::LeftButton, {}, found->rect.center().toPoint());
    }

    /// Picks this entry of the next menu, and answers the question that it may ask.
    void expectMenu(const QString& entry, const QString& answer = {})
    {
        QTimer::singleShot(0, &window, [=, this] {
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            QVERIFY(menu != nullptr);
            const auto entries = menu->actions();
            const auto found =
                std::ranges::find_if(entries, [&](QAction* action) { return action->text().startsWith(entry); });
            if (!answer.isEmpty()) {
                expectQuestion(answer);
            }
            menu->setActiveAction(found != entries.end() ? *found : nullptr);
            QTest::keyClick(menu, found != entries.end() ? Qt::Key_Return : Qt::Key_Escape);
        });
    }

    void expectQuestion(const QString& answer)
    {
        QTimer::singleShot(0, &window, [answer] {
            auto* field = QApplication::activeModalWidget()->findChild<QLineEdit*>();
            field->selectAll();
            QTest::keyClicks(field, answer);
            QTest::keyClick(field, Qt::Key_Return);
        });
    }

    void drop(const std::vector<Path>& files)
    {
        QList<QUrl> urls;
        std::ranges::transform(files, std::back_inserter(urls),
                               [](const Path& file) { return QUrl::fromLocalFile(qt(file)); });
        QMimeData mime;
        mime.setUrls(urls);
        QDragEnterEvent enter({}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QDropEvent release({}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QApplication::sendEvent(&page(), &enter);
        QApplication::sendEvent(&page(), &release);
    }

    MainWindow window;
};

} // namespace cnm::testing
