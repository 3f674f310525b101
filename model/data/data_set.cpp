#include "data/data_set.h"

#include "base/hash.h"
#include "data/coco.h"
#include "data/own_photos.h"
#include "text/tokeniser.h"

#include <algorithm>
#include <array>

namespace cnm {
namespace {

constexpr size_t devOneIn = 20;
constexpr size_t devCorpusSize = 5000;
constexpr size_t fullCaptionCount = 5;

size_t captionCount(const CaptionedImage& image)
{
    return std::min(image.captions.size(), fullCaptionCount);
}

/// One in twenty of the photos with a full set of captions, chosen by id.
void carveById(std::vector<CaptionedImage>& images)
{
    for (CaptionedImage& image : images) {
        if (!image.photo.empty() && captionCount(image) == captionCount(images.front()) &&
            scatter(image.id) % devOneIn == 0) {
            image.split = Split::Dev;
        }
    }
}

/// A small collection cannot leave its dev photos to chance, and one of under twenty cannot spare any.
void carveByRank(std::vector<CaptionedImage>& images)
{
    const size_t count = images.size() < devOneIn ? 0 : std::max<size_t>(images.size() / devOneIn, 2);
    for (size_t index = 0; index < count; ++index) {
        images[index].split = Split::Dev;
    }
}

DataSet readAnyFormat(const Path& data, Split split, Boxes boxes)
{
    std::error_code ignored;
    if (!std::filesystem::is_directory(data, ignored)) {
        return {lowerCase(data.extension().string()) == ".json" ? readCaptionJson(data) : readCaptionTable(data)};
    }
    return isCocoFolder(data) ? readCocoFolder(data, split == Split::Dev ? Split::Train : split, boxes)
                              : DataSet{readPhotoFolder(data)};
}

} // namespace

std::string splitName(Split split)
{
    constexpr std::array names{"train", "dev", "val", "test"};
    return names.at(static_cast<size_t>(split));
}

DataSet readDataSet(const Path& data, Split split, Boxes boxes)
{
    DataSet set = readAnyFormat(data, split, boxes);
    auto& images = set.images;
    const bool marksVal = std::ranges::count(images, Split::Val, &CaptionedImage::split) > 0;
    const bool carves = split <= Split::Dev && !marksVal;
    const Split marked = split != Split::Dev ? split : (marksVal ? Split::Val : Split::Train);
    std::erase_if(images, [&](const CaptionedImage& image) {
        return image.split != marked || (split <= Split::Dev && image.captions.empty());
    });
    std::ranges::sort(images, std::greater(),
                      [](const CaptionedImage& image) { return std::pair(captionCount(image), scatter(image.id)); });
    for (const CaptionedImage& image : images) {
        if (!image.captions.empty() && (marked != Split::Train || set.corpus.size() < devCorpusSize)) {
            set.corpus.push_back(image.captions);
        }
    }
    if (carves && !images.empty()) {
        (images.front().name.empty() ? carveById : carveByRank)(images);
        std::erase_if(images, [&](const CaptionedImage& image) { return image.split != split; });
    }
    if (images.empty()) {
        throw NoSuchSplit(data, split == Split::Train ? "it holds no captions to train on"
                                                      : "it has no images in the " + splitName(split) + " split");
    }
    return set;
}

} // namespace cnm
