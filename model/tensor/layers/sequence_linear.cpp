#include "tensor/layers/sequence_linear.h"

#include "tensor/layers/bfloat16_scope.h"
#include "tensor/one_dnn.h"

#include <torch/csrc/autograd/custom_function.h>

namespace cnm::inline tensor {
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
        if (all.scalar_type() == at::kBFloat16) {
            const Tensor padded = Bfloat16Scope::padded(all);
            return {padded.t().mm(Bfloat16Scope::padded(at::cat(inputs))).to(at::kFloat), all.to(at::kFloat).sum(0),
                    Tensor()};
        }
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

Tensor reducedLinear(const Tensor& padded, int64_t rows, const Tensor& weight, const Tensor& bias)
{
    return padded.mm(weight.t()).slice(0, 0, rows).to(at::kFloat).add_(bias);
}

struct OneReducedUse : torch::autograd::Function<OneReducedUse> {
    static Tensor forward(AutogradContext* context, const Tensor& input, const Tensor& /*weight*/,
                          const Tensor& reduced, const Tensor& bias, const Uses& uses)
    {
        const Tensor padded = Bfloat16Scope::padded(input);
        context->save_for_backward({padded, reduced});
        context->saved_data["uses"] = uses;
        context->saved_data["input_learns"] = input.requires_grad();
        return reducedLinear(padded, input.size(0), reduced, bias);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const auto saved = context->get_saved_variables();
        const int64_t rows = gradients[0].size(0);
        const Tensor padded = Bfloat16Scope::padded(gradients[0]);
        const Uses uses = context->saved_data["uses"].toTensorList();
        uses.push_back(saved[0].slice(0, 0, rows));
        uses.push_back(padded.slice(0, 0, rows));
        variable_list result(5);
        if (context->saved_data["input_learns"].toBool()) {
            result[0] = padded.mm(saved[1]).slice(0, 0, rows).to(at::kFloat);
        }
        return result;
    }
};

} // namespace

SequenceLinear::SequenceLinear(Tensor weight, Tensor bias) : m_weight(std::move(weight)), m_bias(std::move(bias))
{
    const bool learns = m_weight.defined() && m_weight.requires_grad() && at::GradMode::is_enabled();
    // A fixed layer must still pass gradients on, as when an adapter is trained.
    if (Bfloat16Scope::suit(m_weight) && (learns || !at::GradMode::is_enabled())) {
        m_reduced = m_weight.detach().to(at::kBFloat16);
    }
    if (learns) {
        m_weight = AllUses::apply(m_weight, m_bias, m_uses.emplace());
        m_bias = m_bias.detach();
    }
}

Tensor SequenceLinear::operator()(const Tensor& input) const
{
    if (m_reduced.defined()) {
        return m_uses ? OneReducedUse::apply(input, m_weight, m_reduced, m_bias, *m_uses)
                      : reducedLinear(Bfloat16Scope::padded(input), input.size(0), m_reduced, m_bias);
    }
    return m_uses ? OneUse::apply(input, m_weight, m_bias, *m_uses) : applyLinear(input, m_weight, m_bias);
}

Tensor linearOnce(const Tensor& input, const Tensor& weight, const Tensor& bias)
{
    if (!Bfloat16Scope::suit(weight)) {
        return applyLinear(input, weight, bias);
    }
    const Tensor output = SequenceLinear(weight, bias)(input.flatten(0, -2));
    return input.dim() == 2 ? output : output.unflatten(0, input.sizes().slice(0, input.dim() - 1));
}

} // namespace cnm::inline tensor
