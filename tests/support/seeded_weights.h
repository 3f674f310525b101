#pragma once

#include "base/files.h"
#include "support/fixtures.h"
#include "tensor/safetensors.h"

#include <ATen/CPUGeneratorImpl.h>

#include <sstream>

namespace cnm::testing {

/// Writes random weights in the published layout of a network, as make_backbone_reference.py draws them. There are none
/// for ResNet-18 and ResNet-50.
inline Path writeSeededWeights(const std::string& network, const Path& file)
{
    constexpr uint64_t seed = 5;
    const Path own = fixture("vision/seeded/" + network + ".txt");
    const std::string recipe = std::filesystem::exists(own)
                                   ? readFile(own, 1 << 20)
                                   : TensorFile(fixture("vision/timm/" + network + ".safetensors")).metadata("seeded");
    const at::Generator generator = at::detail::createCPUGenerator(seed);
    NamedTensors tensors;
    for (const std::string& line : splitLines(recipe)) {
        std::istringstream words(line);
        std::string name;
        double centre = 0;
        double reach = 0;
        words >> name >> centre >> reach;
        const std::vector<int64_t> shape(std::istream_iterator<int64_t>(words), {});
        tensors[name] = at::empty(shape).uniform_(centre - reach, centre + reach, generator);
    }
    writeTensorFile(file, tensors, {});
    return file;
}

} // namespace cnm::testing
