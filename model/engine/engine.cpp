#include "engine/engine.h"

#include "engine/bounded_cache.h"
#include "hub/catalogue.h"
#include "net/caption/captioning.h"
#include "net/vision/adapter.h"
#include "net/vision/detr.h"
#include "net/vision/region_proposal.h"

#include <malloc.h>

namespace cnm {
namespace {

constexpr size_t mebibyte = 1 << 20;

/// What one backbone made of one photo.
struct Sighting {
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

size_t bytesOfSighting(const Sighting& sighting)
{
    return sighting.grid.cells.nbytes() +
           (sighting.classifier.weight.defined() ? sighting.classifier.weight.nbytes() : 0);
}

/// Training or fitting may replace a file while the program runs.
std::string versionOf(const Path& file)
{
    std::error_code absent;
    return c10::str(file.string(), "@", std::filesystem::last_write_time(file, absent).time_since_epoch().count());
}

Model readPhotoModel(const Path& file, at::Device device)
{
    Model model = Model::read(TensorFile(file), device);
    if ((model.input.gridSide == 0 && model.input.detector != Detr::name) || !isBackbone(model.input.backbone)) {
        throw FileError(file, "it was trained on " + model.input.backbone +
                                  " features, which this program cannot compute, so it cannot take a new photo; cnm "
                                  "evaluate --traces explains the photos that have them");
    }
    if (model.input.features.width != publishedWeights(model.input.backbone).channels) {
        throw FileError(file, "its feature width is not that of " + model.input.backbone);
    }
    return model;
}

class Pipeline : public Engine {
public:
    explicit Pipeline(const EngineOptions& options)
        : m_compute(openCompute(options.compute)), m_tagger(Tagger::load(options.tagger))
    {
    }

    [[nodiscard]] std::string device() const override { return m_compute.description(); }

    void load(const CellFiles& cell, const WeightsFinder& findWeights) override
    {
        const auto model = modelOf(cell);
        adapterOf(cell, *model);
        if (model->input.gridSide == 0) {
            loadDetector(findWeights);
        }
        loadBackbone(cell, *model, findWeights);
    }

    Trace caption(const CaptionRequest& request) override
    {
        const auto model = modelOf(request.cell);
        const auto adapter = adapterOf(request.cell, *model);
        const int side = model->input.gridSide;
        const auto objects = side == 0 ? objectsOf(request) : nullptr;
        const auto sighting = sightingOf(request, *model);
        RegionSet regions =
            objects ? chosenRegions(candidateRegions(request.pixels, sighting->grid, *objects), model->settings.regions)
                    : gridRegions(sighting->grid, side);
        if (adapter) {
            regions.features = (*adapter)(regions.features, sighting->classifier).to(at::kCPU, at::kHalf);
        }
        finish(request, "regions");
        Trace trace =
            captionRegions(*model, {{regions, request.edits}}, {request.beamWidth, &m_tagger, request.stop}).front();
        finish(request, "captioner");
        trace.model.backbone = request.cell.backbone;
        trace.model.adapter = adapter ? adapter->kind() : "";
        trace.placeIn(request.image, request.width, request.height);
        return trace;
    }

private:
    static void finish(const CaptionRequest& request, const char* stage)
    {
        request.stageDone(stage);
        if (request.stop.stop_requested()) {
            throw Cancelled();
        }
    }

    static std::string backboneKey(const CellFiles& cell, const Model& model)
    {
        return model.tunedBackbone.empty() ? cell.backbone : versionOf(cell.model);
    }

    std::shared_ptr<const Model> modelOf(const CellFiles& cell)
    {
        return m_models.get(versionOf(cell.model), [&] { return readPhotoModel(cell.model, m_compute.device); });
    }

    std::shared_ptr<const Adapter> adapterOf(const CellFiles& cell, const Model& model)
    {
        const Path& file = cell.adapter.file;
        if (cell.backbone == model.input.backbone) {
            return nullptr;
        }
        auto adapter =
            m_adapters.get(versionOf(file), [&] { return Adapter::read(TensorFile(file), m_compute.device); });
        adapter->requireEnds(cell.backbone, model.input.backbone, file);
        return adapter;
    }

    void loadDetector(const WeightsFinder& findWeights)
    {
        if (!m_detector) {
            m_detector = std::make_unique<Detr>(TensorFile(findWeights(Detr::name)), m_compute);
        }
    }

    /// Only one is loaded at a time, since all ten would take 1.3 GB.
    void loadBackbone(const CellFiles& cell, const Model& model, const WeightsFinder& findWeights)
    {
        if (m_backbone && m_backboneKey == backboneKey(cell, model)) {
            return;
        }
        const Path file = findWeights(cell.backbone);
        m_backbone.reset();
        {
            const TensorFile published(file);
            m_classifier = classifierOf(cell.backbone, published);
            m_backbone = cnm::loadBackbone(cell.backbone, published, m_compute, model.tunedBackbone);
        }
        m_backboneKey = backboneKey(cell, model);
        malloc_trim(0); // The allocator would keep the last backbone's memory, and the file's.
    }

    std::shared_ptr<const std::vector<Region>> objectsOf(const CaptionRequest& request)
    {
        return m_objects.get(request.photoKey, [&] {
            loadDetector(request.findWeights);
            finish(request, "loading");
            auto objects = m_detector->detect(request.pixels, minCandidateScore);
            request.stageDone("detector");
            return objects;
        });
    }

    std::shared_ptr<const Sighting> sightingOf(const CaptionRequest& request, const Model& model)
    {
        const std::string key =
            request.photoKey.empty() ? "" : request.photoKey + " " + backboneKey(request.cell, model);
        return m_sightings.get(key, [&] {
            loadBackbone(request.cell, model, request.findWeights);
            finish(request, "loading");
            Sighting sighting{m_backbone->see(request.pixels), m_classifier};
            request.stageDone("backbone");
            return sighting;
        });
    }

    Compute m_compute;
    Tagger m_tagger;
    std::unique_ptr<Detr> m_detector;
    std::unique_ptr<Backbone> m_backbone;
    std::string m_backboneKey;
    Classifier m_classifier;
    BoundedCache<Model> m_models{256 * mebibyte, bytesOfNetwork};
    BoundedCache<Adapter> m_adapters{64 * mebibyte, bytesOfNetwork};
    BoundedCache<std::vector<Region>> m_objects{mebibyte, bytesOfObjects};
    BoundedCache<Sighting> m_sightings{192 * mebibyte, bytesOfSighting};
};

} // namespace

std::unique_ptr<Engine> createEngine(const EngineOptions& options)
{
    return std::make_unique<Pipeline>(options);
}

} // namespace cnm
