#pragma once

#include "net/caption/grid_decoder.h"
#include "net/caption/name_copier.h"
#include "net/caption/region_embedding.h"
#include "net/caption/visual_modules.h"

#include <functional>

namespace cnm {

struct DecodingState {
    SharedState shared;
    std::vector<LayerState> layers;
    Tensor relations;              ///< [photos, heads, from, to]; undefined without RELATION.
    std::optional<GridState> grid; ///< In place of layers, for a classical decoder.
    std::optional<NameState> names;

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

    /// Runs the visual modules and starts one row for each entry of `photoOfRow`. `unmuted` is [rows, 4].
    [[nodiscard]] DecodingState begin(const RegionBatch& photos, const Tensor& photoOfRow, const Tensor& unmuted,
                                      const TrainingNoise& noise = {}) const;

    /// Feeds each row its previous word. For `imposed` see DecoderLayer.
    std::vector<LayerStep> step(DecodingState& state, const Tensor& previousWords, const Tensor& imposed,
                                const TrainingNoise& noise = {}) const;

    /// [rows, vocabulary + forms of names], after the last layer has taken this step.
    [[nodiscard]] Tensor logProbabilities(const LayerStep& step, const DecodingState& state) const;
    /// [rows]: the negative log-probability of one word for each row.
    [[nodiscard]] Tensor surprisals(const LayerStep& step, const DecodingState& state, const Tensor& words) const;

private:
    [[nodiscard]] Tensor knownVectors(const Tensor& words) const;
    [[nodiscard]] Tensor vectorsOf(const Tensor& words, const DecodingState& state) const;
    [[nodiscard]] NameLogits nameLogits(const LayerStep& step, const DecodingState& state) const;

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
    std::optional<NameCopier> m_copier;
};

} // namespace cnm
