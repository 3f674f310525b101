#include "data/data_set.h"

#include "base/digest.h"
#include "data/caption_table.h"
#include "data/coco.h"
#include "data/own_photos.h"
#include "data/splits.h"
#include "text/foreign_text.h"
#include "text/photo_names.h"
#include "text/tokeniser.h"

#include <algorithm>
#include <array>
#include <bit>

namespace cnm::inline data {
namespace {

constexpr size_t fewestPhotosToCarve = 20;
constexpr size_t devCorpusSize = 5000;
constexpr size_t fullCaptionCount = 5;

size_t captionCount(const CaptionedImage& image)
{
    return std::min(image.captions.size(), fullCaptionCount);
}

/// Of the photos with a full set of captions, chosen by id.
void carveById(std::vector<CaptionedImage>& images, size_t percent)
{
    for (CaptionedImage& image : images) {
        // The lowest five lots are the ids that 20 divides, which are COCO's dev split.
        const uint64_t mixed = mixBits(image.id);
        const uint64_t lot = (mixed % 20 * 5) + (mixed / 20 % 5);
        if (!image.photo.empty() && lot < percent &&
            (percent == 100 || captionCount(image) == captionCount(images.front()))) {
            image.split = Split::Dev;
        }
    }
}

/// A small collection cannot leave its dev photos to chance, and one of under twenty cannot spare any.
void carveByRank(std::vector<CaptionedImage>& images, size_t percent)
{
    const bool sparesNone = percent == 0 || (percent < 100 && images.size() < fewestPhotosToCarve);
    const size_t count = sparesNone ? 0 : std::min(std::max<size_t>(images.size() * percent / 100, 2), images.size());
    for (size_t index = 0; index < count; ++index) {
        images[index].split = Split::Dev;
    }
}

DataSet readAnyFormat(const DataSource& data, Split split, Boxes boxes)
{
    if (std::error_code ignored; !data.photos.empty() && !std::filesystem::is_directory(data.photos, ignored)) {
        throw FileError(data.photos, "there is no such folder");
    }
    // These are streamed, since they are large, and they keep their own ids and boxes.
    if (isCocoFolder(data.path)) {
        return readCocoFolder(data, split == Split::Dev ? Split::Train : split, boxes);
    }
    std::error_code ignored;
    auto coco = suffixOf(data.path) == ".json" && !std::filesystem::is_directory(data.path, ignored)
                    ? readCaptionJson(data)
                    : std::nullopt;
    return coco ? std::move(*coco) : readOwnPhotos(data);
}

void requireSpacedWords(const DataSet& set, const Path& file)
{
    WordSpacingCheck check;
    for (const CaptionedImage& image : set.images) {
        std::ranges::for_each(image.captions, [&](const std::string& caption) { check.add(caption); });
    }
    check.requireSpaced(file);
}

std::string describeLeftOut(size_t count)
{
    return (count == 1 ? "One caption" : std::to_string(count) + " captions") +
           " that a model wrote and nobody changed " + (count == 1 ? "is" : "are") +
           " left out, since a model learns nothing from its own guesses. --model-captions includes them.";
}

} // namespace

std::string splitName(Split split)
{
    constexpr std::array names{"train", "dev", "val", "test"};
    return names.at(static_cast<size_t>(split));
}

uint64_t digestOfBoxes(const std::vector<Region>& objects)
{
    Digest digest;
    for (const Region& object : objects) {
        digest.add(object.label);
        for (const float number : {object.box.x, object.box.y, object.box.width, object.box.height}) {
            digest.add(std::bit_cast<uint32_t>(number));
        }
    }
    return digest.value();
}

uint64_t DataSet::digest() const
{
    Digest digest;
    for (const CaptionedImage& image : images) {
        digest.add(image.id).add(digestOfBoxes(image.objects));
        for (const std::string& caption : image.captions) {
            digest.add(joinWords(tokenise(caption)));
        }
    }
    return digest.value();
}

DataSet readDataSet(const DataSource& data, Split split, Boxes boxes)
{
    return onlySplit(readUnsplit(data, split, boxes), data, split);
}

DataSet readUnsplit(const DataSource& data, Split split, Boxes boxes)
{
    DataSet set = readAnyFormat(data, split, boxes);
    requireSpacedWords(set, data.path);
    return set;
}

DataSet onlySplit(DataSet set, const DataSource& data, Split split)
{
    const std::string leftOut = set.modelCaptionsLeftOut > 0 ? describeLeftOut(set.modelCaptionsLeftOut) : "";
    if (!leftOut.empty()) {
        set.notes.push_back(data.path.string() + ": " + leftOut);
    }
    if (set.emptyCaptions > 0) {
        set.notes.push_back(data.path.string() + ": " + describeEmptyCaptions(set.emptyCaptions));
    }
    auto& images = set.images;
    const bool marksVal = std::ranges::count(images, Split::Val, &CaptionedImage::split) > 0;
    const bool carves = split <= Split::Dev && !marksVal;
    const Split marked = split != Split::Dev ? split : (marksVal ? Split::Val : Split::Train);
    std::erase_if(images, [&](const CaptionedImage& image) {
        return image.split != marked || (split <= Split::Dev && image.captions.empty());
    });
    std::ranges::sort(images, std::greater(),
                      [](const CaptionedImage& image) { return std::pair(captionCount(image), mixBits(image.id)); });
    for (const CaptionedImage& image : images) {
        if (!image.captions.empty() && (marked != Split::Train || set.corpus.size() < devCorpusSize)) {
            set.corpus.push_back(image.captions);
        }
    }
    if (carves && !images.empty()) {
        (images.front().name.empty() ? carveById : carveByRank)(images, static_cast<size_t>(data.heldOutPercent));
        std::erase_if(images, [&](const CaptionedImage& image) { return image.split != split; });
    }
    if (images.empty()) {
        const std::string cause = split == Split::Train ? "it holds no captions to train on"
                                                        : "it has no images in the " + splitName(split) + " split";
        const std::string hint = leftOut.empty() && split == Split::Train ? set.seen : leftOut;
        throw NoSuchSplit(data.path, cause + (hint.empty() ? "" : ". " + hint));
    }
    return set;
}

std::string digestOfSplits(const DataSource& data, Split scored)
{
    Digest digest;
    for (const Split split : {Split::Train, scored}) {
        digest.add(readDataSet(data, split, Boxes::Skip).digest());
    }
    return hexadecimal(digest.value());
}

} // namespace cnm::inline data
