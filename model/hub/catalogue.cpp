#include "hub/catalogue.h"

#include "base/error.h"

#include <algorithm>

namespace cnm {

const std::vector<PublishedWeights>& catalogue()
{
    static const std::vector<PublishedWeights> entries{
        {"detr_resnet50", "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
         "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81", 166'587'896, "Apache-2.0"},
        {"dinov2_small", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
         "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", 88'249'960, "Apache-2.0"}};
    return entries;
}

const PublishedWeights& publishedWeights(const std::string& name)
{
    const auto found = std::ranges::find(catalogue(), name, &PublishedWeights::name);
    if (found == catalogue().end()) {
        throw Error("no pretrained weights are known for \"" + name + "\"");
    }
    return *found;
}

} // namespace cnm
