#pragma once

#include "captioner/decoder.h"

namespace cnm::inline captioner {

/// The layers that run at every word. Those that a variant lacks stay empty.
template <typename Layer>
struct WordLayers {
    Layer firstGates;
    Layer function;
    Layer controllerGates;
    Layer moduleLogits;
    Layer dictionaryQuery;
    Layer secondGates;
};

struct LayerState {
    WordLayers<SequenceLinear> layers;
    AttentionStep attentionStep;
    const Dictionary* dictionary = nullptr;
    Tensor pooledGates; ///< LSTM1's input from the pooled means, which is the same for every word.
    LstmState first;
    LstmState controller;
    LstmState second;
};

/// One top-down decoder with its attention networks, FUNCTION module and controller (the paper's Tables 9 to 12).
class DecoderLayer {
public:
    DecoderLayer(Parameters& parameters, const std::string& name, const Architecture& architecture,
                 const std::string& attention);

    /// `pooled` is [rows, visual modules x moduleWidth].
    [[nodiscard]] LayerState begin(const DecoderInput& input, const Tensor& pooled) const;

    LayerStep step(const Tensor& input, const StepContext& shared, LayerState& state, const Dropout& dropout) const;

private:
    /// Eq. 8: the modules' vectors, weighed and joined. Sets the controller's part of `step`.
    Tensor fuse(const Tensor& attended, const StepContext& shared, LayerState& state, const Dropout& dropout,
                LayerStep& step) const;

    Architecture m_architecture;
    Dense m_pooledGates;
    SharedAttention m_attention;
    WordLayers<Dense> m_layers;
};

} // namespace cnm::inline captioner
