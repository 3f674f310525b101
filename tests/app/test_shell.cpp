#include "studio/pages/study/results/rater_table.h"
#include "studio/pages/study/study_page.h"
#include "support/sample_study.h"
#include "support/studio.h"

#include <QComboBox>
#include <QMenuBar>
#include <QTabBar>

using namespace cnm;
using namespace cnm::testing;

namespace {

/// Those of every page, and of submenus too.
QStringList entriesOf(const QList<QAction*>& actions)
{
    QStringList entries;
    for (const QAction* action : actions) {
        if (action->menu() != nullptr && !action->menu()->actions().isEmpty()) {
            entries << entriesOf(action->menu()->actions());
        } else if (!action->isSeparator()) {
            entries << action->text();
        }
    }
    return entries;
}

/// By their letter. Shift makes no difference to someone who types.
QMultiMap<char, QAction*> bareLettersOf(const QWidget& window)
{
    QMultiMap<char, QAction*> letters;
    for (QAction* action : window.findChildren<QAction*>()) {
        for (const QKeySequence& keys : action->shortcuts()) {
            if (const QKeyCombination key = keys[0]; key.key() >= Qt::Key_A && key.key() <= Qt::Key_Z &&
                                                     (key.keyboardModifiers() & ~Qt::ShiftModifier) == 0) {
                letters.insert(static_cast<char>(key.key()), action);
            }
        }
    }
    return letters;
}

} // namespace

class TestShell : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    static void startRating(Studio& studio, const Path& folder)
    {
        studio.window.open(sampleStudy(folder));
        QTRY_VERIFY(studio.window.findChild<RaterTable*>()->isVisible());
        studio.click("Pilot");
        studio.click("I Agree, Start");
    }

    /// Counts the fields that it has typed into.
    static void typeIntoEveryField(Studio& studio, const Page& page, int& fields)
    {
        int triggered = 0;
        const QObject whileTyping;
        const auto letters = bareLettersOf(studio.window);
        for (const QAction* action : letters) {
            connect(action, &QAction::triggered, &whileTyping, [&] { ++triggered; });
        }
        for (const QPointer<QWidget> field : page.findChildren<QWidget*>()) {
            if (field && field->isVisible() && field->isEnabled() && !field->property("readOnly").toBool() &&
                (field->inherits("QLineEdit") || field->inherits("QPlainTextEdit"))) {
                field->setFocus();
                for (const char letter : letters.uniqueKeys()) {
                    QTest::keyClick(studio.window.windowHandle(), static_cast<char>(std::tolower(letter)));
                    QTest::keyClick(studio.window.windowHandle(), letter, Qt::ShiftModifier);
                }
                QVERIFY2(triggered == 0, qPrintable(field->accessibleName()));
                ++fields;
            }
        }
    }

private Q_SLOTS:
    void theWindowHasFewDoors()
    {
        Studio studio({.createEngine = fakeEngine});
        const auto* bar = studio.named<QTabBar>("Pages");
        QStringList pages;
        for (int page = 0; page < bar->count(); ++page) {
            studio.press(static_cast<Qt::Key>(Qt::Key_1 + page), Qt::ControlModifier);
            pages << bar->tabText(bar->currentIndex());
        }
        QCOMPARE(pages.join(' '), "Explain Compare Lesson Folder Study Lab");
        const QStringList entries = entriesOf(studio.window.menuBar()->actions());
        QVERIFY2(entries.size() <= 40, qPrintable(entries.join(", ")));

        startRating(studio, m_scratch / "doors");
        auto letters = bareLettersOf(studio.window);
        letters.insert('B', nullptr); // A clicker sends it to blank the screen.
        const QList<char> keys = letters.uniqueKeys();
        QVERIFY2(keys.size() <= 8, std::string(keys.begin(), keys.end()).c_str());
    }

    void noLetterActsWhileSomeoneIsTyping()
    {
        Studio studio({.createEngine = fakeEngine});
        QTRY_VERIFY(studio.playback().isPlaying());
        studio.press(Qt::Key_L, Qt::ControlModifier);
        studio.click("Check a Caption");
        std::map<QString, int> fields;
        for (Page* page : studio.window.findChildren<Page*>()) {
            Q_EMIT page->showRequested();
            QCoreApplication::processEvents();
            typeIntoEveryField(studio, *page, fields[page->windowTitle()]);
            for (QTabBar* tabs : page->findChildren<QTabBar*>()) {
                for (int tab = 0; tab < tabs->count() && tabs->isVisible(); ++tab) {
                    tabs->setCurrentIndex(tab);
                    typeIntoEveryField(studio, *page, fields[page->windowTitle()]);
                }
            }
        }
        startRating(studio, m_scratch / "typing");
        typeIntoEveryField(studio, *studio.window.findChild<StudyPage*>(), fields["Rating"]);
        for (const char* place : {"Explain", "Lesson", "Rating"}) { // These have letters.
            QVERIFY2(fields[place] > 0, place);
        }
    }

    void noKeyHasTwoMeanings()
    {
        Studio studio({.createEngine = fakeEngine});
        for (Page* page : studio.window.findChildren<Page*>()) {
            Q_EMIT page->showRequested();
            QSet<QKeySequence> taken;
            for (const QAction* action : studio.window.findChildren<QAction*>()) {
                const bool listens = std::ranges::any_of(action->associatedObjects(), [](const QObject* owner) {
                    return owner->inherits("QMenu") || owner->property("visible").toBool();
                });
                if (listens && action->isEnabled() && action->shortcutContext() == Qt::WindowShortcut) {
                    for (const QKeySequence& key : action->shortcuts()) {
                        QVERIFY2(!taken.contains(key), qPrintable(page->windowTitle() + ": " + key.toString()));
                        taken << key;
                    }
                }
            }
            QVERIFY(taken.contains(Qt::CTRL | Qt::Key_Q));
        }
    }

    void theSettingsTakeEffectAtOnce()
    {
        Studio studio({.createEngine = noEngine});
        studio.press(Qt::Key_Comma, Qt::ControlModifier);
        auto* theme = studio.named<QComboBox>("Theme");
        QTest::keyClick(theme, Qt::Key_End);
        QTRY_VERIFY(Theme(studio.window.palette()).isDark);
        QTest::keyClick(theme, Qt::Key_Up);
        QTRY_VERIFY(!Theme(studio.window.palette()).isDark);
    }
};

QTEST_MAIN(TestShell)
#include "test_shell.moc"
