#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "features/photo_access.h"
#include "spec/device_choice.h"

namespace cnm::inline train {

inline constexpr size_t advisedFittingPhotos = 2000;
inline constexpr size_t fewestFittingPhotos = 20;
inline constexpr int usualFittingEpochs = 14;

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

/// Trains an adapter on a folder of photos, which need no captions. An unreadable one is reported to the monitor and
/// skipped.
FittedAdapter fitOnPhotos(const PhotoFitJob& job, const Monitor& monitor);

struct CacheFitJob {
    DataSource data;
    Path features;       ///< Of the backbone to adapt, made with --boxes-from the next.
    Path targetFeatures; ///< Of the model's own.
    Path model;
    bool starter = false;
    int epochs = usualFittingEpochs;
    ComputeChoice compute;
    PhotoAccess photos; ///< For the starter.
};

/// The same training on cached features.
FittedAdapter fitOnCaches(const CacheFitJob& job, const Monitor& monitor);

} // namespace cnm::inline train
