#include "train/batches/borrowing.h"

#include "text/object_classes.h"
#include "vision/regions/colour_grid.h"

#include <numeric>

namespace cnm::inline train {
namespace {

constexpr size_t lenderCount = 6;

/// The search is quadratic. The images with the most captions come first, and they match best.
constexpr size_t maxLenders = 16'000;

/// Words and object classes by one numbering, with their weights.
using Terms = std::map<size_t, float>;

Terms countTerms(const TrainingImage& image, const TrainingSet& set)
{
    Terms terms;
    for (const TrainingCaption& caption : image.captions) {
        for (const Token& token : caption.tokens) {
            if (token.module != Module::Function && token.word < set.vocabulary.size()) {
                ++terms[static_cast<size_t>(token.word)];
            }
        }
    }
    for (const Region& region : image.hasFeatures ? set.photoOf(image).regions : image.regions) {
        if (region.kind == RegionKind::Detected) {
            terms[static_cast<size_t>(set.vocabulary.size() + objectClassId(region.label))] =
                0.4F * static_cast<float>(image.captions.size());
        }
    }
    return terms;
}

struct Posting {
    uint32_t lender;
    float weight;
};

/// For each term, the lenders that have it. Their tf-idf vectors have unit length, and the borrower's idf is included.
std::vector<std::vector<Posting>> indexOfTerms(const TrainingSet& set, const std::vector<size_t>& lenders)
{
    std::vector<std::vector<Posting>> postings(static_cast<size_t>(set.vocabulary.size() + objectClassIdCount));
    for (uint32_t lender = 0; lender < lenders.size(); ++lender) {
        for (const auto& [term, count] : countTerms(set.images[lenders[lender]], set)) {
            postings[term].push_back({lender, count});
        }
    }
    const auto rarityOf = [&](const std::vector<Posting>& list) {
        return std::log(static_cast<float>(lenders.size()) / static_cast<float>(list.size()));
    };
    std::vector<float> squares(lenders.size(), 1e-9F);
    for (auto& list : postings) {
        for (Posting& posting : list) {
            posting.weight *= rarityOf(list);
            squares[posting.lender] += posting.weight * posting.weight;
        }
    }
    for (auto& list : postings) {
        for (Posting& posting : list) {
            posting.weight *= rarityOf(list) / std::sqrt(squares[posting.lender]);
        }
    }
    return postings;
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
    if (std::ranges::all_of(set.images, &TrainingImage::hasFeatures)) {
        return;
    }
    std::vector<size_t> lenders;
    for (size_t index = 0; index < set.images.size() && lenders.size() < maxLenders; ++index) {
        if (set.images[index].hasFeatures) {
            lenders.push_back(index);
        }
    }
    const auto postings = indexOfTerms(set, lenders);
    std::vector<size_t> places(lenders.size());
    std::iota(places.begin(), places.end(), 0);
    workers.runOnHost(set.images.size(), [&](size_t index) {
        if (set.images[index].hasFeatures) {
            return;
        }
        std::vector<float> similarity(lenders.size());
        for (const auto& [term, count] : countTerms(set.images[index], set)) {
            for (const auto& [place, weight] : postings[term]) {
                similarity[place] += count * weight;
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
    std::vector<RegionSet> read;
    const auto lender = [&](size_t offset) -> const RegionSet& {
        if (offset == read.size()) {
            read.push_back(set.photoOf(set.images[image.lenders[(choice + offset) % image.lenders.size()]]));
        }
        return read[offset];
    };
    std::vector<Region> regions = image.regions;
    std::vector<Tensor> rows(regions.size(), at::zeros({set.features.shape().width}, at::kHalf));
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

} // namespace cnm::inline train
