#include "captioner/attention/attend.h"
#include "captioner/attention/network.h"

namespace cnm::inline captioner {
namespace {

class Norm {
public:
    Norm(const AttentionSetup& place, const std::string& part, int64_t width)
        : m_extraGain(place.parameters->get(place.name + "." + part + ".extra_gain", {width}, 0)),
          m_bias(place.parameters->get(place.name + "." + part + ".bias", {width}, 0))
    {
    }

    Tensor operator()(const Tensor& input) const
    {
        return at::layer_norm(input, m_bias.sizes(), m_extraGain + 1, m_bias);
    }

private:
    Tensor m_extraGain;
    Tensor m_bias;
};

struct RefinerLayer {
    Norm norm;
    Dense queryKeyValue;
    Dense informationAndGate;
};

struct Source {
    std::vector<RefinerLayer> refiner;
    Norm closingNorm;
    Dense keyValue;
    Dense informationAndGate;
};

/// Huang et al. 2019. The regions first attend to each other; a gate then judges each result against its query.
class AttentionOnAttention : public AttentionNetwork {
public:
    explicit AttentionOnAttention(const AttentionSetup& place)
        : m_heads(place.architecture.attentionHeads), m_queryNorm(place, "query_norm", place.architecture.hiddenWidth),
          m_queries(
              place.dense("head_queries", place.architecture.hiddenWidth, std::ssize(place.sources) * place.width))
    {
        const int64_t width = place.width;
        for (const std::string& source : place.sources) {
            std::vector<RefinerLayer> refiner;
            for (int layer = 0; layer < place.architecture.refinerLayers; ++layer) {
                const std::string name = c10::str(source, ".refiner.", layer);
                refiner.push_back({{place, name + ".norm", width},
                                   place.dense(name + ".query_key_value", width, 3 * width),
                                   place.dense(name + ".gate", 2 * width, 2 * width)});
            }
            m_sources.push_back({refiner,
                                 {place, source + ".norm", width},
                                 place.dense(source + ".key_value", width, 2 * width),
                                 place.dense(source + ".gate", width + place.architecture.hiddenWidth, 2 * width)});
        }
    }

    [[nodiscard]] AttentionMemory refine(const AttentionMemory& memory, const Dropout& dropout) const override
    {
        AttentionMemory refined = memory;
        for (int64_t index = 0; const Source& source : m_sources) {
            const Tensor bias = maskToBias(memory.readable.select(1, index)).unsqueeze(1).unsqueeze(1);
            Tensor& vectors = refined.packed[static_cast<size_t>(index++)];
            for (const RefinerLayer& layer : source.refiner) {
                const Tensor queries = layer.norm(vectors);
                const Tensor found = selfAttend(layer.queryKeyValue(queries), m_heads, bias, *memory.packing).vectors;
                const auto halves = layer.informationAndGate(at::cat({found, queries}, 1)).chunk(2, 1);
                vectors = vectors + dropout(halves[0] * halves[1].sigmoid());
            }
            vectors = source.closingNorm(vectors);
        }
        refined.vectors = padded(refined.packed, *memory.packing);
        return refined;
    }

    [[nodiscard]] AttentionStep begin(const AttentionMemory& memory) const override
    {
        std::vector<Tensor> keyValues;
        std::vector<SequenceLinear> gates;
        for (const Source& source : m_sources) {
            keyValues.push_back(source.keyValue(memory.packed[keyValues.size()]));
            gates.push_back(source.informationAndGate.forSequence());
        }
        // To attend(), each head of each source is a source of its own.
        const Tensor byHead = padded(keyValues, *memory.packing)
                                  .unflatten(3, {2, m_heads, -1})
                                  .permute({3, 0, 1, 4, 2, 5})
                                  .flatten(2, 3)
                                  .contiguous();
        const AttentionInput fixed{.keys = byHead[0] / std::sqrt(byHead.size(4)),
                                   .vectors = byHead[1],
                                   .readable = memory.readable.repeat_interleave(m_heads, 1)};
        return [fixed, gates, norm = m_queryNorm, queriesOf = m_queries.forSequence()](const AttentionQuery& query) {
            AttentionInput input = fixed;
            input.queries = queriesOf(norm(query.state)).view({-1, fixed.keys.size(1), fixed.keys.size(3)});
            input.photoOfRow = query.photoOfRow;
            input.pointed = query.pointed;
            const Attended attended = attend(input);
            std::vector<Tensor> judged = attended.vectors.view({query.state.size(0), std::ssize(gates), -1}).unbind(1);
            std::ranges::transform(gates, judged, judged.begin(), [&](const SequenceLinear& gate, const Tensor& found) {
                return gate(at::cat({found, query.state}, 1));
            });
            const auto halves = at::stack(judged, 1).chunk(2, 2);
            const Tensor gate = halves[1].sigmoid();
            const Tensor heads = attended.weights.unflatten(1, {std::ssize(gates), -1});
            return AttentionOutput{
                .weights = heads.mean(2), .vectors = halves[0] * gate, .gate = gate.mean(2), .heads = heads};
        };
    }

private:
    int64_t m_heads;
    Norm m_queryNorm;
    Dense m_queries;
    std::vector<Source> m_sources;
};

} // namespace

SharedAttention attentionOnAttention(const AttentionSetup& place)
{
    return std::make_shared<AttentionOnAttention>(place);
}

} // namespace cnm::inline captioner
