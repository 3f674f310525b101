#include "net/caption/captioning.h"

#include "net/caption/ablation.h"
#include "net/caption/device_search.h"
#include "net/caption/search_record.h"

namespace cnm {
namespace {

struct Searched {
    std::vector<SearchResult> results;
    Tensor relations;
};

/// Searches `count` times for each task.
Searched searchCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count, SearchOptions options,
                        SearchRecord* record = nullptr)
{
    std::vector<SearchRequest> requests;
    for (const CaptionTask& task : tasks) {
        const Edits& edits = task.edits;
        const size_t length = edits.isExact ? edits.prefix.size() : edits.layout.size();
        requests.insert(requests.end(), count,
                        {model.vocabulary.ids(edits.prefix), length == 0 ? std::nullopt : std::optional(length),
                         model.vocabulary.ids({edits.banned.begin(), edits.banned.end()})});
    }
    options.maxWords = static_cast<size_t>(model.settings.search.maxWords);
    options.strictEndings = model.settings.search.strictEndings;
    options.wordBonus = model.settings.search.wordBonus;
    const auto recorded = [record](const EditedDecoder::Step& step) {
        if (record != nullptr) {
            record->add(step);
        }
        return step.logProbabilities;
    };
    const at::Device device = model.captioner.device();
    EditedDecoder decoder(model.captioner, tasks, device.is_cpu() ? count : count * options.width());
    if (device.is_cpu()) {
        const auto step = [&](const auto& parents, const auto& previousWords) {
            return toVector<float>(recorded(decoder.step(parents, previousWords)));
        };
        return {search(step, model.vocabulary, requests, options), decoder.relations()};
    }
    const auto step = [&](const Tensor& parents, const Tensor& previousWords) {
        return recorded(decoder.stepWithinTasks(parents, previousWords));
    };
    return {searchOnDevice(step, device, model.vocabulary, requests, options), decoder.relations()};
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
    const Tensor ofPhoto = relations[photo];
    const auto weights = ofPhoto.accessor<float, 3>();
    for (int64_t head = 0; head < weights.size(0); ++head) {
        RelationMatrix& matrix = matrices.emplace_back();
        for (int64_t from = 0; from < regionCount; ++from) {
            matrix.emplace_back(weights[head][from].data(), weights[head][from].data() + regionCount);
        }
    }
    return matrices;
}

/// From the first edit to the last, as if each were made on the caption that the one before gave.
std::map<int, std::string> holdWordsBeforeEdits(const Model& model, CaptionTask& task, const CaptionOptions& options)
{
    std::map<int, std::string> edited;
    for (const int word : task.edits.editedWords()) {
        CaptionTask before = task;
        before.edits.dropWordEditsFrom(word);
        const Words words =
            captionRegions(model, {before}, {.beamWidth = options.beamWidth, .stop = options.stop}).front().wordTexts();
        if (word >= std::ssize(words)) {
            task.edits.dropWordEditsFrom(word);
            break;
        }
        edited[word] = words[word];
        if (word > std::ssize(task.edits.prefix)) {
            task.edits.prefix.assign(words.begin(), words.begin() + word);
        }
    }
    return edited;
}

std::vector<Trace> captionHoldingWords(const Model& model, std::vector<CaptionTask> tasks, CaptionOptions options)
{
    std::vector<std::map<int, std::string>> edited;
    std::ranges::transform(tasks, std::back_inserter(edited),
                           [&](CaptionTask& task) { return holdWordsBeforeEdits(model, task, options); });
    options.holdsWordsBeforeEdits = false;
    std::vector<Trace> traces = captionRegions(model, tasks, options);
    for (size_t task = 0; task < traces.size(); ++task) {
        traces[task].editedWords = edited[task];
    }
    return traces;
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
    if (options.holdsWordsBeforeEdits) {
        return captionHoldingWords(model, tasks, options);
    }
    const c10::InferenceMode inference;
    const auto width = static_cast<size_t>(options.beamWidth);
    SearchRecord record;
    const auto [results, onDevice] = searchCaptions(
        model, tasks, 1,
        {.beamWidth = width, .wantedEndings = options.findsAlternatives ? width : 1, .stop = options.stop}, &record);
    const Tensor relations = onDevice.defined() ? onDevice.cpu().contiguous() : onDevice;

    std::vector<Trace> traces;
    traces.reserve(tasks.size());
    for (const CaptionTask& task : tasks) {
        traces.push_back({.model = model.identity(),
                          .edits = task.edits,
                          .regions = task.photo.regions,
                          .relations = relationsOf(relations, std::ssize(traces), std::ssize(task.photo.regions))});
        traces.back().beamWidth = options.beamWidth;
        traces.back().beam = treeOf(results[traces.size() - 1], task.edits, model.vocabulary);
        if (const int side = model.input.gridSide; side > 0) {
            traces.back().regions.resize(1);
            traces.back().grid = {side, side};
        }
    }
    record.writeWords(results, model, traces);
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

std::vector<double> likelihoodsOf(const Model& model, std::vector<CaptionTask> tasks, const Words& caption)
{
    for (CaptionTask& task : tasks) {
        task.edits = {.prefix = caption, .isExact = true};
    }
    std::vector<double> means;
    for (const Trace& trace : captionRegions(model, tasks, {.beamWidth = 1})) {
        double& mean = means.emplace_back();
        for (const Word& word : trace.words) {
            mean += std::log(std::max(word.probability, 1e-30F)) / static_cast<double>(trace.words.size());
        }
    }
    return means;
}

std::vector<std::vector<Words>> drawCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                             uint64_t seed)
{
    const c10::InferenceMode inference;
    const auto results = searchCaptions(model, tasks, count, {.samplingSeed = seed}).results;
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
         searchCaptions(model, tasks, 1, {.beamWidth = count, .wantedEndings = count}).results) {
        std::transform(result.endings.begin(),
                       result.endings.begin() + std::min(std::ssize(result.endings), static_cast<ptrdiff_t>(count)),
                       std::back_inserter(captions.emplace_back()),
                       [&](int ending) { return model.vocabulary.texts(result.wordsTo(ending)); });
    }
    return captions;
}

} // namespace cnm
