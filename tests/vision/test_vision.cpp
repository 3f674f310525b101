#include "hub/weights_store.h"
#include "photo/photo.h"
#include "support/test_picture.h"
#include "vision/backbones/dinov2.h"
#include "vision/detectors/detr.h"
#include "vision/regions/colour_grid.h"
#include "vision/regions/region_proposal.h"
#include "vision/regions/roi_pooling.h"
#include "vision/regions/uniform_areas.h"

#include <dlfcn.h>

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr int64_t tokenStride = 8; // As in make_vision_reference.py.

Tensor reference(const std::string& name)
{
    return TensorFile(fixture("vision/reference.safetensors")).tensor(name);
}

Detr detector(const Compute& compute, int side = Detr::inputSide)
{
    const TensorFile file = weightsOf(Detr::name);
    return Detr({&file, compute, "", nullptr, Calibration::shipped(Detr::name, compute).get()}, side);
}

Tensor detectorOutput(const Compute& compute)
{
    constexpr int referenceSide = 512;
    return detector(compute, referenceSide).predictionsFor(std::vector<PixelSource>{testPixels});
}

double relativeError(const Tensor& ours, const Tensor& expected)
{
    return ((ours - expected).square().mean() / expected.square().mean()).sqrt().item<double>();
}

Tensor backboneTokens(const Compute& compute)
{
    const TensorFile weights = weightsOf("dinov2_small");
    const FeatureGrid grid = Dinov2({&weights, compute}).encode(testPixels);
    return at::cat({grid.whole.unsqueeze(0), grid.cells.flatten(0, 1)}).slice(0, 0, INT64_MAX, tokenStride);
}

} // namespace

class TestVision : public QObject {
    Q_OBJECT

    Compute m_fastest = openCompute({}); // CUDA must be registered before the first tensor.

private Q_SLOTS:
    void backboneMatchesTransformers()
    {
        VERIFY_NEAR(largestDifference(backboneTokens({}), reference("dinov2.tokens")), 0, 1e-3);
    }

    void detectorMatchesTransformers()
    {
        const Tensor output = detectorOutput({});
        VERIFY_NEAR(largestDifference(output.slice(2, 0, Detr::classes), reference("detr.logits")), 0, 1e-3);
        VERIFY_NEAR(largestDifference(output.slice(2, Detr::classes), reference("detr.boxes")), 0, 1e-3);
        const auto objects = detector({}).detect(testPixels, 0.7F);
        QVERIFY(std::ranges::find(objects, "cup", &Region::label) != objects.end());
    }

    void bfloat16StaysClose()
    {
        VERIFY_NEAR(relativeError(backboneTokens({at::kCPU, at::kBFloat16}), reference("dinov2.tokens")), 0, 0.05);
    }

    void int8StaysCloseAndFindsTheSameObjects()
    {
        const Compute int8 = openCompute({DeviceChoice::Cpu, PrecisionChoice::Int8});
        const double error = relativeError(backboneTokens(int8), reference("dinov2.tokens"));
        QVERIFY2(error > 0.01, qPrintable(QString::number(error)));
        QVERIFY2(error < 0.1, qPrintable(QString::number(error)));
        const auto found = detector(int8).detect(testPixels, 0.7F);
        const auto expected = detector({}).detect(testPixels, 0.95F);
        QVERIFY(!expected.empty());
        for (const Region& object : expected) {
            QVERIFY2(std::ranges::any_of(found,
                                         [&](const Region& other) {
                                             return other.label == object.label &&
                                                    std::abs(other.box.x - object.box.x) < 0.03 &&
                                                    std::abs(other.box.area() - object.box.area()) < 0.03;
                                         }),
                     object.label.c_str());
        }
    }

    void int8ConvolutionsLeaveTheTransformerExact()
    {
        const Compute compute{.int8 = Int8Layers::Convolutions};
        VERIFY_NEAR(largestDifference(backboneTokens(compute), reference("dinov2.tokens")), 0, 1e-3);
        const Tensor boxes = detectorOutput(compute).slice(2, Detr::classes);
        const double error = relativeError(boxes, reference("detr.boxes"));
        QVERIFY2(error > 1e-3, qPrintable(QString::number(error)));
        QVERIFY2(error < 0.3, qPrintable(QString::number(error)));
    }

    void cudaStaysClose()
    {
        if (!m_fastest.device.is_cuda()) {
            QSKIP("there is no CUDA GPU");
        }
        VERIFY_NEAR(relativeError(backboneTokens(m_fastest).cpu(), reference("dinov2.tokens")), 0, 0.05);
    }

    // OpenCV brings the reference BLAS. If LibTorch called that, it would run a hundred times slower.
    void matrixProductsAvoidTheReferenceBlas()
    {
        void* libTorch = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
        QVERIFY(libTorch != nullptr);
        Dl_info provider{};
        const bool hasOwnBlas = dlsym(libTorch, "mkl_blas_sgemm") != nullptr;
        QVERIFY(dladdr(hasOwnBlas ? dlsym(libTorch, "sgemm_") : dlsym(RTLD_DEFAULT, "sgemm_"), &provider) != 0);
        QVERIFY2(std::filesystem::canonical(provider.dli_fname).parent_path().filename() != "blas", provider.dli_fname);
    }

    void poolingWeighsCellsByOverlap()
    {
        const Tensor cells = toTensor<float>({0, 10, 20, 30}, {2, 2, 1});
        const Tensor pooled = poolRegions(cells, {{{0, 0, 1, 1}}, {{0.25F, 0, 0.75F, 0.5F}}, {{1, 1, 0, 0}}});
        VERIFY_NEAR(largestDifference(pooled, toTensor<float>({15, 20.0F / 3, 30}, {3, 1})), 0, 1e-4);
    }

    void coloursFallInTheirOwnBins()
    {
        std::set<int64_t> bins;
        for (const char* name : {"black", "white", "red", "darkorange", "saddlebrown", "yellow", "green", "blue"}) {
            QImage image(4, 4, QImage::Format_RGB32);
            image.fill(QColor(name));
            const Tensor histogram = colourGrid(pixelSource(photoFromImage(image)))[0][0];
            VERIFY_NEAR(histogram.max().item<double>(), 1, 1e-5);
            bins.insert(histogram.argmax().item<int64_t>());
        }
        QCOMPARE(bins.size(), 8U);
    }

    void uniformAreasFindTheHorizon()
    {
        const Tensor cells = at::zeros({16, 16, 2});
        cells.slice(0, 4).fill_(1);
        QVERIFY(uniformAreas(cells, 2) == (std::vector<Box>{{0, 0, 1, 0.25F}, {0, 0.25F, 1, 0.75F}}));
    }

    void choosingKeepsVarietyAndUncoveredBackgrounds()
    {
        std::vector<Region> regions = rankObjects({{{0, 0, 0.1F, 0.1F}, "kite"},
                                                   {{0, 0, 0.2F, 0.2F}, "person"},
                                                   {{0, 0, 0.5F, 1}, "person"},
                                                   {{0, 0, 0.3F, 0.3F}, "dog", 0.6F},
                                                   {{0, 0, 0.01F, 0.01F}, "cup"}});
        regions.insert(regions.begin(), wholePicture());
        regions.push_back({{0, 0, 0.5F, 1}, "covered", 1, RegionKind::Background});
        regions.push_back({{0.5F, 0, 0.5F, 1}, "free", 1, RegionKind::Background});
        const Tensor rows = at::zeros({std::ssize(regions), 1});
        std::string labels;
        for (const Region& region : chosenRegions({regions, rows, rows}, {.minScore = 0.7, .maxObjects = 2}).regions) {
            labels += region.label + ",";
        }
        QCOMPARE(labels, ",person,kite,free,");
    }

    void oneObjectHasOneBox()
    {
        const std::vector<Region> regions{wholePicture(),
                                          {{0.1F, 0.1F, 0.4F, 0.8F}, "person", 0.8F},
                                          {{0.1F, 0.1F, 0.4F, 0.6F}, "person", 0.99F},
                                          {{0.1F, 0.2F, 0.45F, 0.7F}, "horse", 0.9F},
                                          {{0.4F, 0.1F, 0.4F, 0.8F}, "person", 0.9F}};
        const Tensor rows = at::zeros({std::ssize(regions), 1});
        QVERIFY(chosenRegions({regions, rows, rows}, {}).regions ==
                (std::vector{regions[0], regions[2], regions[3], regions[4]}));
    }
};

QTEST_GUILESS_MAIN(TestVision)
#include "test_vision.moc"
