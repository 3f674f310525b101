#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "features/photo_access.h"
#include "spec/device_choice.h"

namespace cnm::inline train {

/// The whole picture's map has a row of data for each photo, and up to 3,024 inputs.
inline constexpr size_t advisedFittingPhotos = 2000;
inline constexpr size_t fewestFittingPhotos = 20;

struct PhotoFitJob {
    Path folder;
    std::string backbone;
    Path model;
    Path inUse; ///< The adapter to measure the new one against; may be empty.
    size_t limit = 4000;
    ComputeChoice compute;
    PhotoAccess photos;
};

/// Two adapters on the same photos. Each figure is the typical probability of a word that the model writes through its
/// own backbone.
struct AdapterComparison {
    size_t photos = 0;
    double fitted = 0;
    double inUse = 0;
    bool isClear = false; ///< They differ beyond chance, by a paired t test at 5%.
};

struct FittedAdapter {
    size_t photos = 0; ///< That it was fitted on.
    std::function<void(const Path&)> save;
    AdapterComparison onHeldOut;  ///< A fifth of the folder, up to 100 photos. Of no photos if no adapter was in use.
    AdapterComparison onExamples; ///< The shipped ones, since an adapter may suit one folder and nothing else.

    [[nodiscard]] bool isBetter() const
    {
        return onHeldOut.isClear && onHeldOut.fitted > onHeldOut.inUse && onExamples.fitted >= onExamples.inUse;
    }
};

/// Ridge regression of the model's backbone's features on this one's, over a folder of photos. It needs no captions. An
/// unreadable photo is reported to the monitor and skipped.
FittedAdapter fitOnPhotos(const PhotoFitJob& job, const Monitor& monitor);

struct CaptionFitJob {
    DataSource data;
    Path features;       ///< Of the backbone to adapt, made with --boxes-from the next.
    Path targetFeatures; ///< Of the model's own.
    Path model;
    Path tagger;
    bool starter = false;
    int epochs = 2;
    ComputeChoice compute;
    PhotoAccess photos; ///< For the starter.
};

/// The same regression on cached features, and then training with the model's caption loss.
FittedAdapter fitOnCaptions(const CaptionFitJob& job, const Monitor& monitor);

} // namespace cnm::inline train
