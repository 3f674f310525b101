#include "vision/naming/text_vectors.h"

#include "vision/backbones/siglip.h"
#include "vision/naming/word_pieces.h"

namespace cnm::inline vision {
namespace {

constexpr int64_t namesPerPass = 8;

} // namespace

Tensor textVectorsOf(const Words& names, const WeightsFinder& findWeights, const Compute& compute,
                     const Monitor& monitor)
{
    Words texts;
    for (std::string name : names) {
        std::ranges::replace(name, '-', ' '); // The tokeniser would join its two sides.
        texts.push_back("a photo of a " + name + ".");
    }
    const Tensor pieces = at::full({std::ssize(names), SiglipText::length}, SiglipText::endPiece, at::kLong);
    for (int64_t row = 0; const auto& ids : wordPiecesOf(texts, findWeights(wordPiecesName))) {
        std::copy_n(ids.begin(), std::min(std::ssize(ids), SiglipText::length - 1), pieces[row++].data_ptr<int64_t>());
    }
    const TensorFile weights(findWeights(textTowerName));
    // Not in int8: all text vectors point much the same way, and the small differences are what matters.
    const SiglipText tower({&weights, {compute.device, compute.visionType}});
    std::vector<Tensor> vectors;
    for (int64_t done = 0; const Tensor& some : pieces.split(namesPerPass)) {
        throwIfStopped(monitor.stop);
        vectors.push_back(tower(some));
        monitor.progress({"Reading names", done += some.size(0), pieces.size(0)});
    }
    return at::cat(vectors);
}

} // namespace cnm::inline vision
