#pragma once

#include "metrics/captions/model_comparison.h"
#include "train/evaluation/evaluation.h"

namespace cnm::inline train {

/// Captions the same photos with another model, as it is, and tests the difference. `own` is the job's evaluation.
ModelComparison compareWithRival(const Evaluation& own, const EvaluationJob& job, const Path& rival,
                                 const Monitor& monitor);

} // namespace cnm::inline train
