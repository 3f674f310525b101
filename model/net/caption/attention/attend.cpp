#include "net/caption/attention/attend.h"

#include "net/caption/cpu_loops.h"
#include "net/caption/cpu_vectors.h"
#include "net/caption/layers.h"

#include <torch/csrc/autograd/custom_function.h>

namespace cnm {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Of a region that is pointed at. It leaves nothing to the other regions, nor to a sentinel.
constexpr float pointedLead = 1e4F;

/// One module of one row looking at one region. Each field counts vectors in a contiguous tensor.
struct Pairing {
    int64_t query;  ///< In [rows, modules].
    int64_t region; ///< In [photos, modules, regions].
    int64_t weight; ///< In [rows, modules, regions].
    int64_t module;
};

std::vector<Pairing> looksOf(const Tensor& readable, const Tensor& photoOfRow)
{
    const int64_t modules = readable.size(1);
    const int64_t regions = readable.size(2);
    const float* isReadable = readable.const_data_ptr<float>();
    const int64_t* photos = photoOfRow.const_data_ptr<int64_t>();
    std::vector<Pairing> looks;
    for (int64_t query = 0; query < photoOfRow.size(0) * modules; ++query) {
        const int64_t module = query % modules;
        const int64_t first = ((photos[query / modules] * modules) + module) * regions;
        for (int64_t region = 0; region < regions; ++region) {
            if (isReadable[first + region] > 0) {
                looks.push_back({query, first + region, (query * regions) + region, module});
            }
        }
    }
    return looks;
}

/// An empty scorer stands for dot products.
struct CpuAttention : torch::autograd::Function<CpuAttention> {
    static variable_list forward(AutogradContext* context, const Tensor& queryTensor, const Tensor& keyTensor,
                                 const Tensor& vectorTensor, const Tensor& scorerTensor, const Tensor& readable,
                                 const Tensor& photoOfRow, const Tensor& lead)
    {
        const auto looks = looksOf(readable, photoOfRow);
        const Vectors queries(queryTensor);
        const Vectors keys(keyTensor);
        const Vectors vectors(vectorTensor);
        const Vectors scorer(scorerTensor);
        const bool isAdditive = scorerTensor.numel() > 0;
        const Vectors activations(at::empty({isAdditive ? std::ssize(looks) : 0, keys.width}));
        const Vectors scores(at::full({photoOfRow.size(0), readable.size(1), readable.size(2)}, -1e9F));
        for (int64_t index = 0; const Pairing& look : looks) {
            if (isAdditive) {
                loops::tanhOfSum(keys[look.region], queries[look.query], activations[index], keys.width);
                scores.data[look.weight] = loops::dot(activations[index++], scorer[look.module], keys.width);
            } else {
                scores.data[look.weight] = loops::dot(keys[look.region], queries[look.query], keys.width);
            }
        }
        const Vectors weights((lead.numel() > 0 ? scores.tensor.add_(lead) : scores.tensor).softmax(2));
        const Vectors attended(at::zeros({photoOfRow.size(0), readable.size(1), vectors.width}));
        for (const Pairing& look : looks) {
            loops::addScaled(vectors[look.region], weights.data[look.weight], attended[look.query], vectors.width);
        }
        context->save_for_backward({activations.tensor, vectorTensor, scorerTensor, weights.tensor, readable,
                                    photoOfRow, queries.tensor, keys.tensor});
        return {weights.tensor, attended.tensor, scores.tensor};
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const auto saved = context->get_saved_variables();
        const Vectors activations(saved[0]);
        const Vectors vectors(saved[1]);
        const Vectors scorer(saved[2]);
        const Vectors weights(saved[3]);
        const auto looks = looksOf(saved[4], saved[5]);
        const Vectors ofAttended(gradients[1]);
        const Vectors ofWeights(gradients[0].clone());
        const Vectors ofVectors(at::zeros(vectors.tensor.sizes()));
        for (const Pairing& look : looks) {
            ofWeights.data[look.weight] += loops::dot(ofAttended[look.query], vectors[look.region], vectors.width);
            loops::addScaled(ofAttended[look.query], weights.data[look.weight], ofVectors[look.region], vectors.width);
        }

        const Vectors ofScores(weights.tensor * (ofWeights.tensor - (weights.tensor * ofWeights.tensor).sum(2, true)) +
                               gradients[2]);
        const Vectors queries(saved[6]);
        const Vectors keys(saved[7]);
        const bool isAdditive = scorer.tensor.numel() > 0;
        const Vectors ofQueries(at::zeros(queries.tensor.sizes()));
        const Vectors ofKeys(at::zeros(keys.tensor.sizes()));
        const Vectors ofScorer(at::zeros(scorer.tensor.sizes()));
        for (int64_t index = 0; const Pairing& look : looks) {
            const float ofScore = ofScores.data[look.weight];
            if (!isAdditive) {
                loops::addScaled(keys[look.region], ofScore, ofQueries[look.query], keys.width);
                loops::addScaled(queries[look.query], ofScore, ofKeys[look.region], keys.width);
                continue;
            }
            loops::addScaled(activations[index], ofScore, ofScorer[look.module], scorer.width);
            loops::addTanhGradient(activations[index++], scorer[look.module], ofScore, ofKeys[look.region],
                                   ofQueries[look.query], scorer.width);
        }
        return {ofQueries.tensor, ofKeys.tensor, ofVectors.tensor, ofScorer.tensor, Tensor(), Tensor(), Tensor()};
    }
};

/// [rows, 1, regions]
Tensor leadOf(const AttentionInput& input)
{
    return at::arange(input.readable.size(2), input.pointed.options()).eq(input.pointed.view({-1, 1, 1})) * pointedLead;
}

} // namespace

Attended attend(const AttentionInput& input)
{
    if (!input.queries.is_cpu()) {
        return attendWithTensorOperations(input);
    }
    const auto outputs =
        CpuAttention::apply(input.queries, input.keys, input.vectors,
                            input.scorer.defined() ? input.scorer : at::empty({0}), input.readable.contiguous(),
                            input.photoOfRow.contiguous(), input.pointed.defined() ? leadOf(input) : at::empty({0}));
    return {outputs[0], outputs[1], outputs[2]};
}

Attended attendWithTensorOperations(const AttentionInput& input)
{
    const auto byRow = [&](const Tensor& byPhoto) { return byPhoto.index_select(0, input.photoOfRow); };
    const Tensor matches =
        input.scorer.defined()
            ? (byRow(input.keys) + input.queries.unsqueeze(2)).tanh_().matmul(input.scorer.unsqueeze(2))
            : byRow(input.keys).matmul(input.queries.unsqueeze(3));
    Tensor scores = matches.squeeze(3) + maskToBias(byRow(input.readable));
    if (input.pointed.defined()) {
        scores = scores + leadOf(input);
    }
    const Tensor weights = scores.softmax(2);
    return {weights, weights.unsqueeze(2).matmul(byRow(input.vectors)).squeeze(2), scores};
}

Attended selfAttend(const Tensor& queryKeyValue, int64_t heads, const Tensor& bias, const RegionPacking& packing)
{
    const auto parts = packing.unpack(queryKeyValue).unflatten(2, {3, heads, -1}).permute({2, 0, 3, 1, 4}).unbind(0);
    const Tensor scores = parts[0].matmul(parts[1].transpose(2, 3)) / std::sqrt(parts[0].size(3)) + bias;
    const Tensor weights = scores.softmax(3);
    return {weights, packing.pack(weights.matmul(parts[2]).transpose(1, 2)).flatten(1), scores};
}

} // namespace cnm
