#include "engine/pipeline/pipeline.h"

#include "base/digest.h"
#include "engine/pipeline/bounded_cache.h"
#include "engine/pipeline/feature_map.h"
#include "engine/pipeline/own_lexicon.h"
#include "explain/steady_caption.h"
#include "tensor/shared_network.h"
#include "tensor/workers.h"
#include "vision/adapters/adapter.h"
#include "vision/photo_encoder.h"
#include "vision/regions/erasure.h"
#include "vision/regions/thing_spots.h"

#include <ATen/Parallel.h>

#include <future>

namespace cnm::inline engine_pipeline {
namespace {

constexpr size_t mebibyte = 1 << 20;
/// Their captions are searched together, so that the weights are read once for all.
constexpr size_t photosPerShare = SharedNetwork::photosPerGraph;

/// What one backbone made of one photo.
struct BackboneOutput {
    FeatureGrid grid;
    Classifier classifier;
};

template <typename Network>
size_t bytesOfNetwork(const Network& network)
{
    size_t bytes = 0;
    for (const auto& [name, tensor] : network.parameters()) {
        bytes += tensor.nbytes();
    }
    return bytes;
}

size_t bytesOfObjects(const std::vector<Region>& objects)
{
    return (objects.size() + 1) * sizeof(Region);
}

size_t bytesOfBackboneOutput(const BackboneOutput& seen)
{
    constexpr size_t least =
        8 * mebibyte; // Or reviewing a folder would fill the cache with photos that nobody returns to.
    return std::max(least, seen.grid.cells.nbytes() +
                               (seen.classifier.weight.defined() ? seen.classifier.weight.nbytes() : 0));
}

size_t bytesOfRegions(const RegionSet& candidates)
{
    return bytesOfObjects(candidates.regions) + candidates.features.nbytes() + candidates.colours.nbytes();
}

/// Training or fitting may replace a file while the program runs.
std::string versionOf(const Path& file)
{
    return c10::str(file.string(), "@", stampOfFile(file));
}

Model readPhotoModel(const Path& file, at::Device device)
{
    // A word takes some hundred small operations, which a CPU has done sooner than it has sent them to a GPU.
    constexpr size_t largestForCpu = 64 * mebibyte;
    const TensorFile stored(file);
    const bool isLarge = std::filesystem::file_size(file) > largestForCpu;
    Model model = Model::read(stored, isLarge ? device : at::kCPU, Parameters::Use::Inference);
    if (!model.input.takesPhotos()) {
        throw FileError(file, "it was trained on " + model.input.backbone +
                                  " features, which this program cannot compute, so it cannot take a new photo; cnm "
                                  "evaluate --traces explains the photos that have them");
    }
    if (model.input.features.width != publishedWeights(model.input.backbone).channels) {
        throw FileError(file, "its feature width is not that of " + model.input.backbone);
    }
    return model;
}

/// Cut to the photo.
std::vector<Box> drawnFractions(const CaptionRequest& request)
{
    const auto width = static_cast<float>(request.width);
    const auto height = static_cast<float>(request.height);
    std::vector<Box> fractions;
    for (const Box& box : request.edits.drawn) {
        const Box inside{box.x, box.y, std::min(box.width, width - box.x), std::min(box.height, height - box.y)};
        const bool coversAPixel = inside.x >= 0 && inside.y >= 0 && inside.width >= 1 && inside.height >= 1;
        if (!coversAPixel) {
            throw Error(
                c10::str("a drawn region must cover at least one of the photo's ", width, " x ", height, " pixels"));
        }
        fractions.push_back(inside.scaled(1 / width, 1 / height));
    }
    return fractions;
}

/// The boxes stay as they were, so that every region keeps its index.
RegionSet afterErasing(const CaptionRequest& request, const RegionSet& before, const PhotoEncoder& encoder)
{
    std::vector<Box> boxes;
    std::ranges::transform(request.edits.erased, std::back_inserter(boxes),
                           [&](int region) { return before.regions[region].box; });
    const PixelSource pixels = withoutBoxes(request.pixels, boxes);
    RegionSet after = pooledRegions(before.regions, pixels, encoder.encode(pixels));
    // No module reads an erased region, but it is named by its features, and a grey box would be a "cube".
    for (const int region : request.edits.erased) {
        after.features[region].copy_(before.features[region]);
    }
    return after;
}

/// `encoder` is used only for erasing, and must then hold the cell's backbone.
CaptionTask taskOf(const CaptionRequest& request, const Model& model, const Adapter* adapter,
                   const RegionSet& candidates, const BackboneOutput& seen, const PhotoEncoder& encoder)
{
    RegionSet regions = regionsToRead(candidates, model.input.gridSide, model.settings.regions);
    if (!request.edits.drawn.empty()) {
        regions = withDrawnRegions(regions, drawnFractions(request), request.pixels, seen.grid);
    }
    requirePossible({regions, request.edits}, model);
    if (!request.edits.erased.empty()) {
        regions = afterErasing(request, regions, encoder);
    }
    if (model.input.gridSide == 0) {
        addSpots(seen.grid.cells, regions.regions);
    }
    if (adapter != nullptr) {
        regions.features = (*adapter)(regions, seen.classifier).to(at::kCPU, at::kHalf);
    }
    return {regions, request.edits};
}

class Pipeline : public Engine {
public:
    Pipeline(Compute compute, const Path& tagger)
        : m_compute(std::move(compute)), m_tagger(Tagger::load(tagger)), m_encoder(m_compute)
    {
    }

    [[nodiscard]] DeviceInUse deviceInUse() const override
    {
        Compute withoutReason = m_compute;
        withoutReason.whyNotGpu.clear();
        return {withoutReason.description(), !m_compute.device.is_cpu(), m_compute.whyNotGpu};
    }

    [[nodiscard]] std::string precision() const override { return m_compute.precision(); }

    void load(const ModelFiles& files, const WeightsFinder& findWeights) override
    {
        const auto model = modelOf(files);
        adapterOf(files, *model);
        m_encoder.loadDetector(model->input.detector, findWeights);
        loadBackbone(files, *model, findWeights);
    }

    Trace caption(const CaptionRequest& request) override
    {
        const auto model = modelOf(request.files);
        const auto adapter = adapterOf(request.files, *model);
        const auto lexicon = lexiconOf(request, *model);
        std::future<FeatureGrid> grid;
        const auto objects = objectsOf(request, *model, grid);
        const auto seen = backboneOutputOf(request, *model, grid);
        if (!request.edits.erased.empty()) {
            loadBackbone(request.files, *model, request.findWeights);
        }
        const std::string networks =
            c10::str(model->input.detector, " ", model->input.gridSide, " ", backboneKey(request.files, *model));
        const auto candidates = m_candidates.get(keyOf(request, networks), [&] {
            return candidatesOfAll(std::array{EncodedPhoto{*objects, seen->grid}}, {&request.pixels, 1},
                                   model->input.gridSide)
                .front();
        });
        CaptionTask task = taskOf(request, *model, adapter.get(), *candidates, *seen, m_encoder);
        task.lexicon = lexicon;
        finish(request, "regions");
        const FewThreads forSmallOperations;
        Trace trace = steadyCaption(*model, task, optionsOf(request), request.heldCaption, request.leadToReplace);
        finish(request, "captioner");
        return placed(std::move(trace), request, adapter.get(), seen->grid);
    }

    std::vector<CaptionOutcome> captionGroup(const std::vector<CaptionRequest>& requests) override
    {
        std::vector<CaptionOutcome> outcomes(requests.size());
        if (requests.empty()) {
            return outcomes;
        }
        const ModelFiles& files = requests.front().files;
        load(files, requests.front().findWeights);
        const auto model = modelOf(files);
        const auto adapter = adapterOf(files, *model);
        const auto lexicon = lexiconOf(requests.front(), *model);
        // All cores share each operation of a single photo. Of more, each core takes a few from pixels to traces.
        const size_t fewest = (requests.size() + photosPerShare - 1) / photosPerShare;
        const size_t shares = std::clamp<size_t>(at::get_num_threads(), fewest, requests.size());
        onFreeCores(shares, [&](size_t share) {
            const size_t first = share * requests.size() / shares;
            const size_t count = ((share + 1) * requests.size() / shares) - first;
            captionShare(*model, adapter.get(), lexicon, std::span(requests).subspan(first, count),
                         std::span(outcomes).subspan(first, count));
        });
        return outcomes;
    }

    [[nodiscard]] size_t groupSize() const override
    {
        // With a GPU each core gets two shares, so that some have work while the others wait for it.
        const size_t sharesEach = isOnGpu() ? 2 : 1;
        return sharesEach * photosPerShare * std::min(at::get_num_threads(), 16);
    }

private:
    static void finish(const CaptionRequest& request, const char* stage)
    {
        request.stageDone(stage);
        throwIfStopped(request.stop);
    }

    [[nodiscard]] CaptionOptions optionsOf(const CaptionRequest& request) const
    {
        return {request.beamWidth,
                &m_tagger,
                request.stop,
                request.measuresAblation,
                request.findsAlternatives,
                request.holdsWordsBeforeEdits};
    }

    [[nodiscard]] Trace placed(Trace trace, const CaptionRequest& request, const Adapter* adapter,
                               const FeatureGrid& grid) const
    {
        trace.featureMap = request.mapsFeatures ? featureMapOf(grid.cells) : FeatureMap();
        trace.model.backbone = request.files.backbone;
        trace.model.adapter = adapter != nullptr ? adapter->kind() : "";
        trace.precision = m_compute.precision();
        trace.placeIn(request.image, request.width, request.height);
        return trace;
    }

    /// Any number of threads may run this at once, when the networks are loaded.
    void captionShare(const Model& model, const Adapter* adapter, const std::shared_ptr<const Lexicon>& lexicon,
                      std::span<const CaptionRequest> requests, std::span<CaptionOutcome> outcomes) const
    {
        finish(requests.front(), "loading");
        std::vector<PixelSource> photos;
        std::ranges::transform(requests, std::back_inserter(photos), &CaptionRequest::pixels);
        const std::vector<EncodedPhoto> encoded = m_encoder.encodeAll(photos, requests.front().stop);
        const std::vector<RegionSet> candidates = candidatesOfAll(encoded, photos, model.input.gridSide);
        std::vector<CaptionTask> tasks;
        std::vector<size_t> places;
        for (size_t place = 0; place < requests.size(); ++place) {
            try {
                tasks.push_back(taskOf(requests[place], model, adapter, candidates[place],
                                       {encoded[place].grid, m_encoder.classifier()}, m_encoder));
                tasks.back().lexicon = lexicon;
                places.push_back(place);
            } catch (const Error& error) {
                outcomes[place].message = describeFailure(requests[place].image, error);
            }
        }
        if (tasks.empty()) {
            return;
        }
        for (size_t task = 0; Trace& trace : captionRegions(model, tasks, optionsOf(requests.front()))) {
            const size_t place = places[task++];
            outcomes[place].trace = placed(std::move(trace), requests[place], adapter, encoded[place].grid);
        }
    }

    static std::string keyOf(const CaptionRequest& request, const std::string& network)
    {
        return request.photoKey.empty() || request.isGlance ? "" : request.photoKey + " " + network;
    }

    static std::string backboneKey(const ModelFiles& files, const Model& model)
    {
        return model.tunedBackbone.empty() ? files.backbone : versionOf(files.model);
    }

    std::shared_ptr<const Model> modelOf(const ModelFiles& files)
    {
        return m_models.get(versionOf(files.model), [&] { return readPhotoModel(files.model, m_compute.device); });
    }

    std::shared_ptr<const Adapter> adapterOf(const ModelFiles& files, const Model& model)
    {
        const Path& file = files.adapter.file;
        if (files.backbone == model.input.backbone) {
            return nullptr;
        }
        // Regions are pooled on the CPU, and it is one small product.
        auto adapter = m_adapters.get(versionOf(file), [&] { return Adapter::read(TensorFile(file), at::kCPU); });
        adapter->requireEnds(files.backbone, model.input.backbone, file);
        return adapter;
    }

    std::shared_ptr<const Lexicon> lexiconOf(const CaptionRequest& request, const Model& model)
    {
        if (request.ownNames.empty() || model.settings.architecture.nameSlots == 0) {
            return nullptr;
        }
        return m_ownLexicon.with(request.ownNames, model.input.backbone, request.findWeights, m_compute,
                                 {.progress = request.progress, .stop = request.stop});
    }

    void loadBackbone(const ModelFiles& files, const Model& model, const WeightsFinder& findWeights)
    {
        if (m_backboneKey != backboneKey(files, model)) {
            m_backboneKey.clear();
            m_encoder.loadBackbone(files.backbone, findWeights, model.tunedBackbone);
            m_backboneKey = backboneKey(files, model);
        }
    }

    std::future<FeatureGrid> startBackbone(const CaptionRequest& request, const Model& model, std::launch when)
    {
        loadBackbone(request.files, model, request.findWeights);
        finish(request, "loading");
        return std::async(when, [&] { return m_encoder.encode(request.pixels); });
    }

    /// A GPU has room to run the backbone beside the detector, and that sets `grid`.
    std::shared_ptr<const std::vector<Region>> objectsOf(const CaptionRequest& request, const Model& model,
                                                         std::future<FeatureGrid>& grid)
    {
        return m_objects.get(request.photoKey.empty() ? "" : request.photoKey + " " + model.input.detector, [&] {
            m_encoder.loadDetector(model.input.detector, request.findWeights);
            finish(request, "loading");
            if (isOnGpu()) {
                grid = startBackbone(request, model, std::launch::async);
            }
            auto objects = m_encoder.detectAll({&request.pixels, 1}).front();
            request.stageDone("detector");
            return objects;
        });
    }

    std::shared_ptr<const BackboneOutput> backboneOutputOf(const CaptionRequest& request, const Model& model,
                                                           std::future<FeatureGrid>& grid)
    {
        return m_backboneOutputs.get(keyOf(request, backboneKey(request.files, model)), [&] {
            if (!grid.valid()) {
                grid = startBackbone(request, model, std::launch::deferred);
            }
            BackboneOutput seen{grid.get(), m_encoder.classifier()};
            request.stageDone("backbone");
            return seen;
        });
    }

    Compute m_compute;
    Tagger m_tagger;
    PhotoEncoder m_encoder;
    std::string m_backboneKey; ///< Empty while none is loaded.
    OwnLexicon m_ownLexicon;
    BoundedCache<Model> m_models{160 * mebibyte, bytesOfNetwork}; ///< Their packed copies come on top.
    BoundedCache<Adapter> m_adapters{64 * mebibyte, bytesOfNetwork};
    BoundedCache<std::vector<Region>> m_objects{mebibyte, bytesOfObjects};
    BoundedCache<BackboneOutput> m_backboneOutputs{192 * mebibyte, bytesOfBackboneOutput};
    BoundedCache<RegionSet> m_candidates{mebibyte, bytesOfRegions};
};

} // namespace

std::unique_ptr<Engine> createPipeline(const Compute& compute, const Path& tagger)
{
    return std::make_unique<Pipeline>(compute, tagger);
}

} // namespace cnm::inline engine_pipeline
