#include "net/caption/sequence_linear.h"

#include "net/one_dnn.h"

#include <torch/csrc/autograd/custom_function.h>

namespace cnm {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// The input and the output's gradient of each use so far, in turns. Copies of a list share its contents.
using Uses = c10::List<Tensor>;

/// Stands between the parameters and their uses, so autograd reaches it when every use has had its turn.
struct AllUses : torch::autograd::Function<AllUses> {
    static Tensor forward(AutogradContext* context, const Tensor& weight, const Tensor& /*bias*/, const Uses& uses)
    {
        context->set_materialize_grads(false);
        context->saved_data["uses"] = uses;
        return weight.detach();
    }

    static variable_list backward(AutogradContext* context, const variable_list& /*nothing*/)
    {
        const Uses uses = context->saved_data["uses"].toTensorList();
        std::vector<Tensor> inputs;
        std::vector<Tensor> gradients;
        for (size_t index = 0; index < uses.size(); index += 2) {
            inputs.push_back(uses.get(index));
            gradients.push_back(uses.get(index + 1));
        }
        uses.clear();
        if (inputs.empty()) {
            return variable_list(3);
        }
        const Tensor all = at::cat(gradients);
        return {all.t().mm(at::cat(inputs)), all.sum(0), Tensor()};
    }
};

struct OneUse : torch::autograd::Function<OneUse> {
    static Tensor forward(AutogradContext* context, const Tensor& input, const Tensor& weight, const Tensor& bias,
                          const Uses& uses)
    {
        context->save_for_backward({input, weight});
        context->saved_data["uses"] = uses;
        return at::linear(input, weight, bias);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const auto saved = context->get_saved_variables();
        const Uses uses = context->saved_data["uses"].toTensorList();
        uses.push_back(saved[0].detach());
        uses.push_back(gradients[0]);
        return {gradients[0].mm(saved[1]), Tensor(), Tensor(), Tensor()};
    }
};

} // namespace

SequenceLinear::SequenceLinear(Tensor weight, Tensor bias) : m_weight(std::move(weight)), m_bias(std::move(bias))
{
    if (m_weight.defined() && m_weight.requires_grad() && at::GradMode::is_enabled()) {
        m_weight = AllUses::apply(m_weight, m_bias, m_uses.emplace());
        m_bias = m_bias.detach();
    }
}

Tensor SequenceLinear::operator()(const Tensor& input) const
{
    return m_uses ? OneUse::apply(input, m_weight, m_bias, *m_uses) : applyLinear(input, m_weight, m_bias);
}

} // namespace cnm
