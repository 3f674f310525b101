#pragma once

#include "net/caption/grid_decoder.h"
#include "net/caption/region_embedding.h"
#include "net/caption/visual_modules.h"
#include "net/caption/word_output.h"

#include <functional>

namespace cnm {

struct DecodingState {
    SharedState shared;
    std::vector<LayerState> layers;
    Tensor relations;              ///< [photos, heads, from, to]; undefined without RELATION.
    std::optional<GridState> grid; ///< In place of layers, for a classical decoder.

    /// Replaces each tensor that is by row, to reorder or drop rows.
    void transformRows(const std::function<Tensor(const Tensor&)>& transform);
};

struct TrainingNoise {
    Dropout hidden;
    Dropout features;
};

/// CNM (Yang, Zhang and Cai 2019) or a classical decoder: regions in, one word at a time out.
class Captioner {
public:
    Captioner(Parameters parameters, const Architecture& architecture, FeatureShape features, int64_t vocabularySize,
              const std::string& attention = "spatial");

    [[nodiscard]] const NamedTensors& parameters() const { return m_parameters.all(); }
    [[nodiscard]] const Architecture& architecture() const { return m_architecture; }
    [[nodiscard]] const AttentionType& attention() const { return *m_attention; }
    [[nodiscard]] at::Device device() const { return m_words.device(); }
    [[nodiscard]] const WordOutput& output() const { return m_output; }

    /// Runs the visual modules and starts one row for each entry of `photoOfRow`. `unmuted` is [rows, 4].
    [[nodiscard]] DecodingState begin(const RegionBatch& photos, const Tensor& photoOfRow, const Tensor& unmuted,
                                      const TrainingNoise& noise = {}) const;

    /// Feeds each row its previous word. The last layer's output goes to output(). For `imposed` see DecoderLayer.
    std::vector<LayerStep> step(DecodingState& state, const Tensor& previousWords, const Tensor& imposed,
                                const TrainingNoise& noise = {}) const;

private:
    Parameters m_parameters;
    Architecture m_architecture;
    const AttentionType* m_attention;
    RegionEmbedding m_regions;
    VisualModules m_modules;
    Tensor m_words;
    std::vector<DecoderLayer> m_layers;
    std::optional<GridDecoder> m_grid;
    WordOutput m_output;
    Dictionary m_dictionary;
};

} // namespace cnm
