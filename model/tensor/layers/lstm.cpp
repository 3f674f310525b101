#include "tensor/layers/lstm.h"

#include "tensor/layers/cpu_loops.h"
#include "tensor/layers/cpu_vectors.h"

#include <torch/csrc/autograd/custom_function.h>

namespace cnm::inline tensor {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct CpuLstm : torch::autograd::Function<CpuLstm> {
    static variable_list forward(AutogradContext* context, const Tensor& gateTensor, const Tensor& cellTensor)
    {
        const RowPointers gates(gateTensor);
        const RowPointers cellBefore(cellTensor);
        const RowPointers saved(at::empty({cellTensor.size(0), 5 * cellBefore.width}));
        const RowPointers hidden(at::empty(cellTensor.sizes()));
        const RowPointers cell(at::empty(cellTensor.sizes()));
        for (int64_t row = 0; row < cellTensor.size(0); ++row) {
            loops::lstmForward(gates[row], cellBefore[row], saved[row], hidden[row], cell[row], cell.width);
        }
        context->save_for_backward({saved.tensor, cellTensor});
        return {hidden.tensor, cell.tensor};
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const auto tensors = context->get_saved_variables();
        const RowPointers saved(tensors[0]);
        const RowPointers cellBefore(tensors[1]);
        const RowPointers ofHidden(gradients[0]);
        const RowPointers ofCell(gradients[1]);
        const int64_t rows = cellBefore.tensor.size(0);
        const RowPointers ofGates(at::empty({rows, 4 * cellBefore.width}));
        const RowPointers ofCellBefore(at::empty({rows, cellBefore.width}));
        for (int64_t row = 0; row < rows; ++row) {
            loops::lstmBackward(saved[row], cellBefore[row], ofHidden[row], ofCell[row], ofGates[row],
                                ofCellBefore[row], cellBefore.width);
        }
        return {ofGates.tensor, ofCellBefore.tensor};
    }
};

} // namespace

LstmState advanceLstm(const Tensor& gates, const LstmState& before)
{
    if (!gates.is_cpu()) {
        return advanceLstmWithTensorOperations(gates, before);
    }
    const auto outputs = CpuLstm::apply(gates, before.cell);
    return {outputs[0], outputs[1]};
}

LstmState advanceLstmWithTensorOperations(const Tensor& gates, const LstmState& before)
{
    const auto opened = gates.sigmoid().chunk(4, 1);
    const Tensor cell = (opened[0] * before.cell).addcmul(opened[1], gates.chunk(4, 1)[2].tanh());
    return {opened[3] * cell.tanh(), cell};
}

} // namespace cnm::inline tensor
