#include "net/vision/backbone.h"

#include "net/vision/dinov2.h"

namespace cnm {
namespace {

struct Entry {
    const char* name;
    std::unique_ptr<Backbone> (*load)(const TensorFile&, const Compute&);
};

template <typename Network>
std::unique_ptr<Backbone> load(const TensorFile& file, const Compute& compute)
{
    return std::make_unique<Network>(file, compute);
}

constexpr std::array backbones{Entry{"dinov2_small", load<Dinov2>}};

} // namespace

std::vector<std::string> backboneNames()
{
    std::vector<std::string> names;
    std::ranges::transform(backbones, std::back_inserter(names), &Entry::name);
    return names;
}

std::unique_ptr<Backbone> loadBackbone(const std::string& name, const Path& weights, const Compute& compute)
{
    const auto* entry = std::ranges::find(backbones, name, &Entry::name);
    if (entry == backbones.end()) {
        throw Error("there is no backbone named " + name);
    }
    return entry->load(TensorFile(weights), compute);
}

} // namespace cnm
