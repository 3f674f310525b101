#pragma once

#include "train/batches/training_set.h"

/// An image with captions and boxes but no features still teaches language. With the features of a photo that people
/// described in the same words, it also teaches how such scenes look.
namespace cnm::inline train {

/// Gives each image without features its lenders, by tf-idf similarity of caption words and object classes.
void findLenders(TrainingSet& set, const Workers& workers);

/// The image's own boxes, with the whole picture and backgrounds of lender number `choice`, and for each object the
/// features of one of its class. What nobody can lend, and all colour, is zero.
RegionSet withBorrowedFeatures(const TrainingImage& image, const TrainingSet& set, size_t choice);

} // namespace cnm::inline train
