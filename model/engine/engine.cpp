#include "engine/pipeline.h"

namespace cnm {
namespace {

class FallingBack : public Engine {
    // First, since its type must be deduced before it is used.
    auto attempt(const auto& work)
    {
        try {
            return work();
        } catch (const c10::Error&) {
            m_compute = fallBackToCpu(m_compute, m_options.compute);
        }
        m_pipeline = createPipeline(m_compute, m_options.tagger);
        m_options.deviceChanged(device());
        return work();
    }

public:
    explicit FallingBack(EngineOptions options)
        : m_compute(openCompute(options.compute)), m_options(std::move(options)),
          m_pipeline(createPipeline(m_compute, m_options.tagger))
    {
    }

    [[nodiscard]] std::string device() const override { return m_pipeline->device(); }
    [[nodiscard]] std::string precision() const override { return m_pipeline->precision(); }
    [[nodiscard]] size_t groupSize() const override { return m_pipeline->groupSize(); }

    void load(const CellFiles& cell, const WeightsFinder& findWeights) override
    {
        attempt([&] { m_pipeline->load(cell, findWeights); });
    }

    Trace caption(const CaptionRequest& request) override
    {
        return attempt([&] { return m_pipeline->caption(request); });
    }

    std::vector<CaptionOutcome> captionGroup(const std::vector<CaptionRequest>& requests) override
    {
        return attempt([&] { return m_pipeline->captionGroup(requests); });
    }

private:
    Compute m_compute;
    EngineOptions m_options;
    std::unique_ptr<Engine> m_pipeline;
};

} // namespace

std::unique_ptr<Engine> createEngine(const EngineOptions& options)
{
    return std::make_unique<FallingBack>(options);
}

} // namespace cnm
