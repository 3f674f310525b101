#include "study/simulation.h"
#include "study/stats/clustered.h"
#include "study/stats/power.h"
#include "support/testing.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

StudyDesign designOf(int raters, int items, int overlap, size_t criteria)
{
    StudyDesign design{.criteria = {}, .raters = raters, .itemsPerRater = items, .ratersPerItem = overlap};
    while (design.criteria.size() < criteria) {
        design.criteria.push_back({std::to_string(design.criteria.size())});
    }
    return design;
}

/// The share of simulated studies in which the first pair's test passes Holm's strictest step.
double simulatedPower(const PowerQuestion& question)
{
    constexpr int studies = 1000;
    // These give the ties and the shares of the variance that the estimate assumes.
    Simulation simulation{
        question.design, std::vector<double>(question.systems), question.photos, 0.553, 0.103, 1, 0.5};
    const auto lead = [&] { return simulation.trueWinRate(1, 0) - simulation.trueWinRate(0, 1); };
    while (lead() < question.lead) {
        simulation.qualities[1] += 0.001;
    }
    const auto tests =
        static_cast<double>(question.design.criteria.size()) * question.systems * (question.systems - 1) / 2;
    simulation.design.criteria.resize(1);
    double shown = 0;
    for (simulation.design.seed = 0; simulation.design.seed < studies; ++simulation.design.seed) {
        std::vector<Vote> votes = simulateVotes(simulation).votes;
        std::erase_if(votes, [](const Vote& vote) { return vote.left + vote.right != 1; });
        std::vector<double> margins;
        std::ranges::transform(votes, std::back_inserter(margins), [](const Vote& vote) { return vote.marginFor(1); });
        const Margin margin = clusteredMargin(Clusters(votes), margins);
        shown += margin.value > 0 && margin.p < 0.05 / tests ? 1 : 0;
    }
    return shown / studies;
}

} // namespace

class TestPower : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theEstimateHoldsAgainstSimulation()
    {
        for (const PowerQuestion& question :
             {PowerQuestion{0.1, designOf(60, 100, 2, 3), 4, 30}, PowerQuestion{0.3, designOf(60, 100, 2, 3), 4, 30},
              PowerQuestion{0.2, designOf(5, 100, 2, 1), 2, 250}, PowerQuestion{0.1, designOf(20, 50, 2, 1), 2, 500},
              PowerQuestion{0.25, designOf(12, 40, 12, 2), 2, 40}, PowerQuestion{0.2, designOf(1, 100, 1, 1), 2, 100},
              PowerQuestion{0.3, designOf(3, 100, 2, 1), 3, 150}, PowerQuestion{0.15, designOf(100, 12, 3, 1), 3, 200},
              PowerQuestion{0.4, designOf(8, 20, 2, 1), 2, 12}, PowerQuestion{0.1, designOf(5, 100, 2, 1), 2, 2}}) {
            const double simulated = simulatedPower(question);
            qInfo() << "estimated" << powerOf(question) << "and simulated" << simulated;
            VERIFY_NEAR(powerOf(question), simulated, 0.06);
        }
    }

    void theRemediesReachFourInFive()
    {
        const PowerQuestion fewPhotos{0.1, designOf(60, 100, 2, 3), 4, 30};
        QVERIFY2(powerAdvice(fewPhotos).find("With 30 photos and 60 raters") == 0, powerAdvice(fewPhotos).c_str());
        VERIFY_NEAR(powerOf(fewPhotos), 0.03, 0.01);
        QVERIFY(!remediesFor(fewPhotos).moreRaters);
        const auto needingBoth = remediesFor(fewPhotos).moreOfBoth;
        const auto needingPhotos = remediesFor({0.2, designOf(20, 50, 2, 1), 2, 30}).morePhotos;
        const auto needingRaters = remediesFor({0.15, designOf(5, 50, 2, 1), 2, 500}).moreRaters;
        for (const auto& remedy : {needingBoth, needingPhotos, needingRaters}) {
            const double simulated = remedy ? simulatedPower(*remedy) : 0;
            qInfo() << "simulated" << simulated;
            VERIFY_NEAR(simulated, 0.8, 0.06);
        }
    }
};

QTEST_APPLESS_MAIN(TestPower)
#include "test_power.moc"
