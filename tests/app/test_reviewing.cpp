// The review of a folder. Every key goes to the widget that has the focus.
#include "base/json/json.h"
#include "studio/pages/explain/edits/what_if.h"
#include "studio/pages/folder/folder_page.h"
#include "studio/pages/folder/review/caption_editor.h"
#include "studio/pages/folder/review/changes_dialog.h"
#include "support/announcements.h"
#include "support/browser.h"
#include "support/command_line.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "text/synonyms.h"

#include <QClipboard>
#include <QSignalSpy>
#include <QTreeWidget>

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr const char* busCaption = "The bus is on the grass.";

void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
{
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

void type(const QString& text)
{
    QTest::keyClicks(QApplication::focusWidget(), text);
}

/// Runs in the dialog that opens next.
void inDialog(const std::function<void(ChangesDialog&)>& act)
{
    QTimer::singleShot(0, [act] {
        auto& dialog = dynamic_cast<ChangesDialog&>(*QApplication::activeModalWidget());
        dialog.activateWindow();
        QTRY_VERIFY(dialog.isAncestorOf(QApplication::focusWidget()));
        act(dialog);
        if (dialog.isVisible()) {
            dialog.reject(); // After a failure, which would otherwise hang.
        }
    });
}

} // namespace

class TestReviewing : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    Path m_folder = m_scratch / "roll";
    std::unique_ptr<Studio> m_studio;

    [[nodiscard]] const std::vector<PhotoRecord>& records() const
    {
        return m_studio->window.findChild<FolderModel*>()->folder().records;
    }
    [[nodiscard]] CaptionEditor& editor() const { return *m_studio->window.findChild<CaptionEditor*>(); }
    [[nodiscard]] CaptionText& text() const { return *m_studio->window.findChild<CaptionText*>(); }
    [[nodiscard]] ChoiceList& choices() const { return *m_studio->window.findChild<ChoiceList*>(); }

    /// Waits until the words of the caption that `act` leads to can be chosen.
    void untilTraced(const std::function<void()>& act)
    {
        QSignalSpy traced(&editor(), &CaptionEditor::traced);
        act();
        QVERIFY(traced.wait(patience));
    }

    void chooseWord(const QString& word)
    {
        for (int tabs = 0; tabs < 12 && text().textCursor().selectedText() != word; ++tabs) {
            press(Qt::Key_Tab);
        }
        QCOMPARE(text().textCursor().selectedText(), word);
    }

    /// Begins to review two photos that have a wrong caption.
    void reviewAnew(const std::string& name, const EngineFactory& engine = fakeEngine)
    {
        for (const std::string photo : {"cat", "dog"}) {
            writeFileAtomically(m_scratch / name / (photo + ".txt"), busCaption);
            std::filesystem::copy_file(example(photo + ".jpg"), m_scratch / name / (photo + ".jpg"));
        }
        m_studio.reset();
        m_studio = std::make_unique<Studio>(StudioOptions{{m_scratch / name}, engine});
        QTRY_COMPARE(records().size(), 2);
        press(Qt::Key_F4);
    }

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        qputenv("XDG_DATA_HOME", (m_scratch / "data").c_str());
        std::filesystem::create_directories(m_folder);
        for (int number = 0; const std::string photo : {"rocket", "cat", "cat", "coffee", "astronaut", "coffee"}) {
            std::filesystem::copy_file(example(photo + ".jpg"), m_folder / (std::to_string(number++) + ".jpg"));
        }
        m_studio = std::make_unique<Studio>(StudioOptions{{m_folder}, realEngine});
        QTRY_COMPARE(records().size(), 6);
    }

    void cleanupTestCase() { m_studio.reset(); }

    void theWholeReviewIsDoneByKeyboard()
    {
        Announcements heard;
        press(Qt::Key_G, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(heard.has("Captioning has ended"), patience);
        press(Qt::Key_F4);

        untilTraced([] { press(Qt::Key_Return); });
        QVERIFY(records()[0].review() == Review::Approved);
        QVERIFY(editor().record() == 1U);
        QVERIFY(heard.has("1.jpg · unreviewed"));

        chooseWord("cat");
        QVERIFY(editor().findChild<Playback*>()->frame().trace != nullptr);
        QVERIFY(heard.has("1 " + choices().textOf(0)));
        const QString before = qText(records()[1].sentence());
        type("Maine Coon");
        untilTraced([] { press(Qt::Key_Return); });
        QCOMPARE(qText(records()[1].caption()), QString(before).replace("cat", "Maine Coon"));

        untilTraced([] { press(Qt::Key_Return); });
        press(Qt::Key_Tab);
        QCOMPARE(choices().textOf(0), "Maine Coon");
        press(Qt::Key_1);
        press(Qt::Key_Return);
        QVERIFY(records()[2].review() == Review::Edited);
        QVERIFY(qText(records()[2].caption()).contains("Maine Coon"));

        type("2 cups");
        press(Qt::Key_Return);
        QCOMPARE(records()[3].caption(), "2 cups");
        press(Qt::Key_R, Qt::ControlModifier);
        press(Qt::Key_D, Qt::ControlModifier);
        QVERIFY(records()[4].review() == Review::Rejected);
        QVERIFY(records()[5].review() == Review::Decorative);
        QVERIFY(heard.has("That was the last photo to review"));

        press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(records()[5].review(), Review::Unreviewed);
        press(Qt::Key_Y, Qt::ControlModifier);
        press(Qt::Key_T, Qt::AltModifier);
        QTRY_COMPARE(m_studio->window.findChild<FolderModel*>()->rowCount(), 3);
        press(Qt::Key_L, Qt::AltModifier);
        QTRY_COMPARE(m_studio->window.findChild<FolderModel*>()->rowCount(), 6);
        press(Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(heard.has("Saved 4 caption files"));
        QCOMPARE(readFile(m_folder / "3.txt", 99), "2 cups\n");
    }

    void alternativesNameOtherThings()
    {
        const std::vector<std::string>& others = records()[1].model.alternatives;
        const auto namesNoCat = [](const std::string& caption) {
            return std::ranges::none_of(tokenise(caption),
                                        [](const auto& word) { return synonymsOf("cat").contains(word); });
        };
        QVERIFY(std::ranges::count_if(others, namesNoCat) >= 2);
    }

    void replacingAndImportingShowTheirChangesFirst()
    {
        auto* page = m_studio->window.findChild<FolderPage*>();
        const Path list = m_scratch / "shared.csv";
        page->saveList(list);
        QTRY_VERIFY(m_studio->notice("folderNotice").text().endsWith("shared.csv"));
        inDialog([](ChangesDialog& dialog) {
            type("maine coon");
            press(Qt::Key_Tab);
            type("Tabby");
            QCOMPARE(dialog.ticked().size(), 2);
            press(Qt::Key_Return);
        });
        m_studio->press(Qt::Key_H, Qt::ControlModifier);
        QVERIFY(qText(records()[1].caption()).contains("Tabby"));

        writeFileAtomically(
            list, qt(readFile(list, 9999)).replace("Maine Coon", "lynx").replace("2 cups", "One cup.").toStdString());
        inDialog([](ChangesDialog& dialog) {
            QVERIFY(dialog.findChild<QTreeWidget*>()->topLevelItemCount() == 3);
            QVERIFY(dialog.ticked().size() == 1);
            dialog.accept();
        });
        m_studio->window.open(list);
        QVERIFY(records()[3].caption() == "One cup.");
        QVERIFY(qText(records()[1].caption()).contains("Tabby"));
        m_studio->window.activateWindow();
        QTRY_VERIFY(QApplication::focusWidget() != nullptr);
    }

    void explainShowsTheCardsCaptionAndGivesASteeredOneBack()
    {
        const auto shown = [this] {
            return m_studio->playback().frame().trace ? singleWords(m_studio->playback().frame().trace->wordTexts())
                                                      : Words();
        };
        m_studio->press(Qt::Key_F2);
        press(Qt::Key_Escape);
        press(Qt::Key_Home);
        press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), qText(records()[0].caption()));
        press(Qt::Key_Return, Qt::ControlModifier);
        QTRY_COMPARE_WITH_TIMEOUT(shown(), tokenise(records()[0].caption()), patience);
        m_studio->press(Qt::Key_PageDown);
        QTRY_COMPARE_WITH_TIMEOUT(shown(), tokenise(records()[1].caption()), patience);

        const std::string before = records()[1].caption();
        m_studio->page().whatIf().setWords({"one", "kitten"}, false);
        QTRY_VERIFY_WITH_TIMEOUT(shown().at(0) == "one", patience);
        m_studio->press(Qt::Key_K, Qt::ControlModifier);
        QVERIFY(records()[1].caption().starts_with("One kitten"));
        QVERIFY(records()[1].setAside.back() == before);
    }

    void theCommandLinesPageHasTheWindowsReviews()
    {
        const Path page = m_scratch / "review.html";
        std::filesystem::copy_file(example("cat.jpg"), m_folder / "new.jpg");
        const Outcome outcome = cnmRun({"caption", "--json", qt(m_folder), "-o", qt(page)});
        QVERIFY2(outcome.errors.contains("1 captioned, 6 had a caption already"), qPrintable(outcome.errors));
        const double confidence = Json::parse(outcome.lines.at(6))["confidence"];
        const Outcome wrong = cnmRun({"caption", "--json", "--prefix", "a bus on a street", qt(example("cat.jpg"))});
        QVERIFY(confidence < 1);
        QVERIFY(Json::parse(wrong.lines.at(0))["words"][1]["confidence"] < 0.5);
        appendToFile(page, "my remark");
        QCOMPARE(cnmRun({"caption", qt(m_folder), "-o", qt(page)}).status, 1);

        SKIP_WITHOUT("chromium");
        // The page itself allows no script.
        writeFileAtomically(page, qt(readFile(page, 1 << 24)).replace("default-src 'none';", "").toStdString());
        const Json seen = Json::parse(inBrowser(page, "document.getElementById('edited').click(); onload = () => "
                                                      "report(JSON.stringify([...document.images].filter(one => "
                                                      "one.offsetParent && one.naturalWidth).map(one => one.alt)));"));
        QVERIFY2(seen.size() == 3, toText(seen).c_str());
        QVERIFY2(seen[2] == "One cup.", toText(seen).c_str());
    }

    void tabStraightAfterEnterChoosesTheWordThatItWouldAfterAPause()
    {
        reviewAnew("slow");
        untilTraced([] { press(Qt::Key_Return); });
        press(Qt::Key_Tab);
        const QString word = text().textCursor().selectedText();
        reviewAnew("fast");
        press(Qt::Key_Return);
        press(Qt::Key_Tab);
        QCOMPARE(text().textCursor().selectedText(), word);
        type("lynx");
        press(Qt::Key_Return);
        QCOMPARE(qText(records()[1].caption()), QString(busCaption).replace(word, "lynx"));
        chooseWord("lynx");
    }

    void escapeGoesFromAWordToTheCaptionAndKeepsTheTyping()
    {
        reviewAnew("escape");
        chooseWord("bus");
        press(Qt::Key_Escape);
        type("The first try.");
        press(Qt::Key_Escape);
        QCOMPARE(records()[0].caption(), "The first try.");
        QVERIFY(text().hasFocus());
        press(Qt::Key_Escape);
        QVERIFY(!text().hasFocus());
    }

    void aWordThatBeginsAsTheChosenOneIsStillAFix()
    {
        reviewAnew("longer");
        chooseWord("bus");
        type("bush");
        press(Qt::Key_Return);
        QCOMPARE(editor().record(), 0U);
        QCOMPARE(records()[0].caption(), "The bush is on the grass.");
    }

    void typingOnTheListGoesToTheCaption()
    {
        reviewAnew("list");
        chooseWord("bus");
        choices().setFocus();
        type("t");
        type("iger");
        press(Qt::Key_Return);
        QCOMPARE(records()[0].caption(), "The tiger is on the grass.");
    }

    void typingGoesOnAfterAVisitToAnotherWindow()
    {
        reviewAnew("away");
        type("One half");
        QFocusEvent away(QEvent::FocusOut, Qt::ActiveWindowFocusReason);
        QApplication::sendEvent(&text(), &away);
        type(" and the other.");
        press(Qt::Key_Return);
        QCOMPARE(records()[0].caption(), "One half and the other.");
    }

    void tabChoosesAWordWithoutAModel()
    {
        reviewAnew("no model", noEngine);
        press(Qt::Key_Tab);
        press(Qt::Key_Tab);
        type("cat");
        press(Qt::Key_Return);
        QCOMPARE(records()[0].caption(), "The cat is on the grass.");
    }
};

QTEST_MAIN(TestReviewing)
#include "test_reviewing.moc"
