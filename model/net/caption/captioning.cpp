#include "net/caption/captioning.h"

#include "net/caption/search.h"

#include <numeric>

namespace cnm {
namespace {

constexpr int64_t candidateCount = 5;

/// Runs the captioner one word at a time under each task's edits, on rows that the caller may reorder.
class EditedDecoder {
public:
    struct Step {
        std::vector<LayerStep> layers;
        Tensor logProbabilities;
    };

    EditedDecoder(const Captioner& captioner, const std::vector<CaptionTask>& tasks, size_t rowsPerTask = 1)
        : m_captioner(captioner), m_tasks(tasks)
    {
        std::vector<RegionSet> photos;
        std::ranges::transform(tasks, std::back_inserter(photos), &CaptionTask::photo);
        const RegionBatch batch = makeRegionBatch(photos);
        const Tensor unmuted = at::ones({std::ssize(tasks), moduleCount});
        for (int64_t task = 0; task < std::ssize(tasks); ++task) {
            m_taskOfRow.insert(m_taskOfRow.end(), rowsPerTask, task);
            for (const int region : editsOf(task).hiddenRegions) {
                batch.visible[task][region] = 0;
            }
            for (const Module module : editsOf(task).muted) {
                unmuted[task][static_cast<int64_t>(module)] = 0;
            }
        }
        const at::Device device = captioner.device();
        const Tensor rows = toTensor(m_taskOfRow);
        m_state = captioner.begin(batch.to(device), rows.to(device), unmuted.index_select(0, rows).to(device));
    }

    Step step(const std::vector<int64_t>& parents, const std::vector<WordId>& previousWords)
    {
        const at::Device device = m_captioner.device();
        const Tensor rows = toTensor(parents).to(device);
        m_state.transformRows([&](const Tensor& tensor) { return tensor.index_select(0, rows); });
        m_taskOfRow = toVector<int64_t>(toTensor(m_taskOfRow).index_select(0, toTensor(parents)));
        auto layers = m_captioner.step(m_state, toTensor(previousWords).to(device), imposedWeights().to(device));
        ++m_position;
        const Tensor logProbabilities = m_captioner.output().logProbabilities(layers.back().output);
        return {std::move(layers), logProbabilities};
    }

    [[nodiscard]] const Tensor& relations() const { return m_state.relations; }
    [[nodiscard]] size_t rowCount() const { return m_taskOfRow.size(); }
    [[nodiscard]] const Edits& editsOfRow(size_t row) const { return editsOf(m_taskOfRow[row]); }

private:
    [[nodiscard]] const Edits& editsOf(int64_t task) const { return m_tasks[static_cast<size_t>(task)].edits; }

    [[nodiscard]] Tensor imposedWeights() const
    {
        std::vector<float> weights(m_taskOfRow.size() * moduleCount);
        for (size_t row = 0; row < m_taskOfRow.size(); ++row) {
            const auto& layout = editsOfRow(row).layout;
            if (m_position < layout.size()) {
                weights[(row * moduleCount) + indexOf(layout[m_position])] = 1;
            }
        }
        return toTensor(weights, {-1, moduleCount});
    }

    const Captioner& m_captioner;
    const std::vector<CaptionTask>& m_tasks;
    std::vector<int64_t> m_taskOfRow;
    DecodingState m_state;
    size_t m_position = 0;
};

void requirePossible(const Edits& edits, const ModelSettings& model)
{
    const Architecture& architecture = model.architecture;
    if (architecture.isClassical() && (!edits.muted.empty() || !edits.hiddenRegions.empty())) {
        throw Error(model.name + " is a classical decoder, so it has no modules to mute and no regions to hide");
    }
    if (!edits.layout.empty() && !architecture.hasController()) {
        throw Error(model.name + " has no controller, so it cannot follow a layout");
    }
    if (!edits.muted.empty() && !architecture.hasFunctionModule()) {
        throw Error(model.name + " has only one module, so none can be muted");
    }
}

std::vector<SearchResult> searchCaptions(const Model& model, EditedDecoder decoder, SearchOptions options)
{
    std::vector<SearchRequest> requests;
    for (size_t row = 0; row < decoder.rowCount(); ++row) {
        const Edits& edits = decoder.editsOfRow(row);
        requests.push_back({model.vocabulary.ids(edits.prefix),
                            edits.layout.empty() ? std::nullopt : std::optional(edits.layout.size())});
    }
    const auto step = [&](const auto& parents, const auto& previousWords) {
        return toVector<float>(decoder.step(parents, previousWords).logProbabilities);
    };
    options.maxWords = static_cast<size_t>(model.settings.search.maxWords);
    options.strictEndings = model.settings.search.strictEndings;
    options.wordBonus = model.settings.search.wordBonus;
    return search(step, model.vocabulary, requests, options);
}

/// For one source of one row, and its regions from `first` to before `end`.
AttentionDetail detailOf(const Glance& glance, int64_t row, int64_t place, int64_t first, int64_t end)
{
    const auto share = [&](const Tensor& shares) {
        return shares.defined() ? std::optional(shares[row][place].item<float>()) : std::nullopt;
    };
    AttentionDetail detail{share(glance.gate), share(glance.sentinel)};
    if (glance.heads.defined()) {
        std::ranges::transform(glance.heads[row][place].slice(1, first, end).unbind(0),
                               std::back_inserter(detail.heads), toVector<float>);
    }
    return detail;
}

Word wordAt(const EditedDecoder::Step& step, int64_t row, WordId id, int64_t regionCount, const Model& model)
{
    const Vocabulary& vocabulary = model.vocabulary;
    const Tensor probabilities = step.logProbabilities[row].exp().cpu();
    Word word{.text = vocabulary.text(id),
              .probability = probabilities[id].item<float>(),
              .unknown = id == Vocabulary::unknown};
    for (const WordId other :
         toVector<WordId>(std::get<1>(probabilities.topk(std::min(candidateCount + 2, vocabulary.size()))))) {
        if (other != id && other != Vocabulary::unknown && std::ssize(word.candidates) < candidateCount) {
            word.candidates.push_back({vocabulary.text(other), probabilities[other].item<float>()});
        }
    }
    for (const LayerStep& layer : step.layers) {
        LayerTrace& trace = word.layers.emplace_back();
        if (layer.moduleWeights.defined()) {
            std::ranges::copy(toVector<float>(layer.moduleWeights[row]), trace.modules.emplace().begin());
        }
        const Architecture& architecture = model.settings.architecture;
        const auto record = [&](size_t source, int64_t place, int64_t first, int64_t end) {
            trace.weightsOf(source) = toVector<float>(layer.glance.weights[row][place].slice(0, first, end));
            trace.details.at(source) = detailOf(layer.glance, row, place, first, end);
        };
        for (int64_t place = 0; const Module module : architecture.visualModules()) {
            record(indexOf(module), place++, 0, regionCount);
        }
        if (architecture.isClassical()) {
            record(gridSource, 0, 1, INT64_MAX);
        }
    }
    return word;
}

/// Feeds the chosen captions through once more and keeps every weight. This costs a fraction of the search, and
/// spares the search from carrying them for captions that lose.
void recordWords(EditedDecoder decoder, const std::vector<std::vector<WordId>>& captions, const Model& model,
                 std::vector<Trace>& traces)
{
    std::vector<int64_t> rows(captions.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<WordId> previousWords(captions.size(), Vocabulary::boundary);
    const size_t longest = std::ranges::max(captions, {}, &std::vector<WordId>::size).size();
    for (size_t position = 0; position < longest; ++position) {
        const auto step = decoder.step(rows, previousWords);
        for (size_t row = 0; row < captions.size(); ++row) {
            if (position >= captions[row].size()) {
                continue;
            }
            Trace& trace = traces[row];
            previousWords[row] = captions[row][position];
            Word& word =
                trace.words.emplace_back(wordAt(step, rows[row], previousWords[row], std::ssize(trace.regions), model));
            if (position < trace.edits.prefix.size()) {
                word.text = trace.edits.prefix[position];
                word.forced = true;
            }
        }
    }
}

std::vector<RelationMatrix> relationsOf(const Tensor& relations, int64_t photo, int64_t regionCount)
{
    if (!relations.defined()) {
        return {};
    }
    std::vector<RelationMatrix> matrices;
    for (const Tensor& head : relations[photo].cpu().slice(1, 0, regionCount).slice(2, 0, regionCount).unbind(0)) {
        std::ranges::transform(head.unbind(0), std::back_inserter(matrices.emplace_back()), toVector<float>);
    }
    return matrices;
}

} // namespace

std::vector<Trace> captionRegions(const Model& model, const std::vector<CaptionTask>& tasks,
                                  const CaptionOptions& options)
{
    for (const CaptionTask& task : tasks) {
        requireConsistent(task.edits);
        requirePossible(task.edits, model.settings);
        requireRegionsExist(task.edits, task.photo.regions.size());
    }
    const c10::InferenceMode inference;
    const EditedDecoder start(model.captioner, tasks);
    std::vector<std::vector<WordId>> captions;
    std::ranges::transform(
        searchCaptions(model, start, {.beamWidth = static_cast<size_t>(options.beamWidth), .stop = options.stop}),
        std::back_inserter(captions), &SearchResult::best);

    std::vector<Trace> traces;
    traces.reserve(tasks.size());
    for (const CaptionTask& task : tasks) {
        traces.push_back(
            {.model = model.identity(),
             .edits = task.edits,
             .regions = task.photo.regions,
             .relations = relationsOf(start.relations(), std::ssize(traces), std::ssize(task.photo.regions))});
        if (const int side = model.input.gridSide; side > 0) {
            traces.back().regions.resize(1);
            traces.back().grid = {side, side};
        }
    }
    recordWords(start, captions, model, traces);
    if (options.tagger != nullptr) {
        for (Trace& trace : traces) {
            const Words tags = options.tagger->tag(trace.wordTexts());
            for (size_t index = 0; index < tags.size(); ++index) {
                trace.words[index].tag = tags[index];
            }
        }
    }
    return traces;
}

std::vector<std::vector<Words>> drawCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                             uint64_t seed)
{
    const c10::InferenceMode inference;
    const auto results = searchCaptions(model, {model.captioner, tasks, count}, {.samplingSeed = seed});
    std::vector<std::vector<Words>> captions(tasks.size());
    for (size_t row = 0; row < results.size(); ++row) {
        captions[row / count].push_back(model.vocabulary.texts(results[row].best()));
    }
    return captions;
}

std::vector<std::vector<Words>> bestCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count)
{
    const c10::InferenceMode inference;
    std::vector<std::vector<Words>> captions;
    for (const SearchResult& result :
         searchCaptions(model, {model.captioner, tasks}, {.beamWidth = count, .wantedEndings = count})) {
        std::transform(result.endings.begin(),
                       result.endings.begin() + std::min(std::ssize(result.endings), static_cast<ptrdiff_t>(count)),
                       std::back_inserter(captions.emplace_back()),
                       [&](int ending) { return model.vocabulary.texts(result.wordsTo(ending)); });
    }
    return captions;
}

} // namespace cnm
