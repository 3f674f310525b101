#include "base/files.h"
#include "base/resources.h"
#include "support/seeded_weights.h"
#include "support/served_weights.h"
#include "support/test_picture.h"
#include "vision/adapters/adapter.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

// As in make_backbone_reference.py.
constexpr int64_t channelStride = 16;

RegionSet regionsWith(const Tensor& features)
{
    return {std::vector(features.size(0), wholePicture()), features, at::zeros({features.size(0), 1})};
}

} // namespace

class TestBackbones : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    [[nodiscard]] TensorFile anyWeightsOf(const std::string& name) const
    {
        return name == "dinov2_small" || name == "resnet18" || name == "resnet50"
                   ? weightsOf(name)
                   : TensorFile(writeSeededWeights(name, m_scratch / "seeded"));
    }

private Q_SLOTS:
    void everyCnnMatchesTimm_data()
    {
        QTest::addColumn<QString>("backbone");
        for (const std::string& name : backboneNames()) {
            if (name != "dinov2_small" && textMatchingOf(name) == nullptr) {
                QTest::newRow(name.c_str()) << QString::fromStdString(name);
            }
            if (const std::string row = name + "-published";
                std::filesystem::exists(fixture("vision/timm/" + row + ".safetensors"))) {
                QTest::newRow(row.c_str()) << QString::fromStdString(row);
            }
        }
    }

    void everyCnnMatchesTimm()
    {
        QFETCH(QString, backbone);
        const std::string name = backbone.section('-', 0, 0).toStdString();
        const bool isPublished = backbone.endsWith("-published");
        if (isPublished) {
            SKIP_UNLESS_SERVED(name);
        }
        const TensorFile reference(fixture("vision/timm/" + backbone.toStdString() + ".safetensors"));
        const TensorFile weights = isPublished ? weightsOf(name) : anyWeightsOf(name);
        const FeatureGrid grid = loadBackbone(name, weights, {})->encode(testPixels);
        const Classifier classifier = classifierOf(name, weights);
        QCOMPARE(grid.cells.size(2), publishedWeights(name).channels);
        VERIFY_NEAR(largestDifference(grid.cells.slice(2, 0, INT64_MAX, channelStride), reference.tensor("cells")), 0,
                    1e-3);
        VERIFY_NEAR(
            largestDifference(at::linear(grid.whole, classifier.weight, classifier.bias), reference.tensor("scores")),
            0, 1e-3);
        const auto bytes = static_cast<double>(std::filesystem::file_size(weights.path()));
        VERIFY_NEAR(bytes / static_cast<double>(publishedWeights(name).bytes), 1, 0.02);
    }

    void aTunableBackboneSeesTheSameAndHasGradients_data()
    {
        QTest::addColumn<QString>("backbone");
        for (const char* name : {"dinov2_small", "resnet18", "densenet121", "inception_v3", "regnety_16gf"}) {
            QTest::newRow(name) << name;
        }
    }

    void aTunableBackboneSeesTheSameAndHasGradients()
    {
        QFETCH(QString, backbone);
        const std::string name = backbone.toStdString();
        const TensorFile weights = anyWeightsOf(name);
        const NamedTensors tuned = tunableTensors(name, weights);
        for (const auto& [key, tensor] : tuned) {
            tensor.set_requires_grad(true);
        }
        const Tensor cells = loadBackbone(name, weights, {}, tuned)->encode(testPixels).cells;
        VERIFY_NEAR(largestDifference(cells, loadBackbone(name, weights, {})->encode(testPixels).cells), 0, 1e-3);
        cells.square().mean().backward();
        QVERIFY(tuned.size() > 20);
        for (const auto& [key, tensor] : tuned) {
            QVERIFY2(tensor.grad().defined(), key.c_str());
            QVERIFY2(tensor.grad().abs().sum().item<float>() > 0, key.c_str());
        }
    }

    void theStarterReadsRanksAndNotScales()
    {
        const Adapter starter =
            Adapter::read(TensorFile(resourceFolder() / "adapters" / "starter-to-dinov2_small.safetensors"), at::kCPU);
        const TensorFile weights = weightsOf("resnet18");
        const Tensor features = loadBackbone("resnet18", weights, {})->encode(testPixels).cells[3];
        const Classifier classifier = classifierOf("resnet18", weights);
        const Tensor adapted = starter(regionsWith(features), classifier);
        QCOMPARE(adapted.sizes().vec(), (std::vector<int64_t>{7, 384}));
        QVERIFY(adapted.equal(starter(regionsWith(features), {classifier.weight * 8, classifier.bias * 8})));
        QVERIFY(!adapted.equal(starter(regionsWith(features.flip(0)), classifier)));
        VERIFY_FAILS_WITH(starter(regionsWith(features), {}), "scores ImageNet's classes");
    }

    void aStoredAdapterStillOpensAndKnowsItsEnds_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::newRow("two maps") << "format1";
        QTest::newRow("corrected") << "format2";
    }

    void aStoredAdapterStillOpensAndKnowsItsEnds()
    {
        QFETCH(const QString, folder);
        const Path file = fixture(folder.toStdString() + "/adapter.safetensors");
        const TensorFile stored(file);
        const Adapter adapter = Adapter::read(stored, at::kCPU);
        adapter.requireEnds("resnet18", "dinov2_small", file);
        VERIFY_FAILS_WITH(adapter.requireEnds("resnet50", "dinov2_small", file), "it adapts resnet18 to dinov2_small");
        QCOMPARE(adapter(regionsWith(at::ones({3, 512})), {}).sizes().vec(), (std::vector<int64_t>{3, 384}));
        writeTensorFile(m_scratch / "newer", stored.tensors(), {{"format", "3"}});
        VERIFY_FAILS_WITH(Adapter::read(TensorFile(m_scratch / "newer"), at::kCPU), "format 3");
    }
};

QTEST_GUILESS_MAIN(TestBackbones)
#include "test_backbones.moc"
