#include "train/training_set.h"

#include "metrics/cider.h"
#include "net/caption/region_embedding.h"
#include "net/vision/region_proposal.h"
#include "text/object_classes.h"
#include "text/tag_modules.h"
#include "train/borrowing.h"

namespace cnm {
namespace {

constexpr size_t photosForStatistics = 4096;

RegionSet regionsOf(const CaptionedImage& image, const RegionsById& features, const RegionPolicy& policy)
{
    if (const auto cached = features.find(image.id); cached != features.end()) {
        return chosenRegions(cached->second, policy);
    }
    std::vector<Region> regions = rankObjects(image.objects);
    regions.resize(std::min(regions.size(), static_cast<size_t>(policy.maxObjects)));
    regions.insert(regions.begin(), wholePicture());
    return {regions, {}, {}};
}

} // namespace

std::vector<Token> tokensOf(const Words& words, const Vocabulary& vocabulary, const Tagger& tagger, size_t maxWords)
{
    const Words tags = tagger.tag(words);
    const auto named = classesNamedBy(words);
    std::vector<Token> tokens;
    for (size_t index = 0; index < std::min(words.size(), maxWords); ++index) {
        const Module module = moduleForTag(tags[index]);
        tokens.push_back({vocabulary.id(words[index]), module, module == Module::Object ? named[index] : 0});
    }
    // A caption that was cut gets no ending, or the model would learn to stop in mid-sentence.
    if (words.size() <= maxWords) {
        tokens.emplace_back();
    }
    return tokens;
}

TrainingSet makeTrainingSet(const DataSet& data, const RegionsById& features, const Tagger& tagger,
                            const Recipe& recipe, const Workers& workers)
{
    std::vector<std::vector<Words>> captions;
    std::vector<Words> allCaptions;
    for (const CaptionedImage& image : data.images) {
        captions.push_back(tokeniseAll(image.captions));
        std::erase_if(captions.back(), [](const Words& words) { return words.empty(); });
        allCaptions.insert(allCaptions.end(), captions.back().begin(), captions.back().end());
    }
    TrainingSet set{.vocabulary = Vocabulary::fromCaptions(allCaptions, recipe.data.minWordCount),
                    .featureWidth = features.begin()->second.features.size(1)};
    const CiderD cider(captions);
    set.images.resize(data.images.size());
    workers.run(set.images.size(), [&](size_t index) {
        TrainingImage& image = set.images[index];
        image.photo = regionsOf(data.images[index], features, recipe.model.regions);
        const auto consensus = cider.consensus(captions[index]);
        for (const Words& words : captions[index]) {
            image.captions.push_back(
                {tokensOf(words, set.vocabulary, tagger, static_cast<size_t>(recipe.data.maxWords)),
                 consensus[image.captions.size()]});
        }
    });
    std::erase_if(set.images, [&](const TrainingImage& image) {
        return image.captions.empty() || (!image.hasFeatures() && !data.hasBoxes);
    });
    if (recipe.data.borrowFeatures) {
        findLenders(set, workers);
    }
    return set;
}

NamedTensors featureStatistics(const TrainingSet& set)
{
    std::vector<Tensor> wholes;
    std::vector<Tensor> all;
    for (const TrainingImage& image : set.images) {
        if (image.hasFeatures() && wholes.size() < photosForStatistics) {
            wholes.push_back(image.photo.features.slice(0, 0, 1));
            all.push_back(image.photo.features.slice(0, image.photo.regions.size() > 1 ? 1 : 0));
        }
    }
    std::vector<Tensor> means;
    std::vector<Tensor> scales;
    for (const auto& rows : {wholes, all}) {
        const Tensor values = at::cat(rows).to(at::kFloat);
        means.push_back(values.mean(0));
        scales.push_back(((values - means.back()).square().mean(0) + 1e-4).rsqrt());
    }
    return {{RegionEmbedding::meanName, at::cat(means)}, {RegionEmbedding::scaleName, at::cat(scales)}};
}

} // namespace cnm
