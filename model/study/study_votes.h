#pragma once

#include "study/store.h"

namespace cnm {

/// An automatic tie counts once its rater has got past it, so that an unfinished rater adds no more than their share.
VoteSet votesOf(const StudyStore& study);

/// From a study or a CSV file, by its content.
VoteSet readVotes(const Path& file);

/// The positions that the rater is shown: all but those of identical captions.
std::vector<int> askedPositions(const StudyPlan& plan, int rater);

} // namespace cnm
