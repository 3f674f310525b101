#pragma once

#include "train/evaluation/false_words.h"

namespace cnm::inline train {

struct JudgedTrace {
    const CaptionedImage* image = nullptr;
    Trace trace; ///< Only its words, its regions and its confidence are needed.
};

/// Whether the references bear out every noun and colour.
bool isBorneOut(const Trace& trace, const CaptionedImage& image);

/// The text of resources/names/confidence.json, from a model's own captions and its verdicts on planted words. The
/// photos must be ones that it did not train on. Throws Error unless it gives accounts, and enough photos have
/// references.
std::string fitConfidence(std::vector<JudgedTrace> traces, const std::vector<JudgedWord>& planted);

} // namespace cnm::inline train
