#pragma once

#include "net/tensor.h"

/// Additive attention (the paper's Eq. 7 and Table 10), for all visual modules at once.
namespace cnm {

struct AttentionInput {
    Tensor queries;    ///< [rows, modules, attentionWidth]
    Tensor keys;       ///< [photos, modules, regions, attentionWidth]
    Tensor vectors;    ///< [photos, modules, regions, moduleWidth]
    Tensor scorer;     ///< [modules, attentionWidth]
    Tensor readable;   ///< [photos, modules, regions]: 1 where the module may look.
    Tensor photoOfRow; ///< [rows]
};

struct Attended {
    Tensor weights; ///< [rows, modules, regions]
    Tensor vectors; ///< [rows, modules, moduleWidth]
};

/// On the CPU this skips padding and copies no photo for its rows. Elsewhere it is attendWithTensorOperations().
Attended attend(const AttentionInput& input);

Attended attendWithTensorOperations(const AttentionInput& input);

} // namespace cnm
