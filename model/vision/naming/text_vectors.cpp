#include "vision/naming/text_vectors.h"

#include "text/lexicon_entry.h"
#include "vision/backbones/siglip.h"
#include "vision/naming/word_pieces.h"

#include <fstream>

namespace cnm::inline vision {
namespace {

constexpr int64_t textsPerPass = 8;
constexpr int64_t endPiece = 1;

/// [texts, 64]. The towers were trained without a mask, so the padding must be there.
Tensor piecesOf(Words texts, const TextMatching& matching, const WeightsFinder& findWeights)
{
    for (std::string& text : texts) {
        text = lowerCase(text);
        if (!matching.isSiglip2) {
            std::ranges::replace(text, '-', ' ');
            std::erase_if(text, [](char letter) {
                return std::string_view(R"(!"#$%&'()*+,./:;<=>?@[\]^_`{|}~)").find(letter) != std::string_view::npos;
            });
        }
    }
    const Tensor pieces =
        at::full({std::ssize(texts), SiglipText::length}, matching.isSiglip2 ? 0 : endPiece, at::kLong);
    for (int64_t row = 0; auto ids : wordPiecesOf(texts, findWeights(matching.wordPieces))) {
        ids.resize(std::min<size_t>(ids.size(), SiglipText::length - 1));
        ids.push_back(endPiece);
        std::ranges::copy(ids, pieces[row++].data_ptr<int64_t>());
    }
    return pieces;
}

/// Rows of SigLIP 2's table, from the few blocks that hold them.
class TokenBlocks {
public:
    explicit TokenBlocks(const WeightsFinder& findWeights) : m_findWeights(findWeights) {}

    Tensor operator()(const Tensor& rows)
    {
        std::vector<Tensor> vectors;
        for (const int64_t row : toVector<int64_t>(rows)) {
            vectors.push_back(blockAt(row / rowsPerTokenBlock)[row % rowsPerTokenBlock]);
        }
        return at::stack(vectors).unflatten(0, rows.sizes());
    }

private:
    const Tensor& blockAt(int64_t index)
    {
        Tensor& block = m_blocks[index];
        if (!block.defined()) {
            const std::string name = tokenBlockName(index);
            const PublishedWeights& published = publishedWeights(name);
            const Path file = m_findWeights(published.name);
            const bool isWholeFile = std::cmp_greater(std::filesystem::file_size(file), published.bytes);
            block = at::empty({published.bytes}, at::kByte).view(at::kFloat).view({-1, published.channels});
            std::ifstream stream(file, std::ios::binary);
            if (!stream.seekg(isWholeFile && published.part ? published.part->firstByte : 0)
                     .read(static_cast<char*>(block.data_ptr()), published.bytes)) {
                throw FileError(file, "it was removed or changed while it was in use");
            }
        }
        return block;
    }

    const WeightsFinder& m_findWeights;
    std::map<int64_t, Tensor> m_blocks;
};

} // namespace

Tensor textVectorsOf(const Words& entries, const TextMatching& matching, const WeightsFinder& findWeights,
                     const Compute& compute, const Monitor& monitor)
{
    Words texts;
    std::vector<int64_t> promptCounts;
    for (const std::string& entry : entries) {
        const Words prompts = LexiconEntry::parse(entry).prompts();
        std::ranges::copy(prompts, std::back_inserter(texts));
        promptCounts.push_back(std::ssize(prompts));
    }
    const Tensor pieces = piecesOf(texts, matching, findWeights);
    const TensorFile weights(findWeights(matching.tower));
    TokenBlocks blocks(findWeights);
    const auto embedded = [&](const Tensor& some) {
        if (matching.isSiglip2) {
            return blocks(some + SiglipText::length) + blocks(at::arange(SiglipText::length));
        }
        return at::embedding(weights.tensor("text_model.embeddings.token_embedding.weight"), some) +
               weights.tensor("text_model.embeddings.position_embedding.weight");
    };
    // Not in int8: all text vectors point much the same way, and the small differences are what matters.
    const SiglipText tower({&weights, {compute.device, compute.visionType}});
    std::vector<Tensor> vectors;
    for (int64_t done = 0; const Tensor& some : pieces.split(textsPerPass)) {
        throwIfStopped(monitor.stop);
        vectors.push_back(tower(embedded(some)));
        monitor.progress({"Reading names", done += some.size(0), pieces.size(0)});
    }
    vectors = at::cat(vectors).split_with_sizes(promptCounts);
    std::ranges::transform(vectors, vectors.begin(), [](const Tensor& ofPrompts) { return ofPrompts.mean(0); });
    return at::stack(vectors);
}

} // namespace cnm::inline vision
