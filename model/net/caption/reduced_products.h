#pragma once

#include "net/tensor.h"

namespace cnm {

/// While one lives, the large layers of a captioner on this thread multiply in bfloat16, if the processor has that. The
/// weights, the sums between layers and the updates stay float32.
class ReducedProducts {
public:
    explicit ReducedProducts(bool isWanted);
    ~ReducedProducts();
    ReducedProducts(const ReducedProducts&) = delete;
    ReducedProducts& operator=(const ReducedProducts&) = delete;

    [[nodiscard]] static bool suit(const Tensor& weight);

    /// In bfloat16, with rows of zeros added. oneDNN compiles a kernel for each shape, so there should be few.
    [[nodiscard]] static Tensor padded(const Tensor& rows);

private:
    bool m_before;
};

} // namespace cnm
