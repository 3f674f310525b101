#include "train/borrowing.h"

#include "net/vision/colour_grid.h"
#include "text/object_classes.h"

#include <numeric>

namespace cnm {
namespace {

constexpr size_t lenderCount = 6;

/// Words and object classes by one numbering, with their weights.
using Terms = std::map<size_t, float>;

Terms countTerms(const TrainingImage& image, int64_t vocabularySize)
{
    Terms terms;
    for (const TrainingCaption& caption : image.captions) {
        for (const Token& token : caption.tokens) {
            if (token.module != Module::Function && token.word != Vocabulary::unknown) {
                ++terms[static_cast<size_t>(token.word)];
            }
        }
    }
    for (const Region& region : image.photo.regions) {
        if (region.kind == RegionKind::Detected) {
            terms[static_cast<size_t>(vocabularySize + objectClassId(region.label))] =
                0.4F * static_cast<float>(image.captions.size());
        }
    }
    return terms;
}

std::vector<Terms> unitTfIdfVectors(const TrainingSet& set, size_t termCount)
{
    std::vector<Terms> vectors;
    std::vector<float> imagesWithTerm(termCount);
    for (const TrainingImage& image : set.images) {
        for (const auto& [term, count] : vectors.emplace_back(countTerms(image, set.vocabulary.size()))) {
            ++imagesWithTerm[term];
        }
    }
    for (Terms& terms : vectors) {
        float squares = 1e-9F;
        for (auto& [term, weight] : terms) {
            weight *= std::log(static_cast<float>(vectors.size()) / imagesWithTerm[term]);
            squares += weight * weight;
        }
        for (auto& [term, weight] : terms) {
            weight /= std::sqrt(squares);
        }
    }
    return vectors;
}

/// The features of the lender's object number `rank` of this class, or of its last one.
Tensor lentObject(const RegionSet& lender, const std::string& label, int rank)
{
    int64_t found = -1;
    for (int64_t index = 1; index < std::ssize(lender.regions) && rank >= 0; ++index) {
        if (lender.regions[static_cast<size_t>(index)].label == label) {
            found = index;
            --rank;
        }
    }
    return found < 0 ? Tensor() : lender.features[found];
}

} // namespace

void findLenders(TrainingSet& set, const Workers& workers)
{
    const auto termCount = static_cast<size_t>(set.vocabulary.size() + objectClassIdCount);
    const std::vector<Terms> vectors = unitTfIdfVectors(set, termCount);
    std::vector<size_t> lenders;
    std::vector<std::vector<std::pair<uint32_t, float>>> lendersByTerm(termCount);
    for (size_t index = 0; index < set.images.size(); ++index) {
        if (set.images[index].hasFeatures()) {
            for (const auto& [term, weight] : vectors[index]) {
                lendersByTerm[term].emplace_back(lenders.size(), weight);
            }
            lenders.push_back(index);
        }
    }
    std::vector<size_t> places(lenders.size());
    std::iota(places.begin(), places.end(), 0);
    workers.run(set.images.size(), [&](size_t index) {
        if (set.images[index].hasFeatures()) {
            return;
        }
        std::vector<float> similarity(lenders.size());
        for (const auto& [term, weight] : vectors[index]) {
            for (const auto& [place, lenderWeight] : lendersByTerm[term]) {
                similarity[place] += weight * lenderWeight;
            }
        }
        std::vector<size_t> best(std::min(lenderCount, lenders.size()));
        const auto similarityOf = [&](size_t place) { return similarity[place]; };
        std::ranges::partial_sort_copy(places, best, std::greater(), similarityOf, similarityOf);
        for (const size_t place : best) {
            set.images[index].lenders.push_back(lenders[place]);
        }
    });
}

RegionSet withBorrowedFeatures(const TrainingImage& image, const TrainingSet& set, size_t choice)
{
    const auto lender = [&](size_t offset) -> const RegionSet& {
        return set.images[image.lenders[(choice + offset) % image.lenders.size()]].photo;
    };
    std::vector<Region> regions = image.photo.regions;
    std::vector<Tensor> rows(regions.size(), at::zeros({set.featureWidth}, at::kHalf));
    std::map<std::string, int> seenOfClass;
    for (size_t index = 1; index < regions.size(); ++index) {
        const int rank = seenOfClass[regions[index].label]++;
        for (size_t offset = 0; offset < image.lenders.size(); ++offset) {
            if (const Tensor lent = lentObject(lender(offset), regions[index].label, rank); lent.defined()) {
                rows[index] = lent;
                break;
            }
        }
    }
    if (!image.lenders.empty()) {
        const RegionSet& scene = lender(0);
        rows[0] = scene.features[0];
        for (size_t index = 1; index < scene.regions.size(); ++index) {
            if (scene.regions[index].kind == RegionKind::Background) {
                regions.push_back(scene.regions[index]);
                rows.push_back(scene.features[static_cast<int64_t>(index)]);
            }
        }
    }
    return {regions, at::stack(rows), at::zeros({std::ssize(regions), colourBins}, at::kHalf)};
}

} // namespace cnm
