#include "studio/common/export_dialog.h"
#include "studio/pages/explain/edits/before_bar.h"
#include "studio/shell/presenter.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/faithfulness_view.h"

#include <QAccessible>
#include <QCheckBox>
#include <QGraphicsProxyWidget>
#include <QLineEdit>
#include <QMenuBar>
#include <QTextBrowser>

using namespace cnm;
using namespace cnm::testing;

namespace {

/// The window on the first example, at rest on its second word.
struct Explaining : Studio {
    explicit Explaining(const EngineFactory& engine = fakeEngine) : Studio({.createEngine = engine})
    {
        QTRY_VERIFY(playback().isPlaying());
        playback().seek(1);
    }

    [[nodiscard]] const Trace& trace() const { return *playback().frame().trace; }

    static void clickPart(ChoiceView* view, int part)
    {
        QTest::mouseClick(view, Qt::LeftButton, {}, view->partRect(part).center().toPoint());
    }
};

} // namespace

class TestTeaching : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:

    void anEditShowsBesideTheOldCaptionAndUndoes()
    {
        Explaining studio;
        const Trace before = studio.trace();
        studio.press(Qt::Key_W);
        studio.clickModelPart(ModelPart::Module, "RELATION");
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.muted, std::set{Module::Relation}, patience);
        studio.expectQuestion("f a o");
        studio.clickModelPart(ModelPart::Controller);
        QTRY_COMPARE_WITH_TIMEOUT(layoutLetters(studio.trace().edits.layout), "F,A,O", patience);
        QCOMPARE(studio.trace().words.size(), 3U);
        const QString bar = studio.window.findChild<BeforeBar*>()->findChild<QLabel*>()->text();
        QVERIFY2(bar.contains("layout F,A,O"), qPrintable(bar));
        QVERIFY2(bar.contains("<s>" + qText(before.words.at(3).text)), qPrintable(bar));

        studio.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&studio.window));
        studio.press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits, Edits{.muted = {Module::Relation}}, patience);
        studio.page().whatIf().reset();
        QCOMPARE(studio.trace(), before);
        QVERIFY(studio.window.findChild<BeforeBar*>()->isHidden());
    }

    void eachEditHasItsOwnUndo()
    {
        Explaining studio;
        studio.press(Qt::Key_W);
        studio.clickModelPart(ModelPart::Module, "ATTRIBUTE");
        studio.clickModelPart(ModelPart::Regions, "person");
        studio.page().whatIf().setWeight(Module::Object, 0.5F, 2);
        const auto undo = [&](const QString& edit, qsizetype among) {
            // The hidden box also has a button to erase it.
            QTRY_COMPARE_WITH_TIMEOUT(studio.named<QWidget>("Edits in force")->findChildren<QPushButton*>().size(),
                                      among + 1, patience);
            studio.named<QPushButton>("Undo " + edit)->click();
        };
        undo("ATTRIBUTE muted", 4);
        undo("OBJECT 50% at word 3", 3);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits, Edits{.hiddenRegions = {1}}, patience);
    }

    void aWordIsChangedToACandidateOrToTypedWords()
    {
        Explaining studio;
        studio.press(Qt::Key_W);
        auto* caption = studio.page().findChild<CaptionView*>();
        studio.expectMenu("is\t");
        QTest::mouseClick(caption, Qt::LeftButton, {}, caption->wordRect(2).center().toPoint());
        QTRY_COMPARE_WITH_TIMEOUT(textOfWords(studio.trace().edits.prefix), "a woman is", patience);
        studio.expectMenu("Your Own Words", "works with");
        studio.clickModelPart(ModelPart::Word);
        QTRY_COMPARE_WITH_TIMEOUT(textOfWords(studio.trace().edits.prefix), "a woman works with", patience);
    }

    void theMenuKeyHasTheFinerEdits()
    {
        Explaining studio;
        const auto pressMenuKey = [](QWidget* view) {
            QContextMenuEvent event(QContextMenuEvent::Keyboard, {}, view->mapToGlobal(QPoint()));
            QApplication::sendEvent(view, &event);
        };
        studio.playback().setHoveredRegion(1);
        studio.expectMenu("Look at person for “woman”");
        pressMenuKey(studio.page().findChild<PhotoView*>());
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.pointed, (std::vector<AttentionEdit>{{1, 1}}), patience);

        auto* model = studio.page().findChild<OverviewView*>();
        for (size_t step = 0; step <= studio.trace().regions.size(); ++step) {
            QTest::keyClick(model, Qt::Key_Down);
        }
        studio.expectMenu("Set Its Weight…", "35");
        pressMenuKey(model);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.weights, (std::vector<WeightEdit>{{Module::Object, 0.35F}}),
                                  patience);
    }

    void anEditAtOneWordKeepsTheWordsBefore()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        Explaining studio(realEngine);
        const auto before = studio.trace().wordTexts();
        studio.page().whatIf().setMuted(Module::Relation, true, 2);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.prefix, std::vector(before.begin(), before.begin() + 2),
                                  patience);
        QVERIFY(studio.trace().layout()[2] != Module::Relation);
    }

    void aRegionIsDrawnAndHiddenByKeyboard()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        Explaining studio(realEngine);
        studio.press(Qt::Key_B, Qt::ControlModifier);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Right, Qt::ShiftModifier);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(studio.trace().regions.back().kind == RegionKind::Drawn, patience);
        VERIFY_NEAR(studio.trace().regions.back().box.width / studio.trace().width, 0.325, 0.01);
        studio.press(Qt::Key_R);
        studio.press(Qt::Key_R);
        studio.press(Qt::Key_Delete);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.hiddenRegions, std::set{1}, patience);
    }

    void aClickOpensAHypothesisAndKeepsTheTree()
    {
        Explaining studio;
        studio.clickModelPart(ModelPart::Word);
        auto* beam = studio.page().findChild<BeamView*>();
        const BeamTree tree = beam->tree();
        Explaining::clickPart(beam, 17);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().wordTexts(), tree.wordsTo(17), patience);
        QCOMPARE(beam->tree(), tree);
    }

    void headsAndMatrixDriveTheArcs()
    {
        Explaining studio;
        studio.clickModelPart(ModelPart::Module, "RELATION");
        auto* heads = studio.named<HeadsView>("Relation heads");
        QCOMPARE(heads->partCount(), 8);
        Explaining::clickPart(heads, 5);
        auto* matrix = studio.page().findChild<RelationMatrixView*>();
        matrix->setFocus();
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Right, Qt::Key_Right}) {
            QTest::keyClick(matrix, key);
        }
        const RelationLinks links = linksAt(studio.playback().frame(), 1);
        QVERIFY(links.from == 1);
        QVERIFY(links.targets.at(0) == std::pair(2, studio.trace().relations[5][1][2]));
        QCOMPARE(studio.playback().frame().word, 1);
    }

    void anAttentionHeadGoesOnThePhotoWhileItsModuleIsOpen()
    {
        Explaining studio;
        auto* strip = studio.named<HeadsView>("Attention heads");
        studio.clickModelPart(ModelPart::Module, "OBJECT");
        QVERIFY(!strip->isVisible());
        Trace trace = studio.trace();
        for (Word& word : trace.words) {
            for (auto& [module, attention] : word.layers[0].attention) {
                attention.heads = {attention.weights, attention.weights, {0, 0, 0, 1, 0}};
            }
        }
        studio.playback().setTrace(std::make_shared<Trace>(trace));
        studio.playback().seek(1);
        QVERIFY(strip->isVisible());
        const RegionWeights ofAll = attentionAt(studio.playback().frame(), 1).weights;
        Explaining::clickPart(strip, 2);
        QCOMPARE(studio.playback().frame().attentionHead, 2);
        QVERIFY(attentionAt(studio.playback().frame(), 1).weights != ofAll);
        studio.press(Qt::Key_Escape);
        QCOMPARE(attentionAt(studio.playback().frame(), 1).weights, ofAll);
    }

    void aChangeOfThemeReachesEveryView()
    {
        Explaining studio;
        for (int change = 0; change < 2; ++change) {
            studio.press(Qt::Key_T, Qt::ControlModifier);
            QCoreApplication::processEvents();
            for (const QWidget* view : studio.page().findChildren<QWidget*>()) {
                QVERIFY2(Theme(view->palette()).isDark == Theme(QApplication::palette()).isDark,
                         view->metaObject()->className());
            }
        }
    }

    void theCheckAndTheEquationsFollowTheWord()
    {
        Explaining studio;
        studio.click("Check the Word");
        QTRY_VERIFY_WITH_TIMEOUT(!studio.trace().words[0].ablation.regions.empty(), patience);
        QCOMPARE(studio.playback().frame().word, 1);
        QVERIFY(studio.page().findChild<FaithfulnessView*>()->verdicts().back().contains("chance"));

        studio.press(Qt::Key_Escape);
        studio.clickModelPart(ModelPart::Module, "OBJECT");
        const float weight = studio.trace().words[1].layers[0].modules.at(Module::Object);
        QVERIFY(
            studio.named<QLabel>("Equations")->text().contains("w<sub>O</sub> = " + QString::number(weight, 'f', 2)));
    }

    void everyControlHasANameAndTakesTheKeyboard()
    {
        const Explaining studio;
        QStringList unnamed;
        for (QWidget* widget : studio.window.findChildren<QWidget*>()) {
            const bool isPartOfAControl =
                widget->parentWidget()->focusPolicy() != Qt::NoFocus && !widget->parentWidget()->inherits("QTabWidget");
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->window() == &studio.window &&
                !isPartOfAControl && !widget->inherits("QTabWidget")) {
                if (!widget->inherits("QLabel") &&
                    QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                    unnamed << QString(widget->metaObject()->className()) + " in " +
                                   widget->parentWidget()->metaObject()->className();
                }
            }
            QVERIFY(dynamic_cast<ChoiceView*>(widget) == nullptr || (widget->focusPolicy() & Qt::TabFocus) != 0);
        }
        QVERIFY2(unnamed.isEmpty(), qPrintable(unnamed.join(", ")));
    }

    void theFocusNeverFallsIntoATextField()
    {
        Explaining studio;
        studio.press(Qt::Key_W);
        studio.clickModelPart(ModelPart::Module, "RELATION");
        const auto* list = studio.named<QWidget>("Edits in force");
        QTRY_VERIFY_WITH_TIMEOUT(list->findChild<QPushButton*>() != nullptr, patience);
        QTRY_VERIFY(list->findChild<QPushButton*>()->isVisible());
        list->findChild<QPushButton*>()->setFocus();
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QTRY_VERIFY(list->findChild<QPushButton*>() == nullptr);
        QVERIFY(!QApplication::focusWidget()->testAttribute(Qt::WA_InputMethodEnabled));
        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY(studio.shownImage().ends_with("coffee.jpg"));
        studio.press(Qt::Key_W);
        auto* words = studio.named<QLineEdit>("Check a caption");
        QVERIFY(!words->hasFocus());
        studio.click("Check a Caption");
        QTest::keyClicks(QApplication::focusWidget(), "wraps"); // It has every letter that is a key.
        QCOMPARE(words->text(), "wraps");
        QTest::keyClick(words, Qt::Key_Escape);
        QVERIFY(dynamic_cast<PhotoView*>(QApplication::focusWidget()) != nullptr);
    }

    void thePhotoKeepsItsPlaceFromTabToTab()
    {
        Explaining studio;
        const auto* photo = studio.page().findChild<PhotoView*>();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest); // A long caption takes a second row.
        const QSize before = photo->size();
        for (const Qt::Key key : {Qt::Key_S, Qt::Key_W, Qt::Key_W}) {
            studio.press(key);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            QCOMPARE(photo->size(), before);
        }
    }

    void everyPageFitsTheSmallestScreen()
    {
        Explaining studio;
        constexpr QSize titleBar(0, 30);
        studio.window.resize(smallestScreen - titleBar);
        for (Page* page : studio.window.findChildren<Page*>()) {
            Q_EMIT page->showRequested();
            const auto lacks = [&] { return page->minimumSizeHint().expandedTo(page->size()) != page->size(); };
            QTRY_VERIFY2(!lacks(), qPrintable(QString("%1 needs %2 by %3")
                                                  .arg(page->windowTitle())
                                                  .arg(page->minimumSizeHint().width())
                                                  .arg(page->minimumSizeHint().height())));
        }
        QCOMPARE(studio.window.size(), smallestScreen - titleBar);
    }

    void aPartOpensInPlaceByKeyboardAndEscCloses()
    {
        Explaining studio;
        auto* model = studio.page().findChild<OverviewView*>();
        const auto openFromEnd = [&](int steps) {
            model->clearFocus();
            model->setFocus();
            for (int step = 0; step < steps; ++step) {
                QTest::keyClick(model, Qt::Key_Up);
            }
            QTest::keyClick(model, Qt::Key_Return);
        };
        const float weight = studio.trace().words[1].layers[0].modules.at(Module::Object);
        QCOMPARE(model->boxes().at(studio.trace().regions.size()).title, "OBJECT " + percent(weight));
        QCOMPARE(model->boxes().back().title, "woman");
        QVERIFY(!studio.named<QWidget>("Beam width")->isVisible());
        openFromEnd(1);
        QVERIFY(studio.page().findChild<BeamView*>()->isVisible());
        QVERIFY(studio.named<QWidget>("Beam width")->isVisible());
        studio.press(Qt::Key_Escape);
        QVERIFY(!studio.page().findChild<BeamView*>()->isVisible());
        openFromEnd(2);
        QVERIFY(studio.named<QLabel>("Equations")->isVisible());
        QVERIFY(studio.named<QLabel>("Equations")->text().contains("Eq.&nbsp;8"));
        QVERIFY(studio.page().findChild<PhotoView*>()->isVisible());
    }

    void explainIsPresentedWithItsKeys()
    {
        Explaining studio;
        studio.press(Qt::Key_F5);
        auto* presenter = studio.window.findChild<Presenter*>();
        QVERIFY(presenter->isFullScreen());
        QVERIFY(QTest::qWaitForWindowActive(presenter));
        QTest::keyClick(presenter, Qt::Key_Right);
        QCOMPARE(studio.playback().frame().word, 2);
        QTest::keyClick(presenter, Qt::Key_Period);
        QVERIFY(!presenter->held().isVisible());
        QTest::keyClick(presenter, Qt::Key_Right);
        QVERIFY(presenter->held().isVisible());
        QVERIFY(studio.playback().frame().word == 2);
        QTest::keyClick(presenter, Qt::Key_Escape);
        QVERIFY(studio.page().isAncestorOf(studio.page().slide()));
        QVERIFY(studio.page().slide()->isVisible());
    }

    void theExportDialogPreviewsWhatItWillWrite()
    {
        const Explaining studio;
        ExportDialog dialog({studio.playback().frame(), QImage(qt(example("dog.jpg"))), FigureStyle::Word},
                            &studio.page());
        const QImage plain = dialog.preview().copy();
        QCOMPARE(plain.width() * 9, plain.height() * 16);
        const auto boxes = dialog.findChildren<QCheckBox*>();
        QCheckBox* diagram = *std::ranges::find(boxes, "The picture of the model", &QCheckBox::text);
        QVERIFY(diagram->isVisibleTo(&dialog));
        diagram->click();
        QVERIFY(dialog.preview() != plain);
        QVERIFY(dialog.chosen().options.hasDiagram);
        exportTrace(m_scratch / ("slide" + dialog.suffix().toStdString()), dialog.chosen());
        QCOMPARE(QImage(qt(m_scratch / "slide.png")).size(), QSize(1920, 1080));

        // The whole model always has that picture, so an empty box would contradict the preview.
        const auto lists = dialog.findChildren<QComboBox*>();
        (*std::ranges::find(lists, "Show", &QWidget::accessibleName))->setCurrentText("The whole model");
        QVERIFY(!diagram->isVisibleTo(&dialog));
    }

    void noKeyHasTwoMeaningsOnOnePage()
    {
        Explaining studio;
        for (Page* page : studio.window.findChildren<Page*>()) {
            Q_EMIT page->showRequested();
            QSet<QKeySequence> taken;
            for (QList<QAction*> waiting = studio.window.menuBar()->actions(); !waiting.isEmpty();) {
                const QAction* action = waiting.takeLast();
                if (!action->isEnabled()) {
                    continue;
                }
                waiting << (action->menu() != nullptr ? action->menu()->actions() : QList<QAction*>());
                for (const QKeySequence& key : action->shortcuts()) {
                    QVERIFY2(!taken.contains(key), qPrintable(page->windowTitle() + ": " + key.toString()));
                    taken << key;
                }
            }
            QVERIFY(taken.contains(Qt::CTRL | Qt::Key_Q));
        }
    }

    void helpHasTheManualTheKeysAndAGlossary()
    {
        Explaining studio;
        for (const auto& [entry, word] : {std::pair("&Manual", "Read the animation"), std::pair("&Keys", "Page Down"),
                                          std::pair("&Glossary", "Col/S+L")}) {
            const auto actions = studio.window.findChildren<QAction*>();
            (*std::ranges::find(actions, entry, &QAction::text))->trigger();
            QVERIFY2(studio.named<QTextBrowser>("Manual")->toPlainText().contains(word), word);
        }
    }
};

QTEST_MAIN(TestTeaching)
#include "test_teaching.moc"
