#pragma once

#include "net/caption/architecture.h"
#include "net/caption/layers.h"

namespace cnm {

/// What all layers read. Each row is one caption in the making.
struct SharedState {
    Tensor vectors;    ///< [rows, 3, regions, moduleWidth]
    Tensor regionBias; ///< [rows, 1, regions]: removes hidden regions from a softmax.
    Tensor unmuted;    ///< [rows, 4]: 1, or 0 for a muted module.
};

struct LayerState {
    Tensor keys;        ///< [rows, 3, regions, attentionWidth]
    Tensor pooledGates; ///< LSTM1's input from the pooled means, which is the same for every word.
    LstmState first;
    LstmState controller;
    LstmState second;
};

struct LayerStep {
    Tensor attention;     ///< [rows, 3, regions]
    Tensor moduleLogits;  ///< [rows, 4]: the controller's own choice.
    Tensor moduleWeights; ///< [rows, 4]: what was used, after edits.
    Tensor output;
};

/// One top-down decoder with its three attention networks, FUNCTION module and controller (the paper's Tables 9 to 12).
class DecoderLayer {
public:
    DecoderLayer(Parameters& parameters, const std::string& name, const Architecture& architecture);

    /// `vectors` is for each photo, `photoOfRow` maps rows to photos, and `pooled` is [rows, 3 x moduleWidth].
    [[nodiscard]] LayerState begin(const Tensor& vectors, const Tensor& photoOfRow, const Tensor& pooled) const;

    /// `imposed` is [rows, 4]: weights that replace the controller's, or zeros to leave it free.
    LayerStep step(const Tensor& input, const Tensor& imposed, const SharedState& shared, LayerState& state,
                   const Dropout& dropout) const;

private:
    Architecture m_architecture;
    Dense m_pooledGates;
    Dense m_firstGates;
    std::vector<Dense> m_keys;
    Dense m_queries;
    Tensor m_attentionScorer;
    Dense m_function;
    Dense m_controllerGates;
    Dense m_moduleLogits;
    Dense m_secondGates;
};

} // namespace cnm
