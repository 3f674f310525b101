#include "spec/catalogue.h"

#include "base/files.h"
#include "base/resources.h"

#include <algorithm>
#include <array>

namespace cnm::inline spec {
namespace {

constexpr const char* siglipRepository = "google/siglip-base-patch16-224";
constexpr const char* siglipCommit = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed";
constexpr const char* siglip2Repository = "google/siglip2-base-patch16-224";
constexpr const char* siglip2Commit = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2";
constexpr std::string_view tokenBlockPrefix = "siglip2_base_tokens_";

WeightsPart siglipTower(const std::string& name, int64_t firstByte)
{
    return {.file = name + ".safetensors",
            .tensorPrefix = name + "_model.",
            .firstByte = firstByte,
            .headerBytes = 48'440,
            .wholeBytes = 812'672'320,
            .wholeSha256 = "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"};
}

WeightsPart siglip2Tower(const std::string& name, int64_t firstByte)
{
    return {.file = name + ".safetensors",
            .tensorPrefix = name + "_model.",
            .firstByte = firstByte,
            .headerBytes = 49'024,
            .wholeBytes = 1'500'800'904,
            .wholeSha256 = "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
            .skippedPrefix = "text_model.embeddings."};
}

std::vector<PublishedWeights> readTokenBlocks()
{
    constexpr int64_t firstByte = 49'032;
    constexpr int64_t blockBytes = rowsPerTokenBlock * 768 * sizeof(float);
    const PublishedWeights& tower = publishedWeights(textMatchingOf(defaultBackbone)->tower);
    const WeightsPart text = tower.part.value_or(WeightsPart());
    std::vector<PublishedWeights> blocks;
    for (const std::string& sha256 :
         splitLines(readFile(resourceFolder() / "names" / "siglip2_base-tokens.sha256", blockBytes))) {
        const int64_t start = firstByte + (std::ssize(blocks) * blockBytes);
        PublishedWeights block = tower;
        block.name = tokenBlockName(std::ssize(blocks));
        block.sha256 = sha256;
        block.bytes = std::min(blockBytes, text.firstByte - start);
        block.part = {block.name + ".bin", "", start, 0, text.wholeBytes, text.wholeSha256};
        blocks.push_back(std::move(block));
    }
    return blocks;
}

const std::vector<PublishedWeights>& tokenBlocks()
{
    static const std::vector<PublishedWeights> blocks = readTokenBlocks();
    return blocks;
}

} // namespace

const std::vector<PublishedWeights>& catalogue()
{
    static const std::vector<PublishedWeights> entries{
        {"detr_resnet50", "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
         "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81", 166'587'896, "Apache-2.0", "DETR"},
        {defaultBackbone, siglip2Repository, siglip2Commit,
         "75f5ab1400845dd2e736516ad53d40eabb5a2bf4e8c824b7fb591edd6896f45d", 371'585'920, "Apache-2.0", "SigLIP 2",
         "siglip", 768, 92.88, weightsFileName, siglip2Tower("vision", 1'129'264'008)},
        {"siglip_base", siglipRepository, siglipCommit,
         "84b421e8eae512df9f4bab75b9782b6a0ecf243a407fb305bfccb054bd5ca284", 371'585'336, "Apache-2.0", "SigLIP",
         "siglip", 768, 92.88, weightsFileName, siglipTower("vision", 441'135'424)},
        {"dinov2_small", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
         "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", 88'249'960, "Apache-2.0", "DINOv2-small",
         "dinov2", 384, 22.06},
        {"resnet18", "timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf",
         "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612", 46'807'446, "Apache-2.0", "ResNet-18",
         "resnet", 512, 11.18},
        {"resnet50", "timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef",
         "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb", 102'469'840, "Apache-2.0", "ResNet-50",
         "resnet", 2048, 23.51},
        {"resnet101", "timm/resnet101.tv_in1k", "", "", 179'000'000, "BSD-3-Clause", "ResNet-101", "resnet", 2048,
         42.50},
        {"resnet152", "timm/resnet152.tv_in1k", "", "", 241'000'000, "BSD-3-Clause", "ResNet-152", "resnet", 2048,
         58.14},
        {"densenet121", "timm/densenet121.tv_in1k", "f0d0f2698a02cb133b09d48396db6e1e46fe9f3b",
         "c894c6d9caa317a8ca1942986dee7a16a86c77734a4d691d2abe05389cfef358", 32'334'434, "Apache-2.0", "DenseNet-121",
         "densenet", 1024, 6.95},
        {"densenet161", "timm/densenet161.tv_in1k", "", "", 116'000'000, "Apache-2.0", "DenseNet-161", "densenet", 2208,
         26.47},
        {"densenet201", "timm/densenet201.tv_in1k", "8d2e0f14ef7363343a1a15d6535db01e161ab3a9",
         "0f5db56213cd09ba5b4c53ddcdab0ae1c9a11bbd8fc07f0da71b0c099b2fd971", 81'113'690, "Apache-2.0", "DenseNet-201",
         "densenet", 1920, 18.09},
        {"inception_v3", "timm/inception_v3.tv_in1k", "393d84cc85c467d8fbc0dc81a65c04e87a32572c",
         "9c452c63a67fd03a38a78c401ba12d4be0e926df63c93403de3a29f6df20fefb", 95'533'832, "Apache-2.0", "InceptionV3",
         "inception", 2048, 21.79},
        {"regnety_16gf", "timm/regnety_160.tv2_in1k", "", "", 335'000'000, "BSD-3-Clause", "RegNetY-16GF", "regnet",
         3024, 80.57},
        {"siglip2_base_text", siglip2Repository, siglip2Commit,
         "4d7a6744d570f74b411a0130f719147b454deef2b680f5088f116f6e98c8f922", 342'635'392, "Apache-2.0",
         "SigLIP 2's text tower", "", 768, 85.65, weightsFileName, siglip2Tower("text", 786'677'640)},
        {"siglip2_base_pieces", siglip2Repository, siglip2Commit,
         "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2", 4'241'003, "Apache-2.0",
         "SigLIP 2's word pieces", "", 0, 0, "tokenizer.model"},
        {"siglip_base_text", siglipRepository, siglipCommit,
         "46024ba54ced75462bf6744efdabd958bdc7b4c38a1e31b1c2ca4c87d397a170", 441'135'416, "Apache-2.0",
         "SigLIP's text tower", "", 768, 110.27, weightsFileName, siglipTower("text", 48'448)},
        {"siglip_base_pieces", siglipRepository, siglipCommit,
         "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec", 798'330, "Apache-2.0",
         "SigLIP's word pieces", "", 0, 0, "spiece.model"}};
    return entries;
}

const TextMatching* textMatchingOf(const std::string& backbone)
{
    static const std::array all{TextMatching{defaultBackbone, "siglip2_base_text", "siglip2_base_pieces", 112.67, true},
                                TextMatching{"siglip_base", "siglip_base_text", "siglip_base_pieces", 117.33}};
    const auto* found = std::ranges::find(all, backbone, &TextMatching::backbone);
    return found == all.end() ? nullptr : found;
}

std::string tokenBlockName(int64_t block)
{
    return std::string(tokenBlockPrefix) + std::to_string(block);
}

PublishedWeights PublishedWeights::whole() const
{
    PublishedWeights result = *this;
    if (part) {
        result.sha256 = part->wholeSha256;
        result.bytes = part->wholeBytes;
        result.part.reset();
    }
    return result;
}

std::string PublishedWeights::sizeAndLicence() const
{
    return (isPinned() ? "" : "about ") + std::to_string((bytes + 500'000) / 1'000'000) + " MB, " + licence;
}

std::vector<std::string> backboneNames()
{
    std::vector<std::string> names;
    for (const PublishedWeights& weights : catalogue()) {
        if (!weights.family.empty()) {
            names.push_back(weights.name);
        }
    }
    return names;
}

bool isBackbone(const std::string& name)
{
    return std::ranges::count(backboneNames(), name) > 0;
}

const PublishedWeights& publishedWeights(const std::string& name)
{
    const auto& entries = name.starts_with(tokenBlockPrefix) ? tokenBlocks() : catalogue();
    const auto found = std::ranges::find(entries, name, &PublishedWeights::name);
    if (found == entries.end()) {
        throw Error("no pretrained weights are known for \"" + name + "\"");
    }
    return *found;
}

} // namespace cnm::inline spec
