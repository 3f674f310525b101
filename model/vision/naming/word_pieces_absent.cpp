#include "vision/naming/word_pieces.h"

namespace cnm::inline vision {

std::vector<std::vector<int64_t>> wordPiecesOf(const Words& /*texts*/, const Path& /*model*/)
{
    throw Error("the server build cannot read new names, so use the full build");
}

} // namespace cnm::inline vision
