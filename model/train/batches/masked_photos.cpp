#include "train/batches/masked_photos.h"

#include "text/object_classes.h"
#include "train/batches/borrowing.h"

namespace cnm::inline train {
namespace {

PhotoTruth truthOf(const Sample& sample, std::vector<Region> regions, Random& random)
{
    PhotoTruth truth{std::move(regions)};
    std::ranges::transform(truth.regions, std::back_inserter(truth.classes),
                           [](const Region& region) { return objectClassId(region.label); });
    if (sample.focus && sample.focus->isOnAnyBox) {
        std::vector<int64_t> boxes;
        for (int64_t region = 0; region < std::ssize(truth.classes); ++region) {
            // Captions seldom say "person", and begin with enough people anyway.
            if (truth.classes[region] != 0 && truth.regions[region].label != "person") {
                boxes.push_back(region);
            }
        }
        truth.subject = boxes.empty() ? -1 : boxes[random.number() % boxes.size()];
    } else if (sample.focus) {
        const auto largest =
            std::ranges::find(truth.classes, sample.captions.front()->tokens[sample.focus->noun].thing);
        truth.subject = largest == truth.classes.end() ? -1 : largest - truth.classes.begin();
    }
    return truth;
}

bool names(const Sample& sample, int64_t objectClass)
{
    return objectClass != 0 && std::ranges::any_of(sample.captions, [&](const TrainingCaption* caption) {
               return std::ranges::find(caption->tokens, objectClass, &Token::thing) != caption->tokens.end();
           });
}

void dropRegionsAndLabels(const RegionBatch& photos, int64_t photo, const Sample& sample, PhotoTruth& truth,
                          const EditSettings& edits, Random& random)
{
    const auto regionCount = static_cast<size_t>(photos.visible.size(1));
    const std::span visible(photos.visible[photo].data_ptr<float>(), regionCount);
    const std::span classes(photos.classes[photo].data_ptr<int64_t>(), regionCount);
    for (size_t region = 0; region < regionCount; ++region) {
        // The whole picture goes less often, since it carries the most.
        const bool goes = random.happens(edits.regionDrop * (region == 0 ? 0.5 : 1));
        if (goes && region < truth.classes.size() && std::cmp_not_equal(region, truth.subject) &&
            !(edits.sparesNamed && names(sample, classes[region]))) {
            visible[region] = 0;
            truth.classes[region] = 0;
        }
        classes[region] *= random.happens(edits.labelDrop) ? 0 : 1;
    }
    if (std::ranges::count(visible, 1) == 0) {
        visible[0] = 1;
    }
}

void takeAnObjectAway(const RegionBatch& photos, int64_t photo, const Sample& sample, PhotoTruth& truth, Random& random)
{
    std::vector<int64_t> named;
    for (const Token& token : sample.captions.front()->tokens) {
        if (token.module == Module::Object && token.thing != 0 && std::ranges::count(truth.classes, token.thing) > 0) {
            named.push_back(token.thing);
        }
    }
    auto visible = photos.visible.accessor<float, 2>()[photo];
    if (named.empty() || sample.focus || visible[0] == 0) {
        return;
    }
    truth.absentClass = named[random.number() % named.size()];
    for (int64_t region = 0; region < std::ssize(truth.classes); ++region) {
        if (truth.classes[region] == truth.absentClass) {
            visible[region] = 0;
            truth.classes[region] = 0;
        }
    }
}

} // namespace

MaskedPhotos maskPhotos(std::span<const Sample> samples, const TrainingSet& set, const EditSettings& edits,
                        Random& random)
{
    std::vector<RegionSet> photos;
    std::vector<PhotoTruth> truths;
    std::vector<float> standIn;
    for (const Sample& sample : samples) {
        const TrainingImage& image = *sample.image;
        photos.push_back(image.hasFeatures ? set.photoOf(image)
                                           : withBorrowedFeatures(image, set, random.number() >> 32));
        standIn.push_back(image.hasFeatures ? 0 : 1);
        truths.push_back(truthOf(sample, photos.back().regions, random));
    }
    RegionBatch batch = makeRegionBatch(photos);
    batch.standIn = toTensor(standIn);
    for (int64_t photo = 0; photo < std::ssize(samples); ++photo) {
        const Sample& sample = samples[photo];
        PhotoTruth& truth = truths[photo];
        if (sample.focus && !sample.focus->isPointed && truth.subject >= 0) {
            batch.isSubject[photo][truth.subject] = 1;
        }
        dropRegionsAndLabels(batch, photo, sample, truth, edits, random);
        if (edits.absenceShare > 0 && random.happens(edits.absenceShare)) {
            takeAnObjectAway(batch, photo, sample, truth, random);
        }
    }
    return {batch, std::move(truths)};
}

} // namespace cnm::inline train
