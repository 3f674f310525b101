#include "captioner/attention/attend.h"
#include "support/testing.h"
#include "tensor/layers/byte_loops.h"
#include "tensor/layers/byte_matrix.h"
#include "tensor/layers/layers.h"
#include "tensor/layers/lstm.h"
#include "tensor/processor.h"

#include <torch/csrc/autograd/autograd.h>

using namespace cnm;

/// Our CPU code against the tensor operations that other devices run, in values and in gradients.
class TestKernels : public QObject {
    Q_OBJECT
    Parameters m_noise{1, at::kCPU};

    Tensor learned(at::IntArrayRef shape, double deviation = 1)
    {
        return m_noise.get("", shape, deviation).requires_grad_();
    }

    void compare(const std::vector<Tensor>& ours, const std::vector<Tensor>& plain, const std::vector<Tensor>& inputs)
    {
        std::vector<Tensor> directions;
        for (size_t output = 0; output < ours.size(); ++output) {
            QVERIFY(ours[output].allclose(plain[output], 1e-4, 1e-5));
            directions.push_back(m_noise.get("", ours[output].sizes(), 1));
        }
        const auto ofOurs = torch::autograd::grad(ours, inputs, directions);
        const auto ofPlain = torch::autograd::grad(plain, inputs, directions);
        for (size_t input = 0; input < inputs.size(); ++input) {
            QVERIFY2(ofOurs[input].allclose(ofPlain[input], 1e-4, 1e-4), qPrintable(QString("input %1").arg(input)));
        }
    }

private Q_SLOTS:
    void aByteMatrixOfAnyShapeGivesTheProductOfItsNumbers()
    {
        for (const auto [rows, inputs, outputs] :
             {std::array{1, 1, 1}, {5, 7, 33}, {19, 64, 96}, {0, 8, 4}, {23, 258, 301}}) {
            const NamedTensors stored = quantised({{"weight", m_noise.get("", {outputs, inputs}, 1)}});
            const Tensor& bytes = stored.at("weight");
            const Tensor& scales = stored.at("weight.scale");
            const Tensor input = m_noise.get("", {inputs, rows}, 1).t();
            const Tensor bias = m_noise.get("", {outputs}, 1);
            QVERIFY(timesByteMatrix(input, byteMatrix(bytes, scales), bias)
                        .allclose(at::linear(input, bytes * scales, bias), 1e-4, 1e-3 * std::sqrt(inputs) / 4));
        }
    }

    void olderInstructionsGiveTheSameProduct()
    {
        const Tensor bytes = m_noise.get("", {30, 12}, 40).clamp(-127, 127).to(at::kChar);
        const Tensor matrix = byteMatrix(bytes, at::ones({30, 1}));
        const Tensor input = m_noise.get("", {9, 12}, 1);
        const Tensor bias = m_noise.get("", {30}, 1);
        for (const char* instructions : {"DEFAULT", processorHasAvx2() ? "AVX2" : "DEFAULT"}) {
            const Tensor result = at::zeros({9, 30});
            loops::byteProductFor(instructions)({matrix.data_ptr<int32_t>(), 30, bias.data_ptr<float>()},
                                                {input.data_ptr<float>(), 9, 12}, result.data_ptr<float>(), 30);
            QVERIFY2(result.allclose(timesByteMatrix(input, matrix, bias), 1e-4, 1e-3), instructions);
        }
    }

    void attention()
    {
        const Tensor readable = m_noise.get("", {2, 3, 5}, 1).gt(0).to(at::kFloat);
        readable.select(2, 4).fill_(1);
        AttentionInput input{learned({4, 3, 19}),
                             learned({2, 3, 5, 19}),
                             learned({2, 3, 5, 11}),
                             learned({3, 19}),
                             readable,
                             toTensor<int64_t>({1, 0, 1, 1})};
        const Attended ours = attend(input);
        const Attended plain = attendWithTensorOperations(input);
        compare({ours.weights, ours.vectors, ours.scores.logsumexp(2)},
                {plain.weights, plain.vectors, plain.scores.logsumexp(2)},
                {input.queries, input.keys, input.vectors, input.scorer});

        input.scorer = Tensor();
        const Attended byDots = attend(input);
        const Attended plainByDots = attendWithTensorOperations(input);
        compare({byDots.weights, byDots.vectors}, {plainByDots.weights, plainByDots.vectors},
                {input.queries, input.keys, input.vectors});
    }

    void lstmEvenWhenSaturated()
    {
        for (const double deviation : {1.0, 200.0}) {
            const Tensor gates = learned({3, 4L * 21}, deviation);
            const LstmState before{{}, learned({3, 21})};
            const LstmState ours = advanceLstm(gates, before);
            const LstmState plain = advanceLstmWithTensorOperations(gates, before);
            compare({ours.hidden, ours.cell}, {plain.hidden, plain.cell}, {gates, before.cell});
        }
    }

    void aLayerOverAShrinkingSequence()
    {
        const Tensor weight = learned({6, 6});
        const Tensor bias = learned({6});
        const Tensor start = learned({4, 6});
        const auto unroll = [&](const auto& layer) {
            std::vector<Tensor> states{layer(start)};
            for (const int64_t rows : {3, 1}) {
                states.push_back(layer(states.back().slice(0, 0, rows).tanh()));
            }
            return states;
        };
        compare(unroll(SequenceLinear(weight, bias)),
                unroll([&](const Tensor& input) { return at::linear(input, weight, bias); }), {weight, bias, start});
    }

    void dropoutIsUnbiasedIndependentAndRepeatable()
    {
        const Tensor ones = at::ones({100'000});
        const Dropout dropout(0.25, 7, at::kCPU);
        const Tensor first = dropout(ones);
        VERIFY_NEAR(first.eq(0).sum().item<double>(), 25'000, 600);
        VERIFY_NEAR((first * dropout(ones)).mean().item<double>(), 1, 0.015);
        VERIFY_NEAR((first.slice(0, 1) * first.slice(0, 0, -1)).mean().item<double>(), 1, 0.015);
        QVERIFY(Dropout(0.25, 7, at::kCPU)(ones).equal(first));
    }

    void gumbelNoiseDrawsFromTheSoftmax()
    {
        const Tensor logits = toTensor<float>({0.2F, 0.8F}).log().repeat({20'000, 1});
        VERIFY_NEAR(Dropout(0, 7, at::kCPU).withGumbelNoise(logits).argmax(1).sum().item<double>(), 16'000, 250);
        QVERIFY(Dropout().withGumbelNoise(logits).equal(logits));
    }
};

QTEST_APPLESS_MAIN(TestKernels)
#include "test_kernels.moc"
