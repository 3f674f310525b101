#include "net/caption/visual_modules.h"

#include "net/caption/attention/attend.h"
#include "net/caption/pair_geometry.h"
#include "net/vision/colour_grid.h"

namespace cnm {
namespace {

/// The visible regions of a set, or all visible ones for a photo that has none in it.
Tensor visibleOf(const Tensor& isInSet, const Tensor& visible)
{
    const Tensor own = isInSet * visible;
    return own + (visible * (1 - own.amax(1, true)));
}

} // namespace

VisualModules::VisualModules(Parameters& parameters, const Architecture& architecture, int64_t regionWidth)
    : m_heads(architecture.relationHeads), m_residual(architecture.relationResidual)
{
    const auto has = [&](Module module) { return std::ranges::count(architecture.visualModules(), module) > 0; };
    if (has(Module::Object)) {
        m_object = Dense(parameters, "object", regionWidth, architecture.moduleWidth);
    }
    if (has(Module::Attribute)) {
        m_attribute = Dense(parameters, "attribute", regionWidth, architecture.moduleWidth);
        if (!architecture.rawRegions) {
            m_colours = Dense(parameters, "attribute.colours", colourBins, architecture.moduleWidth);
        }
    }
    if (has(Module::Relation)) {
        if (regionWidth % m_heads != 0) {
            throw Error(c10::str("regions of width ", regionWidth, " cannot be shared among ", m_heads,
                                 " heads, so change relation_heads"));
        }
        m_queryKeyValue = Dense(parameters, "relation.query_key_value", regionWidth, 3 * regionWidth);
        m_joinHeads = Dense(parameters, "relation.join_heads", regionWidth, regionWidth);
        m_relationHidden = Dense(parameters, "relation.hidden", regionWidth, regionWidth);
        m_relationOutput = Dense(parameters, "relation.output", regionWidth, architecture.moduleWidth);
        if (architecture.pairGeometry) {
            constexpr int64_t pairWidth = 24;
            m_pairHidden = Dense(parameters, "relation.pair_hidden", pairGeometryWidth, pairWidth);
            m_pairLogits = Dense(parameters, "relation.pair_logits", pairWidth, m_heads);
        }
    }
}

VisualModules::Output VisualModules::operator()(const Tensor& regions, const RegionBatch& batch,
                                                const RegionPacking& packing) const
{
    const Tensor objects = visibleOf(1 - batch.forAttributes, batch.visible);
    std::vector<Tensor> vectors;
    std::vector<Tensor> readable;
    Tensor relations;
    if (m_object.exists()) {
        vectors.push_back(m_object(regions));
        readable.push_back(objects);
    }
    if (m_attribute.exists()) {
        vectors.push_back(m_attribute(regions));
        readable.push_back(visibleOf(batch.forAttributes, batch.visible));
        if (m_colours.exists()) {
            // The root of a histogram has length 1; this brings its entries to the size of the other inputs.
            vectors.back() = vectors.back() + m_colours((packing.pack(batch.colours) * colourBins).sqrt());
        }
    }
    if (m_queryKeyValue.exists()) {
        std::tie(vectors.emplace_back(), relations) = relate(regions, objects, batch.boxes, packing);
        readable.push_back(objects);
    }
    std::ranges::transform(vectors, vectors.begin(), leakyRelu);
    return {vectors, at::stack(readable, 1), relations};
}

std::pair<Tensor, Tensor> VisualModules::relate(const Tensor& regions, const Tensor& readable, const Tensor& boxes,
                                                const RegionPacking& packing) const
{
    Tensor bias = maskToBias(readable).unsqueeze(1).unsqueeze(1);
    if (m_pairHidden.exists()) {
        bias = bias + m_pairLogits(m_pairHidden(pairGeometryOf(boxes)).relu()).permute({0, 3, 1, 2});
    }
    const Attended related = selfAttend(m_queryKeyValue(regions), m_heads, bias, packing);
    const Tensor context = m_joinHeads(related.vectors);
    return {m_relationOutput(m_relationHidden(m_residual ? regions + context : context).relu()),
            related.weights * readable.unsqueeze(1).unsqueeze(3)};
}

} // namespace cnm
