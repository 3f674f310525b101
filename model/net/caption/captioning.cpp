#include "net/caption/captioning.h"

#include "net/caption/ablation.h"
#include "net/caption/edited_decoder.h"
#include "net/caption/search.h"

#include <numeric>

namespace cnm {
namespace {

constexpr int64_t candidateCount = 5;

std::vector<SearchResult> searchCaptions(const Model& model, EditedDecoder decoder, SearchOptions options)
{
    std::vector<SearchRequest> requests;
    for (size_t row = 0; row < decoder.rowCount(); ++row) {
        const Edits& edits = decoder.editsOfRow(row);
        const size_t length = edits.isExact ? edits.prefix.size() : edits.layout.size();
        requests.push_back({model.vocabulary.ids(edits.prefix), length == 0 ? std::nullopt : std::optional(length),
                            model.vocabulary.ids({edits.banned.begin(), edits.banned.end()})});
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

/// Without the hypotheses that broke a rule, which only filled the beam, unless the best caption did too.
BeamTree treeOf(const SearchResult& result, const Edits& edits, const Vocabulary& vocabulary)
{
    const bool keepsAll = result.tree[result.endings.front()].breaksRule;
    BeamTree tree;
    std::vector<int> places(result.tree.size(), -1);
    std::vector<size_t> lengths(result.tree.size());
    for (size_t index = 1; index < result.tree.size(); ++index) {
        const BeamNode& node = result.tree[index];
        const size_t position = lengths[node.parent];
        lengths[index] = position + 1;
        if (keepsAll || !node.breaksRule) {
            places[index] = static_cast<int>(tree.nodes.size());
            tree.nodes.push_back({places[node.parent],
                                  position < edits.prefix.size() ? edits.prefix[position] : vocabulary.text(node.word),
                                  std::exp(node.logProbability), static_cast<float>(node.score)});
        }
    }
    return tree;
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

void requirePossible(const CaptionTask& task, const ModelSettings& model)
{
    const Edits& edits = task.edits;
    requireConsistent(edits);
    const Architecture& architecture = model.architecture;
    if (architecture.isClassical() &&
        (!edits.muted.empty() || !edits.hiddenRegions.empty() || !edits.pointed.empty() || !edits.drawn.empty())) {
        throw Error(model.name +
                    " is a classical decoder, so it has no modules to mute and no regions to hide, draw or point at");
    }
    if (!edits.layout.empty() && !architecture.hasController()) {
        throw Error(model.name + " has no controller, so it cannot follow a layout");
    }
    if (!edits.weights.empty() && !architecture.hasController()) {
        throw Error(model.name + " has no controller, so it has no weights to set");
    }
    if (!edits.muted.empty() && !architecture.hasFunctionModule()) {
        throw Error(model.name + " has only one module, so none can be muted");
    }
    requireRegionsExist(edits, task.photo.regions.size());
}

std::vector<Trace> captionRegions(const Model& model, const std::vector<CaptionTask>& tasks,
                                  const CaptionOptions& options)
{
    for (const CaptionTask& task : tasks) {
        requirePossible(task, model.settings);
    }
    const c10::InferenceMode inference;
    const EditedDecoder start(model.captioner, tasks);
    const auto width = static_cast<size_t>(options.beamWidth);
    const auto results = searchCaptions(
        model, start,
        {.beamWidth = width, .wantedEndings = options.findsAlternatives ? width : 1, .stop = options.stop});
    std::vector<std::vector<WordId>> captions;
    std::ranges::transform(results, std::back_inserter(captions), &SearchResult::best);

    std::vector<Trace> traces;
    traces.reserve(tasks.size());
    for (const CaptionTask& task : tasks) {
        traces.push_back(
            {.model = model.identity(),
             .edits = task.edits,
             .regions = task.photo.regions,
             .relations = relationsOf(start.relations(), std::ssize(traces), std::ssize(task.photo.regions))});
        traces.back().beam = treeOf(results[traces.size() - 1], task.edits, model.vocabulary);
        if (const int side = model.input.gridSide; side > 0) {
            traces.back().regions.resize(1);
            traces.back().grid = {side, side};
        }
    }
    recordWords(start, captions, model, traces);
    for (size_t task = 0; task < tasks.size() && options.measuresFalls; ++task) {
        measureFalls(model, tasks[task], traces[task]);
    }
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
