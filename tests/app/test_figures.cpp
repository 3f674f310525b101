#include "base/json/json.h"
#include "export/figure_files.h"
#include "export/saved_trace.h"
#include "export/trace_export.h"
#include "support/browser.h"
#include "support/command_line.h"
#include "support/sample_trace.h"
#include "support/served_weights.h"
#include "widgets/painters/theme.h"

#include <QColorSpace>
#include <QColorTransform>
#include <QImageReader>
#include <QMatrix4x4>
#include <QXmlStreamReader>

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr const char* hostileWord = "</script><b>&";

/// CIE Lab, as seen through one of the matrices of Machado, Oliveira and Fernandes (2009).
QVector3D seen(const QColor& colour, const QMatrix4x4& eye)
{
    const QColor linear =
        QColorSpace(QColorSpace::SRgb).transformationToColorSpace(QColorSpace::SRgbLinear).map(colour);
    const QMatrix4x4 toXyz(0.4339F, 0.3762F, 0.1899F, 0, 0.2126F, 0.7152F, 0.0722F, 0, 0.0178F, 0.1095F, 0.8728F, 0, 0,
                           0, 0, 1);
    const QVector3D xyz = (toXyz * eye).map(QVector3D(linear.redF(), linear.greenF(), linear.blueF()));
    const auto bent = [&](int axis) {
        return xyz[axis] > 0.008856F ? std::cbrt(xyz[axis]) : (7.787F * xyz[axis]) + (16.0F / 116);
    };
    return {116 * bent(1), 500 * (bent(0) - bent(1)), 200 * (bent(1) - bent(2))};
}

/// From the sample trace to this one.
SwapPainter swapTo(const Trace& after, std::optional<int> column = {})
{
    const QImage photo = QImage(qt(example("cat.jpg"))).scaled(200, 100);
    return {{{"SigLIP 2 + Spatial", photo, std::make_shared<Trace>(sampleTrace())},
             {"SigLIP 2 + Soft", photo, std::make_shared<Trace>(after)}},
            {600, 360},
            column};
}

} // namespace

class TestFigures : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    Path exported(const std::string& name, FigureStyle style = FigureStyle::Modules)
    {
        Trace trace = sampleTrace();
        trace.words[3].text = hostileWord;
        trace.words[2].text += "\x01"; // XML has no way to write it.
        TraceExport what{.photo = QImage(qt(example("cat.jpg"))).scaled(200, 100), .style = style};
        what.frame = {.trace = std::make_shared<Trace>(trace), .layer = 1};
        exportTrace(m_scratch / name, what);
        return m_scratch / name;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void stillsAreVectorsWhoseWordsStayText()
    {
        for (const auto& [style, photos] : {std::pair(FigureStyle::Modules, 4), std::pair(FigureStyle::Relations, 1),
                                            std::pair(FigureStyle::Word, 1)}) {
            QXmlStreamReader svg(QByteArray::fromStdString(readFile(exported("a.svg", style), 1 << 24)));
            QStringList elements;
            QStringList texts;
            while (!svg.atEnd()) {
                (svg.readNext() == QXmlStreamReader::StartElement ? elements << svg.name().toString()
                                                                  : texts << svg.text().toString());
            }
            QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
            QCOMPARE(elements.count("image"), photos);
            QVERIFY(texts.contains("dog"));
            QVERIFY(texts.contains(hostileWord));
            QVERIFY(elements.contains("path"));
        }
        QVERIFY(readFile(exported("a.PDF"), 1 << 24).find("/FontFile") != std::string::npos);
        QVERIFY(QImage(qt(exported("a.png"))).width() > 1000);
        VERIFY_FAILS_WITH(exported("a.doc"), "a.doc: the name must end in");
    }

    void textKeepsItsPlaceInABrowser()
    {
        SKIP_WITHOUT("chromium");
        writeFileAtomically(m_scratch / "svg.html",
                            "<body>" + readFile(exported("word.svg", FigureStyle::Word), 1 << 24));
        const Json text = Json::parse(inBrowser(m_scratch / "svg.html", R"(
            const word = [...document.querySelectorAll('text')].findLast(text => text.textContent === 'dog');
            const families = getComputedStyle(word).fontFamily;
            const before = word.getBBox().width;
            word.style.fontFamily = 'monospace';
            report(JSON.stringify({families, before, after: word.getBBox().width}));)"));
        QVERIFY(qText(text.at("families")).endsWith("sans-serif"));
        QVERIFY(!qText(text.at("families")).contains("Sans Serif"));
        VERIFY_NEAR(text.at("after").get<double>(), text.at("before").get<double>(), 1.5);
    }

    void everyFigureOfAWhatIfSaysSo()
    {
        Trace trace = sampleTrace();
        trace.edits.muted = {Module::Attribute};
        TraceExport what{.photo = QImage(qt(example("cat.jpg"))),
                         .options = {.size = {1280, 720}, .hasDiagram = true, .hasCandidates = true}};
        what.frame.trace = std::make_shared<Trace>(trace);
        what.frame.layer = 1;
        const auto says = [&](const char* text) {
            return figureToSvg(stillOf(what), {}).find(text) != std::string::npos;
        };
        for (const FigureStyle style :
             {FigureStyle::Modules, FigureStyle::Relations, FigureStyle::Overview, FigureStyle::Word}) {
            what.style = style;
            QVERIFY(says("What if: ATTRIBUTE muted"));
            QVERIFY(stillOf(what).size == QSize(1280, 720));
        }
        QVERIFY(says("Controller"));
        QVERIFY(says(", and not "));
        what.compared = {{"One", what.photo, std::make_shared<Trace>(sampleTrace())},
                         {"Two", what.photo, what.frame.trace}};
        QVERIFY(says("What if: ATTRIBUTE muted"));
        QVERIFY(says("the same caption"));
    }

    void tracesAreComparedOnTheCommandLine()
    {
        const auto trace = [](const char* name) { return qt(resourceFolder() / "lessons/traces" / name); };
        const QString out = qt(m_scratch / "both.svg");
        QCOMPARE(cnmRun({"figure", trace("dog.json"), trace("resnet-50.json"), "--baseline", "1", "--size", "16:9",
                         "-o", out})
                     .status,
                 0);
        const QString svg = qText(readFile(out.toStdString(), 1 << 26));
        QVERIFY(svg.contains("ResNet-50 + Spatial"));
        QVERIFY(svg.contains(R"(viewBox="0 0 1920 1080")"));
        QVERIFY(svg.contains("words differ"));
        QVERIFY(svg.indexOf("words differ") < svg.indexOf("the baseline"));
        QCOMPARE(cnmRun({"figure", trace("dog.json"), trace("aoa.json"), "-o", qt(m_scratch / "both.json")}).status, 2);
        QCOMPARE(cnmRun({"figure", trace("dog.json"), "--size", "99999x5", "-o", out}).status, 2);
    }

    void figure6HasAStripForEachModel()
    {
        const auto trace = [](const char* name) { return qt(resourceFolder() / "lessons/traces" / name); };
        const Path out = m_scratch / "strips.svg";
        QCOMPARE(
            cnmRun({"figure", trace("dog.json"), trace("one-module.json"), "--style", "modules", "-o", qt(out)}).status,
            0);
        const QString svg = qText(readFile(out, 1 << 26));
        const auto wordsOf = [&](const char* name) { return readSavedTrace(trace(name).toStdString()).trace.words; };
        QCOMPARE(svg.count("<image"), std::ssize(wordsOf("dog.json")) + std::ssize(wordsOf("one-module.json")));
        QVERIFY(svg.contains("OBJECT alone (Module/O)"));
        QCOMPARE(cnmRun({"figure", trace("dog.json"), "--style", "swap", "-o", qt(m_scratch / "one.svg")}).status, 2);
    }

    void aModelOfOneModuleWritesInThatModulesColour()
    {
        Trace trace = sampleTrace();
        for (Word& word : trace.words) {
            word.layers = {{{}, {{Module::Object, word.layers.back().attentionOf(Module::Object)}}}};
        }
        const QImage photo(qt(example("cat.jpg")));
        const auto shared = std::make_shared<Trace>(trace);
        const TraceExport alone{.frame = {.trace = shared}, .photo = photo};
        const TraceExport atOneWord{.frame = {.trace = shared}, .photo = photo, .style = FigureStyle::Word};
        const TraceExport compared{.style = FigureStyle::Word,
                                   .compared = {{"O", photo, shared}, {"O", photo, shared}}};
        for (const TraceExport& what : {alone, atOneWord, compared}) {
            const QRegularExpression word("<text fill=.(#[0-9a-f]+)[^>]*>grass</text>");
            QCOMPARE(word.match(qText(figureToSvg(stillOf(what), {}))).captured(1),
                     Theme(studioPalette(false)).of(Module::Object).name());
        }
    }

    void aSwapSaysWhereTheCaptionsPart()
    {
        Trace other = sampleTrace();
        other.words.insert(other.words.begin() + 1, other.words[3]);
        other.words[1].text = "green";
        QCOMPARE(swapTo(other).sentence(), "They part at word 2, where Spatial looks at the dog for “dog”, and Soft "
                                           "looks at the background for “green”.");
        QCOMPARE(swapTo(other).column(), 1);
        QCOMPARE(swapTo(other, 4).sentence(),
                 "Spatial gives “grass” 50% and Soft gives it 50%, both looking at the background.");
        QCOMPARE(swapTo(other, 4).word(), 4);

        other = sampleTrace();
        other.words[0].text = "an";
        other.words[1].text = "animal";
        other.words.insert(other.words.end(), {other.words[2], sampleTrace().words[0], sampleTrace().words[1]});
        QVERIFY(swapTo(other).sentence().startsWith("They part at word 2"));
        QCOMPARE(swapTo(other).wordsIn(1), "Spatial: dog, Soft: animal");

        other = sampleTrace();
        other.words.resize(2);
        QCOMPARE(swapTo(other).sentence(),
                 "Soft stops after “dog”, while Spatial looks at the dog and goes on with “on”.");
    }

    void whereTheCaptionsAgreeASwapShowsWhatStillDiffers()
    {
        Trace other = sampleTrace();
        other.words[0].probability = 1; // FUNCTION's word has no attention to show.
        other.words[2].probability = 0.25F;
        AttentionTrace& attention = other.words[2].layers.back().attention.at(Module::Relation);
        attention.gate = 0.62F;
        QCOMPARE(swapTo(other).sentence(),
                 "The captions agree, yet Spatial gives “on” 50% and Soft gives it 25%, both looking at the dog.");
        QVERIFY(swapTo(other).textOfPanes().contains("One gate lets 62% through\ndog 80%, whole picture 10%"));
        attention.heads = {{0, 1, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}};
        QVERIFY(swapTo(other).textOfPanes().contains("passes 62% on average\ndog 2 heads, bench 1 head"));
        attention = {.weights = {0, 0.7F, 0, 0}, .sentinel = 0.3F};
        QVERIFY(swapTo(other).textOfPanes().contains("dog 70%, sentinel 30%"));
        other.words[2].account = {3, {0.5F, 2, -1, 0.25F}};
        QVERIFY(swapTo(other).textOfPanes().contains("dog +2.0, bench −1.0, other regions +0.8, habit +3.0"));
    }

    void aSwapOfBackbonesShowsWhatEachSees()
    {
        Trace other = sampleTrace();
        other.model.backbone = "resnet18";
        other.featureMap = {{1, 2}, {255, 0, 0, 0, 0, 255}};
        other.regions[1].matches = {"boxer", "mastiff"};
        const SwapPainter swap = swapTo(other);
        QVERIFY(swap.textOfPanes().contains("dog: boxer, mastiff"));
        QVERIFY(swap.textOfPanes().contains("This result has no feature map."));
        const auto paint = [&](QPainter& painter) { swap.paint(painter, Theme(studioPalette(false))); };
        const QImage drawn = figureToImage({{600, 360}, paint}, 1);
        std::vector<QColor> acrossMap;
        for (int x = 0; x < drawn.width(); ++x) {
            if (swap.textOfPanes(QPointF(x, 280)).contains("2 × 1 cells")) {
                acrossMap.push_back(drawn.pixelColor(x, 280));
            }
        }
        QVERIFY(acrossMap.at(10).red() > acrossMap.at(10).blue() + 100);
        QVERIFY(acrossMap.at(acrossMap.size() - 10).blue() > acrossMap.at(acrossMap.size() - 10).red() + 100);
    }

    void theGifShowsEveryWord()
    {
        QImageReader gif(qt(exported("a.gif")));
        QCOMPARE(gif.imageCount(), 7);
        QImage last;
        while (gif.canRead()) {
            last = gif.read();
        }
        // The last word looks at the grass, so the photo's top is dimmed and its bottom is not.
        const QImage photo =
            QImage(qt(example("cat.jpg"))).scaled(768, 384, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        QVERIFY(std::abs(last.pixelColor(16 + 700, 16 + 360).red() - photo.pixelColor(700, 360).red()) < 25);
        QVERIFY(last.pixelColor(16 + 350, 16 + 20).red() < 0.75 * photo.pixelColor(350, 20).red());
    }

    void theVideoLastsAsLongAsTheAnimation()
    {
        SKIP_WITHOUT("ffmpeg");
        QProcess probe;
        probe.start("ffprobe",
                    {"-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", qt(exported("a.mp4"))});
        QVERIFY(probe.waitForFinished());
        VERIFY_NEAR(probe.peek(20).trimmed().toDouble(), (3 + lastWordHold) * wordMilliseconds / 1000, 0.6);
    }

    void thePageReplaysInABrowser()
    {
        SKIP_WITHOUT("chromium");
        const Json seenThere = Json::parse(inBrowser(exported("a.html"), R"(
            const said = () => byId('narration').textContent;
            setTimeout(() => {
              const played = said();
              press('End');
              const last = said();
              document.querySelector('.word').click();
              report(JSON.stringify([played, last, said(), [...document.images].filter(image => image.naturalWidth > 0).length]));
            }, 1500);)"));
        QCOMPARE(seenThere[0].get<std::string>(), "For “dog”, OBJECT looks most at dog (80%)");
        QVERIFY(seenThere[1].get<std::string>().find(hostileWord) != std::string::npos);
        QVERIFY(seenThere[2].get<std::string>().starts_with("For “a”, FUNCTION"));
        QCOMPARE(seenThere[3].get<int>(), 5);
    }

    void aSavedTraceCarriesItsPhoto()
    {
        const SavedTrace saved = readSavedTrace(exported("a.json"));
        QVERIFY(saved.hasPhoto);
        QVERIFY(saved.photo.size() == QSize(200, 100));
        QVERIFY(saved.trace.regions == sampleTrace().regions);
        QCOMPARE(cnmRun({"figure", qt(m_scratch / "a.json"), "--model", "cnm", "--style", "relations", "-o",
                         qt(m_scratch / "b.svg")})
                     .errors,
                 "");
        QVERIFY(std::filesystem::exists(m_scratch / "b.svg"));
        QCOMPARE(cnmRun({"figure", qt(m_scratch / "a.json"), "--word", "4", "-o", qt(m_scratch / "b.svg")}).status, 2);

        std::string text = readFile(m_scratch / "a.json", 1 << 24);
        text.erase(text.size() - 500, 4);
        writeFileAtomically(m_scratch / "damaged.json", text);
        const Outcome outcome = cnmRun({"figure", qt(m_scratch / "damaged.json"), "-o", qt(m_scratch / "c.svg")});
        QVERIFY(outcome.status == 1);
        QVERIFY(outcome.errors.contains("damaged.json: this is not a valid trace (its photo is damaged)"));
    }

    void aTraceOfFormat1WithAllItsPartsOpens()
    {
        const SavedTrace saved = readSavedTrace(fixture("format1/edited-trace.json"));
        QVERIFY(saved.hasPhoto);
        QVERIFY(!saved.trace.beam.nodes.empty());
        QVERIFY(saved.trace.edits.weights.size() == 1);
        QCOMPARE(saved.trace.words[0].ablation.modules.size(), paperModules.size());
    }

    void moduleColoursSurviveRedGreenBlindness()
    {
        const QMatrix4x4 protanope(0.152F, 1.053F, -0.205F, 0, 0.115F, 0.786F, 0.099F, 0, -0.004F, -0.048F, 1.052F, 0,
                                   0, 0, 0, 1);
        const QMatrix4x4 deuteranope(0.367F, 0.861F, -0.228F, 0, 0.280F, 0.673F, 0.047F, 0, -0.012F, 0.043F, 0.969F, 0,
                                     0, 0, 0, 1);
        for (const bool isDark : {false, true}) {
            const Theme theme(studioPalette(isDark));
            for (const QMatrix4x4& eye : {QMatrix4x4(), protanope, deuteranope}) {
                for (const Module one : paperModules) {
                    for (const Module other : paperModules) {
                        QVERIFY(one == other ||
                                seen(theme.of(one), eye).distanceToPoint(seen(theme.of(other), eye)) > 25);
                    }
                }
            }
        }
    }
};

QTEST_MAIN(TestFigures)
#include "test_figures.moc"
