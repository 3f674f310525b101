#include "base/files.h"
#include "metrics/cider.h"
#include "metrics/explanation_scores.h"
#include "metrics/results_file.h"
#include "support/sample_trace.h"
#include "support/testing.h"

using namespace cnm;
using namespace cnm::testing;

class TestMetrics : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    MatchedResults match(const char* results)
    {
        writeFileAtomically(m_scratch / "results.json", results);
        writeFileAtomically(m_scratch / "references.json",
                            R"({"images": [{"id": 2, "file_name": "cat.jpg"}], "annotations": [
            {"image_id": 1, "caption": "A dog."}, {"image_id": 2, "caption": "A cat."}, {"image_id": "3", "caption": "A bus."}]})");
        return matchResults(m_scratch / "results.json", m_scratch / "references.json");
    }

private Q_SLOTS:
    void scoresMatchKnownValues()
    {
        const std::vector references{tokeniseAll({"a dog runs across the grass", "a brown dog is on the lawn"}),
                                     tokeniseAll({"two cats sleep on a red sofa", "cats on a couch"}),
                                     tokeniseAll({"a man rides a bike down the street", "a cyclist on the road"})};
        const auto candidates =
            tokeniseAll({"a dog runs on the grass", "two cats on a red sofa", "a man rides a a bike"});
        const CaptionScores scores = scoreCaptions({candidates, references});
        VERIFY_NEAR(scores.ciderD, (2.6508873195 + 4.3567984175 + 2.4912162450) / 3, 1e-9);
        VERIFY_NEAR(scores.rougeL, (0.8333333333 + 0.9104477612 + 0.6963470320) / 3, 1e-9);
        VERIFY_NEAR(scores.bleu[0], 0.9444444443, 1e-9);
        VERIFY_NEAR(scores.bleu[3], 0.5491569698, 1e-9);

        const CiderD cider(references);
        QCOMPARE(cider.consensus(references[1])[0], cider.score(references[1][0], {references[1][1]}));
    }

    void scoresMatchCocoCaption_data()
    {
        QTest::addColumn<QString>("suffix");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("tokenised") << "-tokenised.json" << 1e-6;
        QTest::newRow("raw") << ".json" << 2e-4;
    }

    void scoresMatchCocoCaption()
    {
        SKIP_WITHOUT_SHARED_DATA();
        QFETCH(QString, suffix);
        QFETCH(double, tolerance);
        const Path folder = sharedData() / "metrics";
        const CaptionScores scores = scoreCaptions(matchResults(folder / ("fakecap-results" + suffix.toStdString()),
                                                                folder / ("fakecap-references" + suffix.toStdString()))
                                                       .captions);
        VERIFY_NEAR(scores.ciderD, 0.5997905185, tolerance);
        VERIFY_NEAR(scores.rougeL, 0.3962526936, tolerance);
        const std::array bleu{0.5793995755, 0.4043912974, 0.2785363857, 0.1908290438};
        for (size_t order = 0; order < bleu.size(); ++order) {
            VERIFY_NEAR(scores.bleu.at(order), bleu.at(order), tolerance);
        }
    }

    void resultsMatchByNumberTextOrFileName()
    {
        const MatchedResults matched =
            match(R"([{"image_id": "001", "caption": "a\ndog"}, {"image_id": "photos/cat.jpg", "caption": ""},
                                                 {"image_id": 9, "caption": "a ghost"}, {"image_id": 3.0, "caption": "bus"}])");
        QCOMPARE(matched.captions.candidates, (std::vector<Words>{{"a", "dog"}, {}, {"bus"}}));
        QCOMPARE(matched.captions.references.at(1).at(0), (Words{"a", "cat"}));
        QCOMPARE(matched.idsWithoutReferences, Words{"9"});
        QVERIFY(std::isfinite(scoreCaptions(matched.captions).rougeL));
    }

    void badResultsAreNamed()
    {
        VERIFY_FAILS_WITH(match(R"([{"image_id": 2, "caption": "a"}, {"image_id": "cat.jpg", "caption": "b"}])"),
                          "results.json: [1] is not valid (image id cat.jpg is repeated");
        VERIFY_FAILS_WITH(match(R"([{"image_id": 9, "caption": "a"}])"), "none of its images");
        VERIFY_FAILS_WITH(match(R"([{"image_id": null, "caption": "a"}])"), "whole number or text");
    }

    void explanationScoresCountWhatTheyClaim()
    {
        Trace trace = sampleTrace();
        ExplanationScores scores;
        scores.add(trace);
        QCOMPARE(scores.moduleAgreement.rate(), 1.0);
        QCOMPARE(scores.attendsToNamedObject.total, 1); // "grass" names no detected object.
        QCOMPARE(scores.attendsToNamedObject.rate(), 1.0);
        QCOMPARE(scores.largestBoxIsNamedObject.rate(), 0.0);

        trace.words[0].tag = "JJ";
        trace.words[1].layers[1].attention[0] = {0.5F, 0.2F, 0, 0.3F}; // A background is a miss too.
        scores.add(trace);
        QCOMPARE(scores.moduleAgreement.rate(), 7.0 / 8);
        QCOMPARE(scores.attendsToNamedObject.rate(), 0.5);
    }
};

QTEST_APPLESS_MAIN(TestMetrics)
#include "test_metrics.moc"
