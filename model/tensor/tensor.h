#pragma once

// The part of LibTorch that we use. <torch/torch.h> takes four times as long to compile.
#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <ATen/TensorOperators.h>

#include <map>
#include <string>
#include <vector>

namespace cnm::inline tensor {

using Tensor = at::Tensor;
using NamedTensors = std::map<std::string, Tensor>;

/// A CPU copy of `values`. One dimension of `shape` may be -1.
template <typename T>
Tensor toTensor(const std::vector<T>& values, at::IntArrayRef shape = {-1})
{
    const Tensor tensor = at::empty({std::ssize(values)}, c10::CppTypeToScalarType<T>::value);
    std::copy(values.begin(), values.end(), tensor.data_ptr<T>());
    return tensor.view(shape);
}

/// The elements of a tensor on any device, in row-major order.
template <typename T>
std::vector<T> toVector(const Tensor& tensor)
{
    const Tensor flat = tensor.detach().to(at::kCPU, c10::CppTypeToScalarType<T>::value).contiguous();
    return {flat.data_ptr<T>(), flat.data_ptr<T>() + flat.numel()};
}

} // namespace cnm::inline tensor
