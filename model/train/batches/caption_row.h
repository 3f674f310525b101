#pragma once

#include "text/photo_vocabulary.h"
#include "train/batches/masked_photos.h"

namespace cnm::inline train {

/// One caption as a batch teaches it.
struct CaptionRow {
    int64_t photo = 0;
    std::vector<Token> tokens; ///< In the photo's vocabulary.
    bool imposesLayout = false;
    std::optional<float> advantage;
    int64_t subject = -1;
    size_t pointedTokens = 0;  ///< The attention is held on the subject for so many.
    bool endsOnDenied = false; ///< Its last token names the absent object, and is what the model should not write.
};

/// A run of words that spells a name on offer becomes that name. The caller sets the photo and the layout.
CaptionRow rowOf(const TrainingCaption& caption, const Sample& sample, const PhotoTruth& truth,
                 const PhotoVocabulary& vocabulary, const TrainingSet& set);

} // namespace cnm::inline train
