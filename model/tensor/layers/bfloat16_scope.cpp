#include "tensor/layers/bfloat16_scope.h"

#include "tensor/processor.h"

#include <utility>

namespace cnm::inline tensor {
namespace {

thread_local bool isReducing = false;

} // namespace

Bfloat16Scope::Bfloat16Scope(bool isWanted) : m_before(std::exchange(isReducing, isWanted && processorHasBFloat16())) {}

Bfloat16Scope::~Bfloat16Scope()
{
    isReducing = m_before;
}

bool Bfloat16Scope::suit(const Tensor& weight)
{
    constexpr int64_t smallestWorthIt = 30'000;
    return isReducing && weight.defined() && weight.is_cpu() && !weight.is_mkldnn() &&
           weight.numel() >= smallestWorthIt;
}

Tensor Bfloat16Scope::padded(const Tensor& rows)
{
    const int64_t count = rows.size(0);
    const int64_t multiple = count <= 256 ? 16 : 64;
    Tensor result = at::empty(
        {((count / multiple) + (count == 0 || count % multiple > 0 ? 1 : 0)) * multiple, rows.size(1)}, at::kBFloat16);
    result.slice(0, 0, count).copy_(rows.detach());
    result.slice(0, count).zero_();
    return result;
}

} // namespace cnm::inline tensor
