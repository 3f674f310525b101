// The window takes a page that it does not know, and its views draw a module that they do not know.
#include "base/files.h"
#include "support/sample_trace.h"
#include "support/studio.h"
#include "trace/trace_json.h"
#include "widgets/painters/narration.h"
#include "widgets/trace/overview_view.h"

#include <QTabBar>

using namespace cnm;
using namespace cnm::testing;

namespace {

/// Counts the letters of .note files.
class NotePage : public Page {
public:
    explicit NotePage(Workspace& workspace) : Page(workspace, "Notes", "Drop a note") {}

    [[nodiscard]] bool takes(const Path& path) const override { return path.extension() == ".note"; }
    void open(const Path& path) override { setWindowTitle(QString("Notes (%1)").arg(readFile(path, 100).size())); }
    void fillMenus(const PageMenus& menus) override
    {
        menus.edit->addAction("Forget", Qt::Key_J, this, [this] { setWindowTitle("Notes"); });
    }
};

} // namespace

class TestWindow : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private Q_SLOTS:
    void aNewPageGetsItsTabItsFilesAndItsKeys()
    {
        std::vector<PageFactory> pages = studioPages();
        pages.push_back(makePage<NotePage>);
        Studio studio({.createEngine = noEngine}, pages);
        const auto* bar = studio.named<QTabBar>("Pages");
        writeFileAtomically(m_scratch / "a.note", "hello");
        studio.window.open(m_scratch / "a.note");
        QCOMPARE(bar->tabText(bar->currentIndex()), "Notes (5)");

        studio.press(Qt::Key_1, Qt::ControlModifier);
        studio.press(Qt::Key_J);
        QCOMPARE(bar->tabText(static_cast<int>(pages.size()) - 1), "Notes (5)");
        studio.press(static_cast<Qt::Key>(Qt::Key_0 + pages.size()), Qt::ControlModifier);
        studio.press(Qt::Key_J);
        QCOMPARE(bar->tabText(static_cast<int>(pages.size()) - 1), "Notes");
    }

    void theViewsDrawTheModulesThatATraceNames()
    {
        const Module reason = parseModules("reason", {}).front();
        Trace trace = sampleTrace();
        for (Word& word : trace.words) {
            for (LayerTrace& layer : word.layers) {
                layer.modules[reason] = std::exchange(layer.modules[Module::Relation], 0);
                layer.attention[reason].weights = {0, 0, 1, 0};
            }
        }
        writeFileAtomically(m_scratch / "dog.json", traceToJson(trace));
        StudioOptions options{.createEngine = noEngine};
        options.photos = {m_scratch / "dog.json"};
        Studio studio(options);
        QTRY_COMPARE(studio.shownImage(), "dog.jpg");
        studio.playback().seek(2);
        studio.playback().revealAll();

        QCOMPARE(narrate(studio.playback().frame()), "For “on”, REASON looks most at bench (100%)");
        auto* model = studio.page().findChild<OverviewView*>();
        QVERIFY(model->partName(8).startsWith("REASON 80%"));
        QVERIFY(equationsOf(studio.playback().frame(), reason).contains("w<sub>REASON</sub> = 0.80"));
        const QImage shown = model->grab().toImage();
        const auto* pixels = reinterpret_cast<const QRgb*>(shown.constBits());
        QVERIFY(std::count(pixels, pixels + (shown.width() * shown.height()),
                           Theme(studio.window.palette()).of(reason).rgb()) > 0);
    }
};

QTEST_MAIN(TestWindow)
#include "test_window.moc"
