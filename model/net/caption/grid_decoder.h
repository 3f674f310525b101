#pragma once

#include "net/caption/attention/types.h"
#include "net/caption/decoder_layer.h"

namespace cnm {

struct GridState {
    Look look;
    SequenceLinear gates;
    SequenceLinear query;
    SequenceLinear output;
    Tensor summary; ///< By row, like the rest: the whole picture as the LSTM reads it at every word.
    Tensor seen;    ///< What attention returned for the previous word.
    LstmState lstm;
};

/// The classical decoders that Bartosiewicz and Iwanowski compare: one LSTM that attends over a backbone's feature
/// grid.
class GridDecoder {
public:
    GridDecoder(Parameters& parameters, const Architecture& architecture, const std::string& attention,
                int64_t featureWidth);

    /// `features` are packed. Region 0 is the whole picture, which `shared.readable` must leave out.
    [[nodiscard]] GridState begin(const Tensor& features, const RegionPacking& packing, const SharedState& shared,
                                  const Dropout& dropout) const;

    LayerStep step(const Tensor& word, const SharedState& shared, GridState& state, const Dropout& dropout) const;

private:
    Wiring m_wiring;
    Dense m_adaptation;
    Dense m_whole;
    Dense m_gates;
    Dense m_query;
    Dense m_output;
    SharedAttention m_attention;
};

} // namespace cnm
