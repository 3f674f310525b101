#pragma once

#include "base/progress.h"
#include "hub/catalogue.h"
#include "net/device_choice.h"
#include "train/photo_access.h"

namespace cnm {

/// The whole picture's map has a row of data for each photo, and up to 3,024 inputs.
inline constexpr size_t advisedFittingPhotos = 2000;
inline constexpr size_t fewestFittingPhotos = 20;

struct PhotoFit {
    Path folder;
    std::string backbone;
    std::string target = defaultBackbone;
    size_t limit = 4000;
    Path output;
    ComputeChoice compute;
    PhotoAccess photos;
};

/// Ridge regression of the target backbone's features on this one's, over a folder of photos. It needs no captions. An
/// unreadable photo is reported to the monitor and skipped. Returns how many were used.
size_t fitOnPhotos(const PhotoFit& job, const Monitor& monitor);

struct CaptionFit {
    Path data;
    Path features;       ///< Of the backbone to adapt, made with --boxes-from the next.
    Path targetFeatures; ///< Of the model's own.
    Path model;
    Path tagger;
    bool starter = false;
    int epochs = 2;
    Path output;
    ComputeChoice compute;
    PhotoAccess photos; ///< For the starter.
};

/// The same regression on cached features, and then training with the model's caption loss.
size_t fitOnCaptions(const CaptionFit& job, const Monitor& monitor);

} // namespace cnm
