#pragma once

#include "base/progress.h"
#include "spec/catalogue.h"
#include "tensor/device.h"
#include "vision/naming/lexicon.h"

namespace cnm::inline engine_pipeline {

/// The shipped lexicon with the user's names. It keeps each name's vector, so that only a new name loads the text
/// tower.
class OwnLexicon {
public:
    std::shared_ptr<const Lexicon> with(const Words& names, const std::string& backbone,
                                        const WeightsFinder& findWeights, const Compute& compute,
                                        const Monitor& monitor);

private:
    std::string m_backbone;
    std::map<std::string, Tensor> m_vectors;
    Words m_names;
    std::shared_ptr<const Lexicon> m_lexicon; ///< For those names.
};

} // namespace cnm::inline engine_pipeline
