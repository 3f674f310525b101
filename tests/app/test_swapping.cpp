#include "hub/weights_store.h"
#include "studio/pages/compare/compare_page.h"
#include "studio/pages/explain/swapping/adapter_fitter.h"
#include "studio/pages/grid/grid_page.h"
#include "support/served_weights.h"
#include "support/shape_photos.h"
#include "support/studio.h"
#include "widgets/charts/grid_charts.h"
#include "widgets/controls/cell_matrix.h"
#include "widgets/trace/photo/attention_strip.h"

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QSignalSpy>
#include <QXmlStreamReader>

using namespace cnm;
using namespace cnm::testing;

namespace {

enum Row : uint8_t { Siglip, FirstSiglip, Dinov2, ResNet18, ResNet50, ResNet101 };
enum Column : uint8_t { Soft, Spatial, Adaptive, Aoa };

/// The window with the matrix open, and the first example playing.
struct Swapping : Studio {
    Swapping()
    {
        QTRY_VERIFY(playback().isPlaying());
        press(Qt::Key_S);
    }

    [[nodiscard]] CellMatrix& matrix() const { return *window.findChild<CellMatrix*>(); }

    void clickCell(int row, int column) const
    {
        QTest::mouseClick(matrix().viewport(), Qt::LeftButton, {},
                          matrix().visualRect(matrix().model()->index(row, column)).center());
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

    void oneClickSwapsAndPinsGoSideBySide()
    {
        Swapping studio;
        QVERIFY(studio.matrix().face(Siglip, Spatial).headline.contains("±"));
        QCOMPARE(studio.matrix().face(ResNet101, Soft).headline, "starter adapter");
        auto* strip = studio.window.findChild<AttentionStrip*>();
        QVERIFY(!strip->isVisible());
        studio.press(Qt::Key_P);

        studio.clickCell(ResNet18, Aoa);
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "resnet18 aoa", patience);
        QVERIFY(studio.playback().isPlaying());
        QVERIFY(studio.matrix().isChosen(ResNet18, Aoa));
        QVERIFY(strip->isVisible());
        studio.playback().seek(1);
        const WordAttention ofAll = attentionAt(studio.playback().frame(), 1);
        QTest::mouseClick(strip, Qt::LeftButton, {}, strip->headRect(2).center().toPoint());
        QCOMPARE(studio.playback().frame().attentionHead, 2);
        QVERIFY(attentionAt(studio.playback().frame(), 1).weights != ofAll.weights);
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
        QTRY_VERIFY_WITH_TIMEOUT(compare->pins()[0].trace->image.ends_with("cat.jpg"), patience);
        QVERIFY(compare->pins()[1].trace->image.ends_with("cat.jpg"));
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
        studio.clickCell(ResNet18, Aoa);
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "resnet18 aoa", patience);
        QCOMPARE(shownEdits(), edits);

        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY_WITH_TIMEOUT(studio.shownImage().ends_with("cat.jpg"), patience);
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
        QVERIFY(studio.matrix().face(ResNet101, Soft).tooltip.contains("about 179 MB, BSD-3-Clause"));
        studio.clickCell(ResNet101, Soft);
        QTRY_VERIFY_WITH_TIMEOUT(
            studio.notice("modelNotice").text().contains("timm/resnet101.tv_in1k could not be downloaded"), patience);
        QVERIFY(studio.matrix().isChosen(Siglip, Spatial));
        QVERIFY(studio.playback().isPlaying());
        studio.clickCell(Siglip, Adaptive);
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "siglip2_base adaptive", patience);
    }

    void tryAllFillsTheMatrixAndStops()
    {
        const Swapping studio;
        QSignalSpy arrived(studio.window.findChild<Explanation*>(), &Explanation::surveyed);
        studio.click("Try All");
        QVERIFY(studio.notice("downloadOffer").text().contains(QRegularExpression("more backbones, about [\\d,]+ MB")));
        studio.click("Stop");
        studio.clickCell(Siglip, Soft);
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownCell(), "siglip2_base soft", patience);
        QCOMPARE(arrived.size(), 0);

        studio.click("Try All");
        QTRY_VERIFY_WITH_TIMEOUT(studio.matrix().face(ResNet50, Aoa).caption.contains("dog"), patience);
        QCOMPARE(studio.matrix().face(Siglip, Soft).caption.toStdString(), studio.playback().frame().trace->caption());
    }

    void anAdapterIsFittedFromThePanelAndDropped()
    {
        writeShapePhotos(m_scratch / "shapes");
        const Swapping studio;
        studio.clickCell(ResNet18, Spatial);
        auto* fitter = studio.window.findChild<AdapterFitter*>();
        QSignalSpy ended(fitter, &AdapterFitter::ended);
        fitter->start(qt(m_scratch / "shapes"), "resnet18", defaultModelName);
        QVERIFY(ended.wait(patience));
        // It suits the shapes better than the shipped one does, and nothing else.
        QVERIFY2(fitter->text().contains("39 photos"), qPrintable(fitter->text()));
        QVERIFY2(fitter->text().endsWith("it is not used."), qPrintable(fitter->text()));
        QVERIFY(studio.matrix().face(ResNet18, Soft).score.has_value());

        const Path own = ownAdapterFile("resnet18", defaultBackbone);
        std::filesystem::rename(Path(own).replace_extension(".unused.safetensors"), own);
        Q_EMIT fitter->ended();
        QCOMPARE(studio.matrix().face(ResNet18, Soft).headline, "your adapter");
        studio.click("Drop My Adapter");
        QVERIFY(studio.matrix().face(ResNet18, Soft).score.has_value());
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
        QVERIFY(studio.matrix().isChosen(ResNet18, Soft));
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
