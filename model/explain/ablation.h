#pragma once

#include "explain/captioning.h"

namespace cnm::inline explain {

/// Fills in the ablation of each word of `trace`, which `task` gave. The caption is fed through once, as one batch with
/// a row for each hidden region and each muted module. A classical decoder has neither, and its trace stays as it is.
void measureAblation(const Model& model, const CaptionTask& task, Trace& trace);

/// [words, rows]: the probability of each word of `trace`, were the model to write it under each row's edits.
Tensor probabilitiesUnder(const Model& model, const std::vector<CaptionTask>& rows, const Trace& trace);

} // namespace cnm::inline explain
