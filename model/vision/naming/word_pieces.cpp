#include "vision/naming/word_pieces.h"

#include <sentencepiece_processor.h>

namespace cnm::inline vision {

std::vector<std::vector<int64_t>> wordPiecesOf(const Words& texts, const Path& model)
{
    sentencepiece::SentencePieceProcessor processor;
    if (const auto status = processor.Load(model.string()); !status.ok()) {
        throw FileError(model, "the file is damaged (" + status.ToString() + ")");
    }
    std::vector<std::vector<int64_t>> pieces;
    for (const std::string& text : texts) {
        const std::vector<int> ids = processor.EncodeAsIds(text);
        pieces.emplace_back(ids.begin(), ids.end());
    }
    return pieces;
}

} // namespace cnm::inline vision
