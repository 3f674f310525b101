#include "base/json.h"
#include "metrics/cider.h"
#include "metrics/explanation_scores.h"
#include "support/sample_trace.h"
#include "support/testing.h"

using namespace cnm;
using namespace cnm::testing;

class TestMetrics : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void ciderMatchesKnownValues()
    {
        const std::vector references{tokeniseAll({"a dog runs across the grass", "a brown dog is on the lawn"}),
                                     tokeniseAll({"two cats sleep on a red sofa", "cats on a couch"}),
                                     tokeniseAll({"a man rides a bike down the street", "a cyclist on the road"})};
        const CiderD cider(references);
        VERIFY_NEAR(cider.score(tokenise("a dog runs on the grass"), references[0]), 2.6508873195, 1e-9);
        VERIFY_NEAR(cider.score(tokenise("two cats on a red sofa"), references[1]), 4.3567984175, 1e-9);
        VERIFY_NEAR(cider.score(tokenise("a man rides a a bike"), references[2]), 2.4912162450, 1e-9);
        QCOMPARE(cider.score({}, references[0]), 0.0);
        QCOMPARE(cider.consensus(references[1])[0], cider.score(references[1][0], {references[1][1]}));
    }

    void ciderMatchesCocoCaptionOnRawText()
    {
        SKIP_WITHOUT_SHARED_DATA();
        const Json annotations = readJsonFile(sharedData() / "metrics/fakecap-references.json").at("annotations");
        std::map<int64_t, std::vector<Words>> references;
        for (const Json& annotation : annotations) {
            references[annotation.at("image_id")].push_back(tokenise(annotation.at("caption").get<std::string>()));
        }
        std::vector<std::vector<Words>> corpus;
        std::ranges::transform(references, std::back_inserter(corpus), [](const auto& entry) { return entry.second; });
        const CiderD cider(corpus);
        double sum = 0;
        for (const Json& result : readJsonFile(sharedData() / "metrics/fakecap-results.json")) {
            sum += cider.score(tokenise(result.at("caption").get<std::string>()), references.at(result.at("image_id")));
        }
        VERIFY_NEAR(sum / static_cast<double>(corpus.size()), 0.5997905185, 2e-4);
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
