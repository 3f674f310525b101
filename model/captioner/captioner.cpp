#include "captioner/captioner.h"

namespace cnm::inline captioner {
namespace {

std::vector<VisualModule> makeModules(const ModuleSetup& setup)
{
    std::vector<VisualModule> modules;
    for (const Module module : setup.architecture.visualModules()) {
        modules.push_back(std::ranges::find(moduleTypes(), moduleName(module), &ModuleType::name)->make(setup));
    }
    return modules;
}

} // namespace

void DecodingState::transformRows(const RowTransform& transform)
{
    shared.photoOfRow = transform(shared.photoOfRow);
    shared.unmuted = transform(shared.unmuted);
    run->transformRows(transform);
    if (reader) {
        reader->habit = {transform(reader->habit.hidden), transform(reader->habit.cell)};
    }
}

Captioner::Captioner(Parameters parameters, const Architecture& architecture, FeatureShape features,
                     int64_t vocabularySize, const std::string& attention)
    : m_parameters(std::move(parameters)), m_architecture(architecture), m_attention(findAttentionType(attention)),
      m_regions(m_parameters, architecture, features),
      m_modules(makeModules({m_parameters, architecture, m_regions.width()})),
      m_words(m_parameters.get("words", {vocabularySize, architecture.hiddenWidth}, 0.2)),
      m_output(architecture.readsWords() ? std::nullopt
                                         : std::optional(WordOutput(m_parameters, architecture, vocabularySize))),
      m_dictionary(m_parameters, architecture, m_regions.width()),
      m_decoder(decoderTypeOf(architecture).make({m_parameters, architecture, attention, m_regions.width()}))
{
    if (architecture.readsWords()) {
        m_reader.emplace(m_parameters, architecture, features.width, vocabularySize);
    } else if (architecture.nameSlots > 0) {
        m_copier.emplace(m_parameters, architecture, features.width);
    }
}

DecodingState Captioner::begin(const RegionBatch& photos, const Tensor& photoOfRow, const Tensor& unmuted,
                               const TrainingNoise& noise) const
{
    const RegionPacking packing(photos.visible);
    const Tensor regions = photos.words.defined()
                               ? m_dictionary.asRegions(at::embedding(m_words, packing.pack(photos.words)))
                               : m_regions(photos, packing, noise.features);
    DecodingState state{{photoOfRow, unmuted}};
    const ModuleInput input{regions, photos, packing, visibleOf(1 - photos.forAttributes, photos.visible)};
    std::vector<Tensor> packed;
    std::vector<Tensor> readable;
    for (const VisualModule& module : m_modules) {
        const ModuleOutput output = module(input);
        packed.push_back(leakyRelu(output.vectors));
        readable.push_back(output.readable.defined() ? output.readable : input.readable);
        state.relations = state.relations.defined() ? state.relations : output.relations;
    }
    if (m_modules.empty()) {
        packed = {regions};
        readable = {input.readable};
    }
    state.readable = at::stack(readable, 1);
    if (decoderTypeOf(m_architecture).readsGrid()) {
        state.readable.select(2, 0).zero_(); // The whole picture is no cell.
    }
    const AttentionMemory memory{packed, padded(packed, packing), state.readable, &packing};
    state.run = m_decoder({photos, memory, state.shared, m_dictionary, noise.hidden});
    const Tensor& heads = photos.names.heads;
    const Tensor headVectors =
        heads.defined() ? rowsOfWords(heads.flatten(), m_words, {}, {}).unflatten(0, heads.sizes()) : Tensor();
    if (m_reader) {
        state.reader = m_reader->begin(photos, memory.vectors, headVectors, photoOfRow.size(0), noise.hidden);
    } else if (m_copier && heads.defined()) {
        state.names = m_copier->begin(photos.names, headVectors, noise.features);
    }
    return state;
}

std::vector<LayerStep> Captioner::step(DecodingState& state, const Tensor& previousWords,
                                       const TrainingNoise& noise) const
{
    const Tensor word = noise.hidden(vectorsOf(previousWords, state));
    std::vector<LayerStep> layers = state.run->step(word, state.shared, noise.hidden);
    if (m_reader && state.reader) {
        layers.back().output = m_reader->advance(word, *state.reader);
    }
    return layers;
}

Tensor Captioner::vectorsOf(const Tensor& words, const DecodingState& state) const
{
    const Tensor& photoOfRow = state.shared.photoOfRow;
    if (m_reader && state.reader) {
        return rowsOfWords(words, m_words, state.reader->nameInputs, photoOfRow) +
               m_reader->meaningOf(words, *state.reader, photoOfRow);
    }
    return rowsOfWords(words, m_words, state.names ? state.names->inputs : Tensor(), photoOfRow);
}

NameLogits Captioner::nameLogits(const LayerStep& step, const DecodingState& state) const
{
    return m_copier && state.names ? m_copier->logitsOf(*state.names, step, state.shared.photoOfRow) : NameLogits();
}

Tensor Captioner::logProbabilities(const LayerStep& step, const DecodingState& state) const
{
    if (m_reader && state.reader) {
        return m_reader->logProbabilities(step, *state.reader, state.shared.photoOfRow);
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a model without a reader has this layer.
    return m_output.value().logProbabilities(step.output, nameLogits(step, state));
}

Tensor Captioner::surprisals(const LayerStep& step, const DecodingState& state, const Tensor& words) const
{
    if (m_reader && state.reader) {
        return m_reader->surprisals(step, *state.reader, state.shared.photoOfRow, words);
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a model without a reader has this layer.
    return m_output.value().surprisals(step.output, words, nameLogits(step, state));
}

} // namespace cnm::inline captioner
