#pragma once

#include "captioner/modules/visual_module.h"
#include "captioner/output/name_copier.h"
#include "captioner/output/word_reader.h"
#include "captioner/region_embedding.h"
#include "spec/attention_types.h"

namespace cnm::inline captioner {

struct DecodingState {
    StepContext shared;
    std::unique_ptr<DecoderRun> run;
    Tensor readable;                   ///< [photos, sources of attention, regions]: 1 where it may look.
    Tensor relations;                  ///< [photos, heads, from, to]; undefined without RELATION.
    std::optional<NameState> names;    ///< For the paper's output layer.
    std::optional<ReaderState> reader; ///< In its place.

    void transformRows(const RowTransform& transform);
};

struct TrainingNoise {
    Dropout hidden;
    Dropout features;
};

/// Regions in, one word at a time out: the embeddings and the output that all decoders share, around one of them.
class Captioner {
public:
    Captioner(Parameters parameters, const Architecture& architecture, FeatureShape features, int64_t vocabularySize,
              const std::string& attention = "spatial");

    [[nodiscard]] const NamedTensors& parameters() const { return m_parameters.all(); }
    [[nodiscard]] const Architecture& architecture() const { return m_architecture; }
    [[nodiscard]] const AttentionType& attention() const { return *m_attention; }
    [[nodiscard]] at::Device device() const { return m_words.device(); }
    /// Null for a model with the paper's output layer.
    [[nodiscard]] const WordReader* reader() const { return m_reader ? &*m_reader : nullptr; }

    /// Runs the visual modules and starts one row for each entry of `photoOfRow`. For `unmuted` see StepContext.
    [[nodiscard]] DecodingState begin(const RegionBatch& photos, const Tensor& photoOfRow, const Tensor& unmuted,
                                      const TrainingNoise& noise = {}) const;

    /// Feeds each row its previous word.
    std::vector<LayerStep> step(DecodingState& state, const Tensor& previousWords,
                                const TrainingNoise& noise = {}) const;

    /// [rows, vocabulary + forms of names], after the last layer has taken this step.
    [[nodiscard]] Tensor logProbabilities(const LayerStep& step, const DecodingState& state) const;
    /// [rows]: the negative log-probability of one word for each row.
    [[nodiscard]] Tensor surprisals(const LayerStep& step, const DecodingState& state, const Tensor& words) const;

private:
    [[nodiscard]] Tensor vectorsOf(const Tensor& words, const DecodingState& state) const;
    [[nodiscard]] NameLogits nameLogits(const LayerStep& step, const DecodingState& state) const;

    Parameters m_parameters;
    Architecture m_architecture;
    const AttentionType* m_attention;
    RegionEmbedding m_regions;
    std::vector<VisualModule> m_modules;
    Tensor m_words;

    std::optional<WordOutput> m_output; ///< With the copier, or else the reader.
    Dictionary m_dictionary;
    Decoder m_decoder;
    std::optional<NameCopier> m_copier;
    std::optional<WordReader> m_reader;
};

} // namespace cnm::inline captioner
