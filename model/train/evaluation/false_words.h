#pragma once

#include "explain/confidence.h"
#include "train/evaluation/evaluator.h"

namespace cnm::inline train {

/// A noun or a colour in one of a photo's references, or a false one in its place.
struct JudgedWord {
    bool isColour = false;
    bool isTrue = false;
    bool isAssumed = false;
    std::optional<Evidence> evidence;
};

/// Has the model explain a reference of each image, as it is and with one word replaced: once a noun, and once a
/// colour. The false word comes from another image's references. Neither this one's references nor its true boxes have
/// it.
std::vector<JudgedWord> judgeFalseWords(const Evaluator& evaluator, const Model& model, const Tagger& tagger,
                                        const Workers& workers, const Monitor& monitor);

} // namespace cnm::inline train
