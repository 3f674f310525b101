#include "captioner/attention/attend.h"

#include "tensor/layers/cpu_loops.h"
#include "tensor/layers/cpu_vectors.h"
#include "tensor/layers/layers.h"

#include <torch/csrc/autograd/custom_function.h>

namespace cnm::inline captioner {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Of a region that is pointed at. It leaves nothing to the other regions, nor to a sentinel.
constexpr float pointedLead = 1e4F;

/// One module of one row looking at one region. Each field counts vectors in a contiguous tensor.
struct InteractionKind {
    int64_t query;  ///< In [rows, modules].
    int64_t region; ///< In [photos, modules, regions].
    int64_t weight; ///< In [rows, modules, regions].
    int64_t module;
};

std::vector<InteractionKind> looksOf(const Tensor& readable, const Tensor& photoOfRow)
{
    const int64_t modules = readable.size(1);
    const int64_t regions = readable.size(2);
    const float* isReadable = readable.const_data_ptr<float>();
    const int64_t* photos = photoOfRow.const_data_ptr<int64_t>();
    std::vector<InteractionKind> looks;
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
        const RowPointers queries(queryTensor);
        const RowPointers keys(keyTensor);
        const RowPointers vectors(vectorTensor);
        const RowPointers scorer(scorerTensor);
        const bool isAdditive = scorerTensor.numel() > 0;
        const RowPointers activations(at::empty({isAdditive ? std::ssize(looks) : 0, keys.width}));
        const RowPointers scores(at::full({photoOfRow.size(0), readable.size(1), readable.size(2)}, -1e9F));
        for (int64_t index = 0; const InteractionKind& attentionStep : looks) {
            if (isAdditive) {
                loops::tanhOfSum(keys[attentionStep.region], queries[attentionStep.query], activations[index],
                                 keys.width);
                scores.data[attentionStep.weight] =
                    loops::dot(activations[index++], scorer[attentionStep.module], keys.width);
            } else {
                scores.data[attentionStep.weight] =
                    loops::dot(keys[attentionStep.region], queries[attentionStep.query], keys.width);
            }
        }
        const RowPointers weights((lead.numel() > 0 ? scores.tensor.add_(lead) : scores.tensor).softmax(2));
        const RowPointers attended(at::zeros({photoOfRow.size(0), readable.size(1), vectors.width}));
        for (const InteractionKind& attentionStep : looks) {
            loops::addScaled(vectors[attentionStep.region], weights.data[attentionStep.weight],
                             attended[attentionStep.query], vectors.width);
        }
        context->save_for_backward({activations.tensor, vectorTensor, scorerTensor, weights.tensor, readable,
                                    photoOfRow, queries.tensor, keys.tensor});
        return {weights.tensor, attended.tensor, scores.tensor};
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const auto saved = context->get_saved_variables();
        const RowPointers activations(saved[0]);
        const RowPointers vectors(saved[1]);
        const RowPointers scorer(saved[2]);
        const RowPointers weights(saved[3]);
        const auto looks = looksOf(saved[4], saved[5]);
        const RowPointers ofAttended(gradients[1]);
        const RowPointers ofWeights(gradients[0].clone());
        const RowPointers ofVectors(at::zeros(vectors.tensor.sizes()));
        for (const InteractionKind& attentionStep : looks) {
            ofWeights.data[attentionStep.weight] +=
                loops::dot(ofAttended[attentionStep.query], vectors[attentionStep.region], vectors.width);
            loops::addScaled(ofAttended[attentionStep.query], weights.data[attentionStep.weight],
                             ofVectors[attentionStep.region], vectors.width);
        }

        const RowPointers ofScores(
            weights.tensor * (ofWeights.tensor - (weights.tensor * ofWeights.tensor).sum(2, true)) + gradients[2]);
        const RowPointers queries(saved[6]);
        const RowPointers keys(saved[7]);
        const bool isAdditive = scorer.tensor.numel() > 0;
        const RowPointers ofQueries(at::zeros(queries.tensor.sizes()));
        const RowPointers ofKeys(at::zeros(keys.tensor.sizes()));
        const RowPointers ofScorer(at::zeros(scorer.tensor.sizes()));
        for (int64_t index = 0; const InteractionKind& attentionStep : looks) {
            const float ofScore = ofScores.data[attentionStep.weight];
            if (!isAdditive) {
                loops::addScaled(keys[attentionStep.region], ofScore, ofQueries[attentionStep.query], keys.width);
                loops::addScaled(queries[attentionStep.query], ofScore, ofKeys[attentionStep.region], keys.width);
                continue;
            }
            loops::addScaled(activations[index], ofScore, ofScorer[attentionStep.module], scorer.width);
            loops::addTanhGradient(activations[index++], scorer[attentionStep.module], ofScore,
                                   ofKeys[attentionStep.region], ofQueries[attentionStep.query], scorer.width);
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

} // namespace cnm::inline captioner
