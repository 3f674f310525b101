#include "hub/weights_store.h"
#include "studio/pages/compare/compare_page.h"
#include "studio/pages/explain/swapping/adapter_fitter.h"
#include "studio/pages/explain/swapping/backbone_list.h"
#include "studio/pages/explain/swapping/swap_panel.h"
#include "studio/pages/grid/grid_page.h"
#include "support/served_weights.h"
#include "support/shape_photos.h"
#include "support/studio.h"
#include "widgets/charts/grid_charts.h"

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QSignalSpy>
#include <QXmlStreamReader>

using namespace cnm;
using namespace cnm::testing;

namespace {

/// The window with the Swap tab open on the first example.
struct Swapping : Studio {
    explicit Swapping(const StudioOptions& options = {.createEngine = realEngine}) : Studio(options)
    {
        QTRY_VERIFY(playback().isPlaying());
        press(Qt::Key_S);
        QTRY_VERIFY(list().isVisible());
    }

    [[nodiscard]] SwapPanel& panel() const { return *window.findChild<SwapPanel*>(); }
    [[nodiscard]] BackboneList& list() const { return *panel().findChild<BackboneList*>(); }
    [[nodiscard]] SwapView& view() const { return *panel().findChild<SwapView*>(); }

    /// Past the last for a backbone that has no row.
    [[nodiscard]] int placeOf(const std::string& backbone) const
    {
        const auto& rows = list().rows();
        return static_cast<int>(std::ranges::find(rows, backbone, &BackboneRow::backbone) - rows.begin());
    }
    [[nodiscard]] BackboneRow row(const std::string& backbone) const { return list().rows().at(placeOf(backbone)); }

    void clickRow(const std::string& backbone) const
    {
        const QRect place = list().visualRect(list().model()->index(placeOf(backbone), 1));
        QTest::mouseClick(list().viewport(), Qt::LeftButton, {}, place.center());
    }

    /// The first whose text has these words, in the menu or in a submenu.
    void chooseUnderMore(const QString& words, const QString& submenu = {}) const
    {
        const auto entryOf = [](const QMenu* menu, const QString& text) {
            const auto all = menu->actions();
            const auto found = std::ranges::find_if(all, [&](QAction* one) { return one->text().contains(text); });
            return found != all.end() ? *found : throw Error("no entry has " + text.toStdString());
        };
        auto* more = panel().findChild<QMenu*>();
        Q_EMIT more->aboutToShow();
        entryOf(submenu.isEmpty() ? more : entryOf(more, submenu)->menu(), words)->trigger();
    }

    [[nodiscard]] bool says(const QString& words) const
    {
        return std::ranges::any_of(panel().findChildren<QLabel*>(), [&](const QLabel* label) {
            return label->isVisible() && label->text().contains(words);
        });
    }

    [[nodiscard]] std::string shownCell() const
    {
        const auto& trace = playback().frame().trace;
        return trace ? trace->model.backbone + " " + trace->model.attention : "";
    }
};

} // namespace

class TestSwapping : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);

        qputenv("XDG_DATA_HOME", (m_scratch / "home").c_str());
        for (const char* network : {"detr_resnet50", "dinov2_small", "resnet18", "resnet50"}) {
            weightsFinder({})(network);
        }
        qputenv("HF_HUB_OFFLINE", "1");
    }

    void eachBackboneHasARowWithItsWholeCaption()
    {
        const Swapping studio;
        QVERIFY(studio.row(defaultBackbone).score.contains("±"));
        QVERIFY(studio.row(defaultBackbone).isChosen);
        QCOMPARE(studio.placeOf("resnet101"), studio.list().rowCount());
        QVERIFY(studio.says("learnt from SigLIP 2, which the other backbones imitate"));
        QVERIFY(studio.says("Grid scores other models"));
        QTRY_VERIFY_WITH_TIMEOUT(studio.row("resnet50").hasCaption, patience);
        const QString listed = studio.row("resnet50").caption;
        studio.clickRow("resnet50");
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "resnet50 spatial", patience);
        QCOMPARE(qText(studio.playback().frame().trace->caption()), listed);
    }

    void aSwapIsSetBesideTheOneBefore()
    {
        Swapping studio;
        studio.list().setFocus();
        studio.list().setCurrentCell(studio.placeOf("resnet18"), 0);
        QTest::keyClick(&studio.list(), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(studio.view().paintedText().contains("14 × 14 cells"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(studio.view().paintedText().contains("7 × 7 cells"), patience);
        QVERIFY(!studio.list().isVisible());
        QVERIFY(studio.view().swap().sentence().contains("ResNet-18"));
        QCOMPARE(studio.playback().frame().word, studio.view().swap().word());

        studio.click("AoA");
        QTRY_VERIFY_WITH_TIMEOUT(studio.view().paintedText().contains("A filter passes"), patience);
        QCOMPARE(studio.panel().results().at(0).trace->model, (ModelIdentity{"cnm", "resnet18", "spatial", "fitted"}));
        QCOMPARE(studio.panel().results().at(1).trace->model, (ModelIdentity{"cnm", "resnet18", "aoa", "fitted"}));
        QTest::mouseClick(&studio.view(), Qt::LeftButton, {}, studio.view().partRect(0).center().toPoint());
        studio.view().setFocus();
        QTest::keyClick(&studio.view(), Qt::Key_Right);
        QCOMPARE(studio.panel().column(), 1);
        QCOMPARE(studio.playback().frame().word, studio.view().swap().word());

        studio.playback().seek(4);
        QTRY_COMPARE(studio.view().swap().word(), 4);

        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY_WITH_TIMEOUT(studio.shownImage().ends_with("coffee.jpg"), patience);
        QTRY_COMPARE_WITH_TIMEOUT(studio.panel().results().size(), 2U, patience);
        QVERIFY(studio.panel().results().at(0).trace->image.ends_with("coffee.jpg"));
        studio.click("‹ All Backbones");
        QVERIFY(studio.row("resnet18").isChosen);
    }

    void pinsGoSideBySide()
    {
        Swapping studio;
        studio.press(Qt::Key_P);
        studio.clickRow("resnet18");
        studio.click("AoA");
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "resnet18 aoa", patience);
        studio.press(Qt::Key_P);
        studio.press(Qt::Key_P);

        auto* compare = studio.window.findChild<ComparePage*>();
        QCOMPARE(compare->pins().size(), 2U);
        const ComparisonPainter& comparison = compare->findChild<ComparisonView*>()->comparison();
        QVERIFY(comparison.captions()[1].title.startsWith("ResNet-18 + AoA"));
        studio.press(Qt::Key_2, Qt::ControlModifier);
        studio.press(Qt::Key_Home);
        studio.press(Qt::Key_Right);
        studio.press(Qt::Key_Right);
        QCOMPARE(compare->findChild<Playback*>()->frame().word, 2);

        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY_WITH_TIMEOUT(compare->pins()[0].trace->image.ends_with("coffee.jpg"), patience);
        QVERIFY(compare->pins()[1].trace->image.ends_with("coffee.jpg"));
        QCOMPARE(compare->pins()[1].trace->model, (ModelIdentity{"cnm", "resnet18", "aoa", "fitted"}));
        studio.press(Qt::Key_PageUp);
        QTRY_VERIFY_WITH_TIMEOUT(compare->pins()[0].trace->image.ends_with("dog.jpg"), patience);
    }

    void editsStayWithTheirPhotoAndCarryOverToOtherCells()
    {
        Swapping studio;
        const auto shownEdits = [&] {
            return studio.playback().frame().trace ? studio.playback().frame().trace->edits : Edits{.isExact = true};
        };
        const Edits edits{.muted = {Module::Relation}, .hiddenRegions = {1}};
        studio.page().whatIf().setMuted(Module::Relation, true, everyWord);
        studio.page().whatIf().setHidden(1, true);
        studio.clickRow("resnet18");
        studio.click("AoA");
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "resnet18 aoa", patience);
        QCOMPARE(shownEdits(), edits);
        QTRY_VERIFY(studio.says("Your edits are left out here"));

        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY_WITH_TIMEOUT(studio.shownImage().ends_with("coffee.jpg"), patience);
        QCOMPARE(shownEdits(), Edits());
        studio.press(Qt::Key_PageUp);
        QTRY_COMPARE_WITH_TIMEOUT(shownEdits(), edits, patience);

        auto* models = studio.named<QComboBox>("Model");
        models->setCurrentIndex(models->findText("OBJECT alone (Module/O)"));
        QTRY_COMPARE_WITH_TIMEOUT(shownEdits(), Edits{.hiddenRegions = {1}}, patience);
        QVERIFY(studio.notice("modelNotice").text().contains("cannot take all"));
        models->setCurrentIndex(0);
        QTRY_COMPARE_WITH_TIMEOUT(shownEdits(), edits, patience);
        studio.press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE_WITH_TIMEOUT(shownEdits(), Edits{.muted = {Module::Relation}}, patience);
    }

    void withoutANetworkTheCurrentModelKeepsWorking()
    {
        if (isDownloaded(publishedWeights("resnet101"), HubSettings::fromEnvironment())) {
            QSKIP("ResNet-101 is in this machine's cache");
        }
        const Swapping studio;
        studio.chooseUnderMore("Starter Adapter", "ResNet-101 (about 179 MB, BSD-3-Clause)");
        QTRY_VERIFY_WITH_TIMEOUT(
            studio.notice("modelNotice").text().contains("timm/resnet101.tv_in1k could not be downloaded"), patience);
        QVERIFY(studio.row(defaultBackbone).isChosen);
        QVERIFY(studio.playback().isPlaying());
        studio.click("Adaptive");
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "siglip2_base adaptive", patience);
    }

    void nothingIsDownloadedUnasked()
    {
        const QByteArray cache = qgetenv("HF_HUB_CACHE");
        qputenv("HF_HUB_CACHE", (m_scratch / "empty-cache").c_str());
        const auto restore =
            qScopeGuard([&] { cache.isEmpty() ? qunsetenv("HF_HUB_CACHE") : qputenv("HF_HUB_CACHE", cache); });
        const auto needsItsBackbone = [](const CaptionRequest& request) {
            request.findWeights(request.files.backbone);
        };
        const Swapping studio({.createEngine = fakeEngineWith(needsItsBackbone)});
        QTRY_VERIFY(studio.row(defaultBackbone).hasCaption);
        QCOMPARE(studio.row("resnet18").caption, "Choose it to download 47 MB, Apache-2.0");
        const auto buttons = studio.panel().findChildren<QPushButton*>();
        const auto all = std::ranges::find_if(buttons, [](auto* one) { return one->text().contains("Download All"); });
        QVERIFY(all != buttons.end());
        studio.click((*all)->text());
        QTRY_VERIFY(studio.row("resnet18").tooltip.contains("could not be downloaded"));
        QCOMPARE(studio.row("resnet18").caption, "It failed. Choose it to try again.");
    }

    void anAdapterIsFittedFromThePanelAndDropped()
    {
        writeShapePhotos(m_scratch / "shapes");
        const Swapping studio;
        studio.clickRow("resnet18");
        auto* fitter = studio.window.findChild<AdapterFitter*>();
        QSignalSpy ended(fitter, &AdapterFitter::ended);
        fitter->start(qt(m_scratch / "shapes"), "resnet18", defaultModelName);
        QVERIFY(ended.wait(patience));
        // It suits the shapes better than the shipped one does, and nothing else.
        QVERIFY2(fitter->text().contains("39 photos"), qPrintable(fitter->text()));
        QVERIFY2(fitter->text().endsWith("it is not used."), qPrintable(fitter->text()));
        QVERIFY(studio.row("resnet18").score.contains("±"));

        const Path own = ownAdapterFile("resnet18", defaultBackbone);
        std::filesystem::rename(Path(own).replace_extension(".unused.safetensors"), own);
        Q_EMIT fitter->ended();
        QCOMPARE(studio.row("resnet18").score, "your adapter");
        studio.chooseUnderMore("Drop My Adapter");
        QVERIFY(studio.row("resnet18").score.contains("±"));
    }

    void aTileOfTheGridOpensItsCell()
    {
        Swapping studio;
        studio.goTo<GridPage>();
        GridPage& page = *studio.window.findChild<GridPage*>();
        page.open(shippedTableName);
        const auto charts = page.findChildren<GridChartView*>();
        QCOMPARE(std::ranges::count_if(charts, &QWidget::isVisible), charts.size() - 1); // It has no epochs.
        const auto& cells = page.analysis().cells;
        const size_t cell = std::ranges::find(cells, "resnet18 + soft", &GridCell::name) - cells.begin();
        GridChartView* scores = charts.front();
        (void)scores->grab(); // It is laid out when it is painted.
        QTRY_VERIFY(scores->cellAt(scores->placeOf(cell).value_or(QPoint())) != nullptr);
        const QPoint place = scores->placeOf(cell).value_or(QPoint());
        QCOMPARE(scores->cellAt(place)->name(), "ResNet-18 + Soft");
        QTest::mouseClick(scores->childAt(place), Qt::LeftButton, {}, place);
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "resnet18 soft", patience);
        QTRY_VERIFY(studio.row("resnet18").isChosen);
        QVERIFY(!page.isVisible());
    }

    void theGridPageRecomputesAndExports()
    {
        Studio studio;
        studio.goTo<GridPage>();
        GridPage& page = *studio.window.findChild<GridPage*>();
        QCOMPARE(page.analysis().rankings.size(), 5U);
        QVERIFY(page.analysis().hasRepeatedRuns());
        QVERIFY(page.analysis().cells.size() == 16);
        QVERIFY(std::ranges::any_of(page.findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->text().contains("82% in their paper"); }));
        page.open(paperTableName);
        for (const char* name : {"Regnet16", "Self"}) {
            page.findChild<QListWidget*>()->findItems(name, Qt::MatchExactly).at(0)->setCheckState(Qt::Unchecked);
        }
        VERIFY_NEAR(page.analysis().share.interaction, 0.052, 1e-3);
        page.exportTo(m_scratch / "grid.pdf");
        QVERIFY(readFile(m_scratch / "grid.pdf", 1 << 24).starts_with("%PDF"));

        page.open(m_scratch / "absent.csv");
        QVERIFY(studio.notice("gridNotice").text().contains("absent.csv: there is no such file"));
        QCOMPARE(page.analysis().cells.size(), 18U);
        writeFileAtomically(m_scratch / "own.csv",
                            "backbone;attention;cider\n<b>x</b>;p;1,5\n<b>x</b>;q;2\ny;p;3\ny;q;7\n");
        page.open(m_scratch / "own.csv");
        page.exportTo(m_scratch / "grid.svg");
        QXmlStreamReader svg(QByteArray::fromStdString(readFile(m_scratch / "grid.svg", 1 << 24)));
        QString texts;
        while (!svg.atEnd()) {
            texts += svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : QString();
            QVERIFY(svg.name() != QLatin1String("image"));
        }
        QVERIFY(!svg.hasError());
        QVERIFY(texts.contains("<b>x</b>"));
        QVERIFY(texts.contains("own.csv"));
    }
};

QTEST_MAIN(TestSwapping)
#include "test_swapping.moc"
