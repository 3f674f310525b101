#pragma once

#include "base/error.h"
#include "text/tokeniser.h"

#include <cstdint>

namespace cnm::inline vision {

/// Cuts texts by the SentencePiece model in this file. The end is not marked.
std::vector<std::vector<int64_t>> wordPiecesOf(const Words& texts, const Path& model);

} // namespace cnm::inline vision
