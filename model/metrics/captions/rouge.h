#pragma once

#include "text/tokeniser.h"

namespace cnm::inline metrics {

/// ROUGE-L of one caption as coco-caption computes it: the best precision and the best recall may be of different
/// references.
double rougeL(const Words& candidate, const std::vector<Words>& references);

} // namespace cnm::inline metrics
