#pragma once

#include "base/error.h"
#include "data/authorship.h"
#include "trace/region.h"

#include <vector>

namespace cnm::inline data {

/// Dev is for choosing recipes and watching a run. It is carved from the training images, unless one file marks both
/// training and validation images, as Karpathy's does; then it is the latter.
enum class Split : uint8_t { Train, Dev, Val, Test };

std::string splitName(Split split);

struct CaptionedImage {
    int64_t id = 0;
    std::string name; ///< Stands for the id in results, where the data has no ids of its own.
    Path photo;       ///< Empty when the file is absent; the captions and boxes are still of use.
    float width = 0;  ///< In pixels; 0 if the data does not say.
    float height = 0;
    Split split = Split::Train;
    std::vector<std::string> captions; ///< Never empty in train and dev.
    std::vector<Region> objects;       ///< Annotated boxes, as fractions.
};

enum class Boxes : uint8_t { Read, Skip };

struct DataSet {
    std::vector<CaptionedImage> images;
    bool hasBoxes = false;
    /// For CIDEr-D's document frequencies: the captions of all images of the split. A carved split takes those of the
    /// first 5,000 training images, so that its scores are on the scale of COCO's validation split.
    std::vector<std::vector<std::string>> corpus;
    size_t modelCaptionsLeftOut = 0;
    std::vector<std::string> notes; ///< For the user, about what was left out.
    size_t emptyCaptions = 0;
    std::string seen; ///< For an error: the files that a folder has, or where photos were looked for in vain.

    /// Of the images' ids, the words of their captions and their boxes, so that a run can tell that they have changed.
    [[nodiscard]] uint64_t digest() const;
};

/// Of large data sets, and of every feature cache that records no other.
inline constexpr int leastUsualHeldOutPercent = 5;

struct DataSource {
    DataSource(Path place = {}, ModelCaptions ofModels = ModelCaptions::LeftOut)
        : path(std::move(place)), modelCaptions(ofModels)
    {
    }

    Path path;
    ModelCaptions modelCaptions;
    Path photos; ///< Their folder, if they are not where the captions' layout has them.
    int heldOutPercent = leastUsualHeldOutPercent; ///< Of the training images, for a dev split that is carved.
};

uint64_t digestOfBoxes(const std::vector<Region>& objects);

/// The data is sound, but has no images in this split.
class NoSuchSplit : public FileError {
public:
    using FileError::FileError;
};

/// `data` is a COCO-format folder, or anything that readCaptionTable() takes. Images with the most captions come first,
/// in a fixed shuffled order, so any beginning of the list is the most useful sample of its size.
DataSet readDataSet(const DataSource& data, Split split, Boxes boxes = Boxes::Read);

/// Of the training split and the one that is scored, for a stored score to know what it was measured on.
std::string digestOfSplits(const DataSource& data, Split scored);

} // namespace cnm::inline data
