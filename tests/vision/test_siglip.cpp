#include "base/resources.h"
#include "support/served_weights.h"
#include "support/test_picture.h"
#include "text/name_list.h"
#include "vision/naming/lexicon.h"
#include "vision/naming/text_vectors.h"
#include "vision/regions/region_proposal.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr int64_t tokenStride = 16; // As in make_siglip_reference.py.

Tensor reference(const std::string& name)
{
    return TensorFile(fixture("vision/siglip.safetensors")).tensor(name);
}

Tensor ofLengthOne(const Tensor& vector)
{
    return vector / vector.norm();
}

} // namespace

class TestSiglip : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theVisionTowerAndItsHeadMatchTransformers()
    {
        SKIP_UNLESS_SERVED(namingBackbone);
        const TensorFile weights = weightsOf(namingBackbone);
        const std::vector<Region> regions{wholePicture(), {{0.5F, 0, 0.5F, 0.5F}}};
        const FeatureGrid grid = loadBackbone(namingBackbone, weights, {})->encode(testPixels);
        VERIFY_NEAR(
            largestDifference(grid.cells.flatten(0, 1).slice(0, 0, INT64_MAX, tokenStride), reference("tokens")), 0,
            2e-3);
        const Tensor features = featuresOf(grid, regions);
        VERIFY_NEAR(largestDifference(features[0], reference("whole")), 0, 1e-3);
        VERIFY_NEAR(largestDifference(features[1], reference("top_right")), 0, 1e-3);

        const Tensor reduced =
            featuresOf(loadBackbone(namingBackbone, weights, {at::kCPU, at::kBFloat16})->encode(testPixels), regions);
        QVERIFY(ofLengthOne(reduced[0]).dot(ofLengthOne(features[0])).item<double>() > 0.999);
        const Tensor inBytes =
            featuresOf(loadBackbone(namingBackbone, weights, {.int8 = Int8Layers::All})->encode(testPixels), regions);
        QVERIFY(ofLengthOne(inBytes[0]).dot(ofLengthOne(features[0])).item<double>() > 0.998);
    }

    void theTextTowerMatchesTransformers()
    {
        SKIP_UNLESS_SERVED(textTowerName);
        const Tensor vectors =
            textVectorsOf({"coffee cup", "Dog's  Bowl (blue)", "crème brûlée"}, weightsFinder({}), {});
        VERIFY_NEAR(largestDifference(vectors, reference("texts")), 0, 1e-3);
    }

    void theShippedLexiconIsThatOfItsList()
    {
        const auto lexicon = Lexicon::shipped();
        QCOMPARE(lexicon->names(), readNameList(resourceFolder() / "names" / "lexicon.txt", SIZE_MAX));
        const int64_t cup = lexicon->find("Coffee Cup").value_or(0);
        QVERIFY(lexicon->vectors()[cup].dot(ofLengthOne(reference("texts")[0])).item<double>() > 0.999);

        const Tensor logits = lexicon->vectors().mv(ofLengthOne(reference("whole"))) * reference("sharpness");
        VERIFY_NEAR(largestDifference(lexicon->logShares(reference("whole").unsqueeze(0))[0], logits.log_softmax(0)), 0,
                    1e-2);
    }

    void ownNamesJoinTheLexiconOrRespellIt()
    {
        const auto shipped = Lexicon::shipped();
        const Lexicon own = shipped->withOwn({"Coffee Cup", "crème brûlée"}, reference("texts").slice(0, 0, 3, 2));
        QCOMPARE(own.names().size(), shipped->names().size() + 1);
        const int64_t cup = own.find("coffee cup").value_or(0);
        QVERIFY(own.names()[cup] == "Coffee Cup" && own.isOwn(cup) && !own.isOwn(cup + 1));
        QCOMPARE(own.names()[own.logShares(reference("texts").slice(0, 2)).argmax().item<int64_t>()], "crème brûlée");
    }
};

QTEST_GUILESS_MAIN(TestSiglip)
#include "test_siglip.moc"
