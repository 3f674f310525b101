#pragma once

/// What oneDNN can use of this processor, which its variable ONEDNN_MAX_CPU_ISA may limit.
namespace cnm::inline tensor {

bool processorHasAvx2();
bool processorHasBFloat16();

/// Instructions that sum products of bytes in 32 bits.
bool processorHasVnni();

} // namespace cnm::inline tensor
