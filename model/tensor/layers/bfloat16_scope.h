#pragma once

#include "tensor/tensor.h"

namespace cnm::inline tensor {

/// While one lives, the large layers of a captioner on this thread multiply in bfloat16, if the processor has that. The
/// weights, the sums between layers and the updates stay float32.
class Bfloat16Scope {
public:
    explicit Bfloat16Scope(bool isWanted);
    ~Bfloat16Scope();
    Bfloat16Scope(const Bfloat16Scope&) = delete;
    Bfloat16Scope& operator=(const Bfloat16Scope&) = delete;

    [[nodiscard]] static bool suit(const Tensor& weight);

    /// In bfloat16, with rows of zeros added. oneDNN compiles a kernel for each shape, so there should be few.
    [[nodiscard]] static Tensor padded(const Tensor& rows);

private:
    bool m_before;
};

} // namespace cnm::inline tensor
