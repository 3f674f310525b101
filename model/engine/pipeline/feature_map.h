#pragma once

#include "tensor/tensor.h"
#include "trace/trace.h"

namespace cnm::inline engine_pipeline {

/// Colours a backbone's [rows, columns, channels] cells by three principal components.
FeatureMap featureMapOf(const Tensor& cells);

} // namespace cnm::inline engine_pipeline
