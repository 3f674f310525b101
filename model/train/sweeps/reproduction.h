#pragma once

#include "experiment/paper_tables.h"
#include "train/evaluation/evaluation.h"

namespace cnm::inline train {

struct Reproduction {
    DataSource data;
    Path features;
    Path output; ///< Gets a folder for each job.
    Path tagger;
    std::string recipe; ///< A shipped recipe's name or a file, over which each variant is laid.
    Split split = Split::Test;
    ComputeChoice compute;
    Path jars;
};

/// Trains the job's model or resumes it, and scores it before and after the self-critical stage. What is done already
/// is not done again. Throws RunIsBusy if another process has the job.
void reproduce(const Reproduction& reproduction, const PaperJob& job, const Monitor& monitor);

/// The JSON of the job's evaluation, or null if it has none yet.
Json reproducedScores(const Path& output, const PaperJob& job, bool beforeSelfCritical);

} // namespace cnm::inline train
