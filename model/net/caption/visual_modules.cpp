#include "net/caption/visual_modules.h"

#include "net/vision/colour_grid.h"

namespace cnm {

VisualModules::VisualModules(Parameters& parameters, const Architecture& architecture)
    : m_heads(architecture.relationHeads), m_residual(architecture.relationResidual),
      m_object(parameters, "object", architecture.regionWidth, architecture.moduleWidth),
      m_attribute(parameters, "attribute", architecture.regionWidth, architecture.moduleWidth),
      m_colours(parameters, "attribute.colours", colourBins, architecture.moduleWidth),
      m_queryKeyValue(parameters, "relation.query_key_value", architecture.regionWidth, 3L * architecture.regionWidth),
      m_joinHeads(parameters, "relation.join_heads", architecture.regionWidth, architecture.regionWidth),
      m_relationHidden(parameters, "relation.hidden", architecture.regionWidth, architecture.regionWidth),
      m_relationOutput(parameters, "relation.output", architecture.regionWidth, architecture.moduleWidth)
{
}

VisualModules::Output VisualModules::operator()(const Tensor& regions, const RegionBatch& batch) const
{
    // The root of a histogram has length 1; this brings its entries to the size of the other inputs.
    const Tensor colours = (batch.colours * colourBins).sqrt();

    const auto parts = m_queryKeyValue(regions).unflatten(2, {3, m_heads, -1}).permute({2, 0, 3, 1, 4}).unbind(0);
    const Tensor scores = parts[0].matmul(parts[1].transpose(2, 3)) / std::sqrt(parts[0].size(3));
    const Tensor relations = (scores + maskToBias(batch.visible).unsqueeze(1).unsqueeze(1)).softmax(3);
    const Tensor context = m_joinHeads(relations.matmul(parts[2]).transpose(1, 2).flatten(2));
    const Tensor relation = m_relationOutput(m_relationHidden(m_residual ? regions + context : context).relu());

    return {leakyRelu(at::stack({m_object(regions), m_attribute(regions) + m_colours(colours), relation}, 1)),
            relations};
}

} // namespace cnm
