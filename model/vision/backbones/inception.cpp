#include "vision/backbones/inception.h"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/max_pool2d.h>

namespace cnm::inline vision {
namespace {

using Step = std::function<Tensor(const Tensor&)>;

Step inTurn(std::vector<Step> steps)
{
    return [steps = std::move(steps)](Tensor map) {
        for (const Step& step : steps) {
            map = step(map);
        }
        return map;
    };
}

/// Each branch gets the same input, and their channels are joined.
Step sideBySide(std::vector<Step> branches)
{
    return [branches = std::move(branches)](const Tensor& map) {
        std::vector<Tensor> outputs;
        std::ranges::transform(branches, std::back_inserter(outputs), [&](const Step& branch) { return branch(map); });
        return at::cat(outputs, 1);
    };
}

Tensor halveByMaximum(const Tensor& map)
{
    return at::max_pool2d(map, 3, 2);
}

Tensor blur(const Tensor& map)
{
    return at::avg_pool2d(map, 3, 1, 1);
}

/// The convolutions of one block, each with its batch norm and ReLU.
struct Units {
    frozen::Weights weights;
    int side = 0;

    [[nodiscard]] Step unit(const std::string& name, int stride, bool padded) const
    {
        const frozen::Convolution convolution(weights / name / "conv", weights / name / "bn",
                                              {.inputSide = side, .stride = stride, .padded = padded}, 1e-3);
        return [convolution](const Tensor& map) { return convolution(map, frozen::Activation::Relu); };
    }
    [[nodiscard]] Step keeping(const std::string& name) const { return unit(name, 1, true); }
    [[nodiscard]] Step trimming(const std::string& name) const { return unit(name, 1, false); }
    [[nodiscard]] Step halving(const std::string& name) const { return unit(name, 2, false); }

    /// NAME_1 to NAME_count.
    [[nodiscard]] Step chain(const std::string& name, int count) const
    {
        std::vector<Step> steps(static_cast<size_t>(count));
        std::ranges::generate(steps, [&, index = 0]() mutable { return keeping(c10::str(name, "_", ++index)); });
        return inTurn(steps);
    }
    [[nodiscard]] Step fork(const std::string& name) const
    {
        return sideBySide({keeping(name + "a"), keeping(name + "b")});
    }
    /// A block that keeps the size: these two branches, between a 1 x 1 and a pooled one.
    [[nodiscard]] Step block(Step shorter, Step longer) const
    {
        return sideBySide(
            {keeping("branch1x1"), std::move(shorter), std::move(longer), inTurn({blur, keeping("branch_pool")})});
    }
};

} // namespace

Inception::Inception(const frozen::Weights& weights)
{
    const auto stem = [&](int side) { return Units{weights, side}; };
    std::vector<Step> steps{stem(299).halving("Conv2d_1a_3x3"),
                            stem(149).trimming("Conv2d_2a_3x3"),
                            stem(147).keeping("Conv2d_2b_3x3"),
                            halveByMaximum,
                            stem(73).keeping("Conv2d_3b_1x1"),
                            stem(73).trimming("Conv2d_4a_3x3"),
                            halveByMaximum};
    for (const char* name : {"Mixed_5b", "Mixed_5c", "Mixed_5d"}) {
        const Units units{weights / name, 35};
        steps.push_back(units.block(units.chain("branch5x5", 2), units.chain("branch3x3dbl", 3)));
    }
    const Units first{weights / "Mixed_6a", 35};
    steps.push_back(
        sideBySide({first.halving("branch3x3"),
                    inTurn({first.chain("branch3x3dbl", 2), first.halving("branch3x3dbl_3")}), halveByMaximum}));
    for (const char* name : {"Mixed_6b", "Mixed_6c", "Mixed_6d", "Mixed_6e"}) {
        const Units units{weights / name, 17};
        steps.push_back(units.block(units.chain("branch7x7", 3), units.chain("branch7x7dbl", 5)));
    }
    const Units second{weights / "Mixed_7a", 17};
    steps.push_back(
        sideBySide({inTurn({second.chain("branch3x3", 1), second.halving("branch3x3_2")}),
                    inTurn({second.chain("branch7x7x3", 3), second.halving("branch7x7x3_4")}), halveByMaximum}));
    for (const char* name : {"Mixed_7b", "Mixed_7c"}) {
        const Units units{weights / name, 8};
        steps.push_back(units.block(inTurn({units.chain("branch3x3", 1), units.fork("branch3x3_2")}),
                                    inTurn({units.chain("branch3x3dbl", 2), units.fork("branch3x3dbl_3")})));
    }
    m_network = inTurn(steps);
}

} // namespace cnm::inline vision
