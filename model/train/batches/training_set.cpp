#include "train/batches/training_set.h"

#include "base/digest.h"
#include "metrics/captions/cider.h"
#include "text/tag_modules.h"
#include "text/word_roles.h"
#include "train/batches/borrowing.h"
#include "vision/regions/region_proposal.h"

#include <ranges>

namespace cnm::inline train {
namespace {

constexpr int64_t rowsForStatistics = 40'000;
constexpr size_t photosForStatistics = 4096;
constexpr size_t photosToShow = 4;

std::vector<Region> annotatedRegions(const CaptionedImage& image, const RegionPolicy& policy)
{
    const std::vector<Region> objects = rankObjects(image.objects);
    std::vector<Region> regions{wholePicture()};
    regions.insert(regions.end(), objects.begin(),
                   objects.begin() + std::min<ptrdiff_t>(std::ssize(objects), policy.maxObjects));
    return regions;
}

void keepSomeCaptions(CaptionedImage& image, size_t count, int seed)
{
    const uint64_t salt = mixBits(mixBits(seed) + image.id);
    std::ranges::sort(image.captions, {}, [salt](const std::string& text) { return mixBits(checksum(text) + salt); });
    image.captions.resize(std::min(image.captions.size(), count));
}

std::vector<Words> wordsOf(const CaptionedImage& image)
{
    std::vector<Words> captions = tokeniseAll(image.captions);
    std::erase(captions, Words());
    return captions;
}

std::vector<std::string> somePhotosOf(const DataSet& data)
{
    std::vector<std::string> photos;
    for (const CaptionedImage& image : data.images) {
        if (!image.photo.empty() && photos.size() < photosToShow) {
            photos.push_back(image.photo);
        }
    }
    return photos;
}

Module moduleSpeaking(const std::string& tag, const Architecture& architecture)
{
    for (const auto& [name, tags] : architecture.extraModules) {
        if (std::ranges::any_of(tags, [&](const std::string& start) { return tag.starts_with(start); })) {
            return moduleNamed(name).value_or(Module::Function);
        }
    }
    return moduleForTag(tag);
}

} // namespace

std::string TrainingSet::description() const
{
    size_t captions = 0;
    for (const TrainingImage& image : images) {
        captions += image.captions.size();
    }
    return c10::str(images.size(), " images, ", std::ranges::count_if(images, &TrainingImage::hasFeatures),
                    " with features, ", captions, " captions, ", vocabulary.size(), " words");
}

std::vector<Token> tokensOf(const Words& entries, const std::vector<WordId>& ids, const Tagger& tagger,
                            const Architecture& architecture, size_t maxWords)
{
    const Words tags = tagger.tag(headWords(entries));
    const std::vector<WordRole> roles = rolesOf(entries, tags);
    std::vector<Token> tokens;
    tokens.reserve(std::min(entries.size() + 1, maxWords + 1));
    for (size_t index = 0; index < std::min(entries.size(), maxWords); ++index) {
        tokens.push_back({static_cast<int32_t>(ids[index]), moduleSpeaking(tags[index], architecture),
                          static_cast<uint8_t>(roles[index].thing), static_cast<uint8_t>(roles[index].partner)});
    }
    // A caption that was cut gets no ending, or the model would learn to stop in mid-sentence.
    if (entries.size() <= maxWords) {
        tokens.emplace_back();
    }
    return tokens;
}

TrainingSet makeTrainingSet(DataSet data, FeatureCache features, const Vocabulary& known, const Tagger& tagger,
                            const Recipe& recipe, const Workers& workers)
{
    features.requireFresh(data);
    const std::string digest = hexadecimal(Digest().add(data.digest()).add(features.digestFor(data)).value());
    WordCounts counts;
    std::vector<std::vector<Words>> corpus;
    for (CaptionedImage& image : data.images) {
        if (recipe.data.captionsPerImage > 0) {
            keepSomeCaptions(image, static_cast<size_t>(recipe.data.captionsPerImage), recipe.training.seed);
        }
        auto captions = wordsOf(image);
        for (const std::string& word : std::views::join(captions)) {
            ++counts[word];
        }
        if (recipe.data.consensusPower > 0 && corpus.size() < maxCorpusImages) {
            corpus.push_back(std::move(captions));
        }
    }
    const CiderD cider(std::exchange(corpus, {}));
    TrainingSet set{
        std::move(features), recipe.model.regions,     known.extended(counts, recipe.data.minWordCount), {}, digest,
        Vocabulary(),        recipe.model.architecture};
    set.spellings = set.vocabulary.extended(counts, 1);
    // Our annotated boxes are of no use beside another detector's regions, or a grid.
    const bool usesBoxesAlone =
        data.hasBoxes && set.features.origin().boxes != importedName && set.features.origin().boxes != gridName;
    set.somePhotos = somePhotosOf(data);
    if (const std::string& backbone = set.features.origin().backbone;
        set.architecture.nameSlots > 0 && textMatchingOf(backbone) != nullptr) {
        set.lexicon = Lexicon::shipped(backbone);
    }
    set.images.resize(data.images.size());
    workers.runOnHost(set.images.size(), [&](size_t index) {
        const CaptionedImage source = std::move(data.images[index]);
        TrainingImage& image = set.images[index];
        image = {source.id, set.features.contains(source.id)};
        if (recipe.backboneTuning.epochs > 0) {
            image.photo = source.photo;
        }
        if (image.hasFeatures && data.hasBoxes) {
            image.classes = classesOf(source.objects);
        }
        if (!image.hasFeatures) {
            if (!usesBoxesAlone) {
                return;
            }
            image.regions = annotatedRegions(source, set.policy);
        }
        const auto captions = wordsOf(source);
        const auto consensus = recipe.data.consensusPower > 0 && captions.size() > 1
                                   ? cider.consensus(captions)
                                   : std::vector<double>(captions.size());
        for (const Words& words : captions) {
            image.captions.push_back({tokensOf(words, set.spellings.ids(words), tagger, set.architecture,
                                               static_cast<size_t>(recipe.data.maxWords)),
                                      static_cast<float>(consensus[image.captions.size()])});
        }
    });
    std::erase_if(set.images, [](const TrainingImage& image) { return image.captions.empty(); });
    if (recipe.data.borrowFeatures && usesBoxesAlone) {
        findLenders(set, workers);
    }
    return set;
}

std::vector<Tensor> sampleOfFeatures(const TrainingSet& set)
{
    std::vector<std::vector<Tensor>> rowsByKind(set.features.shape().hasAttributeSet ? 3 : 2);
    int64_t rowCount = 0;
    for (const TrainingImage& image : set.images) {
        if (image.hasFeatures && rowsByKind[0].size() < photosForStatistics && rowCount < rowsForStatistics) {
            const RegionSet photo = set.photoOf(image);
            const int64_t end = std::ssize(photo.regions) - photo.attributeRegions;
            rowsByKind[0].push_back(photo.features.slice(0, 0, 1));
            rowsByKind[1].push_back(photo.features.slice(0, end > 1 ? 1 : 0, end));
            if (rowsByKind.size() == 3) {
                rowsByKind[2].push_back(photo.features.slice(0, end));
            }
            rowCount += std::ssize(photo.regions);
        }
    }
    std::vector<Tensor> samples;
    std::ranges::transform(rowsByKind, std::back_inserter(samples),
                           [](const std::vector<Tensor>& rows) { return at::cat(rows).to(at::kFloat); });
    return samples;
}

NamedTensors featureStatistics(const TrainingSet& set)
{
    std::vector<Tensor> means;
    std::vector<Tensor> scales;
    for (const Tensor& values : sampleOfFeatures(set)) {
        means.push_back(values.mean(0));
        scales.push_back((values.sub_(means.back()).square_().mean(0) + 1e-4).rsqrt());
    }
    return {{RegionEmbedding::meanName, at::cat(means)}, {RegionEmbedding::scaleName, at::cat(scales)}};
}

} // namespace cnm::inline train
