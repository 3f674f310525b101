#include "support/sample_trace.h"
#include "support/testing.h"
#include "trace/trace_json.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/overlay_layout.h"
#include "widgets/painters/theme.h"

#include <QPainterPathStroker>
#include <QPen>

#include <random>
#include <span>

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr QRectF samplePhoto(0, 0, 800, 400);

TraceFrame frameOf(Trace trace, int word)
{
    return {.trace = std::make_shared<Trace>(std::move(trace)), .word = word, .layer = 1};
}

/// From the painted shapes themselves, and not from the layout's own test of them.
QString faultOf(const Overlay& overlay, const QRectF& photo)
{
    for (const PlacedLabel& label : overlay.labels) {
        if (!photo.adjusted(-1, -1, 1, 1).contains(label.rect)) {
            return label.text + " leaves the photo";
        }
        for (const PlacedLabel& other : overlay.labels) {
            if (&other != &label && other.rect.intersects(label.rect)) {
                return label.text + " covers " + other.text;
            }
        }
        for (const PlacedLink& link : overlay.links) {
            QPainterPath dot;
            dot.addEllipse(link.arc.start, link.arc.dotRadius(), link.arc.dotRadius());
            if (QPainterPathStroker(QPen(Qt::black, link.arc.width))
                    .createStroke(link.arc.shaft())
                    .intersects(label.rect) ||
                link.arc.head().intersects(label.rect) || dot.intersects(label.rect)) {
                return label.text + " covers a link";
            }
        }
    }
    return {};
}

bool isOnEdgeOf(QPointF point, const QRectF& box)
{
    constexpr double slack = 16;
    return box.adjusted(-1, -1, 1, 1).contains(point) && !box.adjusted(slack, slack, -slack, -slack).contains(point);
}

} // namespace

class TestOverlay : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nothingCollidesOnAnyExample_data()
    {
        QTest::addColumn<QSize>("room");
        QTest::newRow("a pin") << QSize(320, 220);
        QTest::newRow("the window") << QSize(760, 520);
        QTest::newRow("a slide") << QSize(1800, 900);
    }

    void nothingCollidesOnAnyExample()
    {
        QFETCH(QSize, room);
        size_t links = 0;
        for (const Path& file : std::filesystem::directory_iterator(example(""))) {
            if (!file.string().ends_with(".trace.json")) {
                continue;
            }
            TraceFrame frame{std::make_shared<Trace>(readTrace(file))};
            const QRectF photo = fittedIn(QSize(frame.trace->width, frame.trace->height), QRect({}, room));
            for (int word = 0; word < frame.wordCount(); ++word) {
                for (const bool showsInfluence : {false, true}) {
                    frame.showsInfluence = showsInfluence;
                    const Overlay overlay = overlayOf(frame, word, photo, photo, {});
                    QCOMPARE(faultOf(overlay, photo), "");
                    const WordAttention light = highlightAt(frame, word);
                    if (!light.weights.empty()) { // On a narrow photo, the label may lose its middle.
                        const QString whole = regionLabel(*frame.trace, light, light.strongestRegion());
                        QVERIFY(whole.startsWith(overlay.labels.at(0).text.section("…", 0, 0)));
                        QVERIFY(whole.endsWith(overlay.labels.at(0).text.section("…", -1)));
                    }
                    links += overlay.links.size();
                }
            }
            frame.outlinesAll = true;
            QCOMPARE(faultOf(overlayOf(frame, 0, photo, photo, {}), photo), "");
        }
        QVERIFY(links > 10);
    }

    void nothingCollidesAmongRandomBoxes()
    {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp)
        const auto upTo = [&](float most) { return std::uniform_real_distribution<float>(0, most)(random); };
        for (int trial = 0; trial < 300; ++trial) {
            Trace trace = sampleTrace();
            for (Region& region : std::span(trace.regions).subspan(1)) {
                const QSizeF size(upTo(200), upTo(100));
                region.box = {upTo(200 - static_cast<float>(size.width())),
                              upTo(100 - static_cast<float>(size.height())), static_cast<float>(size.width()),
                              static_cast<float>(size.height())};
            }
            TraceFrame frame = frameOf(trace, 2);
            frame.hoveredRegion = trial % 4;
            const Overlay overlay = overlayOf(frame, 2, samplePhoto, samplePhoto, {});
            QCOMPARE(faultOf(overlay, samplePhoto), "");
            QVERIFY(overlay.links.size() == 3);
            QVERIFY(std::isfinite(overlay.links[0].arc.head().boundingRect().width()));
        }
    }

    void boxesWithCloseCentresAreJoinedAtTheirEdges()
    {
        const QRectF person(200, 20, 300, 360);
        const QRectF dog(280, 150, 150, 120);
        const LinkArc close = arcBetween({person}, {dog}, samplePhoto, 8);
        QVERIFY(isOnEdgeOf(close.start, person));
        QVERIFY(isOnEdgeOf(close.tip, dog));
        QVERIFY(QLineF(close.start, close.tip).length() > 90);
        QVERIFY(close.head().contains(close.tip));
        const QRectF kite(650, 20, 60, 60);
        QCOMPARE(arcBetween({person}, {kite}, samplePhoto, 8).tip, kite.center());
        QVERIFY(isOnEdgeOf(arcBetween({samplePhoto}, {dog}, samplePhoto, 8).start, samplePhoto));
    }

    void theArrowRunsFromTheWomanToTheDogAndNoLabelCoversAFace()
    {
        const TraceFrame frame{std::make_shared<Trace>(readTrace(example("dog.trace.json")))};
        const QImage pixels(qt(example("dog.jpg")));
        const LinkArc arc = overlayOf(frame, 2, pixels.rect(), pixels.rect(), {}).links.at(0).arc;
        const QPolygonF woman({{130, 130}, {240, 130}, {250, 520}, {240, 650}, {110, 790}, {110, 500}});
        const QPolygonF dog({{300, 60}, {420, 80}, {440, 330}, {550, 560}, {500, 720}, {320, 350}});
        QVERIFY(woman.containsPoint(arc.start, Qt::OddEvenFill));
        QVERIFY(dog.containsPoint(arc.tip, Qt::OddEvenFill));
        const QRectF bothFaces(130, 62, 290, 173);
        for (int word = 0; word < frame.wordCount(); ++word) {
            for (const PlacedLabel& label : overlayOf(frame, word, pixels.rect(), pixels.rect(), {}).labels) {
                QVERIFY2(!label.rect.intersects(bothFaces), qPrintable(label.text));
            }
        }
    }

    void onlyAClearLinkToAnObjectIsBold()
    {
        const auto faintness = [](const RelationLinks& links) {
            std::vector<bool> faint;
            std::ranges::transform(placeLinks(sampleTrace(), links, samplePhoto, 1), std::back_inserter(faint),
                                   &PlacedLink::isFaint);
            return faint;
        };
        QCOMPARE(faintness({1, {{3, 0.5F}, {2, 0.3F}, {0, 0.2F}}}), (std::vector{true, false, true}));
        QCOMPARE(faintness({1, {{2, 0.3F}}, true}), std::vector{true});
    }

    void aLinkReadsAsASentenceOnlyIfItJoinsTheNounsBesideIt()
    {
        Trace trace = sampleTrace();
        QCOMPARE(linkSentence(frameOf(trace, 2)), "dog → on → grass");
        QCOMPARE(linkSentence(frameOf(trace, 1)), "");
        Trace withAdjective = trace;
        withAdjective.words[3].tag = "JJ";
        QCOMPARE(linkSentence(frameOf(withAdjective, 2)), "");
        trace.relations[1][1] = {0, 0, 1, 0};
        QCOMPARE(linkSentence(frameOf(trace, 2)), "");
    }

    void aNumberedNameDoesNotRunIntoItsShare()
    {
        Trace trace = sampleTrace();
        trace.regions[1].name = trace.regions[2].name = "spoon";
        const Overlay overlay = overlayOf(frameOf(trace, 1), 1, samplePhoto, samplePhoto, {});
        QVERIFY2(overlay.labels.at(0).text.startsWith("spoon 1 · "), qPrintable(overlay.labels.at(0).text));
    }

    void influenceLightsWhatTheWordLosesMostWithout()
    {
        Trace trace = sampleTrace();
        trace.words[2].ablation.regions = {0.05F, -0.2F, 0.4F, 0};
        trace.words[3].ablation.regions = {0.01F, 0, 0, 0};
        TraceFrame frame = frameOf(trace, 2);
        frame.showsInfluence = true;
        const Overlay overlay = overlayOf(frame, 2, samplePhoto, samplePhoto, {});
        QVERIFY(overlay.links.empty());
        QCOMPARE(overlay.labels.at(0).text, "bench −80%");
        QCOMPARE(narrate(frame), "“on” depends most on bench: without it, the word falls from 50% to 10%");
        QCOMPARE(narrate(frame.at(3)), "“grass” hardly depends on any single region");
    }
};

QTEST_MAIN(TestOverlay)
#include "test_overlay.moc"
