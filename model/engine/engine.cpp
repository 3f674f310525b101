#include "engine/engine.h"

#include "net/caption/captioning.h"
#include "net/vision/detr.h"
#include "net/vision/region_proposal.h"

namespace cnm {
namespace {

Model readPhotoModel(const Path& file, at::Device device)
{
    Model model = Model::read(TensorFile(file), device);
    if (model.input.detector != Detr::name || std::ranges::count(backboneNames(), model.input.backbone) == 0) {
        throw FileError(file, "it was trained on " + model.input.backbone +
                                  " features, which this program cannot compute, so it cannot take a new photo; cnm "
                                  "evaluate --traces explains the photos that have them");
    }
    return model;
}

class Pipeline : public Engine {
public:
    explicit Pipeline(const EngineOptions& options)
        : m_modelFile(options.model), m_compute(openCompute(options.compute)),
          m_model(readPhotoModel(options.model, m_compute.device)), m_tagger(Tagger::load(options.tagger))
    {
    }

    void useModel(const Path& file) override
    {
        Model model = readPhotoModel(file, m_compute.device);
        if (model.input.backbone != m_model.input.backbone) {
            m_backbone.reset();
        }
        m_model = std::move(model);
        m_modelFile = file;
    }

    [[nodiscard]] std::string device() const override { return m_compute.description(); }

    [[nodiscard]] ModelIdentity model() const override { return m_model.identity(); }

    void loadVision(const std::function<Path(const std::string&)>& findWeights) override
    {
        if (!m_detector) {
            m_detector = std::make_unique<Detr>(TensorFile(findWeights(m_model.input.detector)), m_compute);
        }
        if (!m_backbone) {
            m_backbone = loadBackbone(m_model.input.backbone, findWeights(m_model.input.backbone), m_compute);
        }
    }

    Trace caption(const CaptionRequest& request) override
    {
        if (!m_detector || !m_backbone) {
            throw std::logic_error("loadVision() must come before caption()");
        }
        const auto finish = [&](const char* stage) {
            request.stageDone(stage);
            if (request.stop.stop_requested()) {
                throw Cancelled();
            }
        };
        auto objects = m_detector->detect(request.pixels, minCandidateScore);
        finish("detector");
        const FeatureGrid grid = m_backbone->see(request.pixels);
        finish("backbone");
        if (grid.whole.size(0) != m_model.input.features.width) {
            throw FileError(m_modelFile, "its feature width is not that of " + m_model.input.backbone);
        }
        const RegionSet regions =
            chosenRegions(candidateRegions(request.pixels, grid, std::move(objects)), m_model.settings.regions);
        finish("regions");
        Trace trace =
            captionRegions(m_model, {{regions, request.edits}}, {request.beamWidth, &m_tagger, request.stop}).front();
        finish("captioner");

        trace.placeIn(request.image, request.width, request.height);
        return trace;
    }

private:
    Path m_modelFile;
    Compute m_compute;
    Model m_model;
    Tagger m_tagger;
    std::unique_ptr<Detr> m_detector;
    std::unique_ptr<Backbone> m_backbone;
};

} // namespace

std::unique_ptr<Engine> createEngine(const EngineOptions& options)
{
    return std::make_unique<Pipeline>(options);
}

} // namespace cnm
