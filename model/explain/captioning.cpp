#include "explain/captioning.h"

#include "explain/ablation.h"
#include "explain/alternatives.h"
#include "explain/confidence.h"
#include "explain/restraint.h"
#include "explain/search_record.h"
#include "explain/search_request.h"
#include "tensor/workers.h"
#include "vision/naming/region_names.h"

namespace cnm::inline explain {
namespace {

struct SearchPlan {
    SearchOptions options;
    size_t repeats = 1; ///< Of the search, for each task.
    std::optional<double> nameBonus;
    SearchRecord* record = nullptr;
};

std::vector<SearchResult> searchCaptions(const Model& model, const std::vector<CaptionTask>& tasks,
                                         EditedDecoder& decoder, SearchPlan plan)
{
    const SearchSettings& settings = model.settings.search;
    std::vector<SearchRequest> requests;
    for (size_t task = 0; task < tasks.size(); ++task) {
        const Edits& edits = tasks[task].edits;
        const NamesOnOffer& names = decoder.names()[task];
        SearchRequest request =
            requestOf(tasks[task], names, model.vocabulary, plan.nameBonus.value_or(settings.nameBonus));
        beginWithSubject(decoder.subjects()[task], edits, names.vocabulary, request);
        requests.insert(requests.end(), plan.repeats, request);
    }
    plan.options.maxWords = static_cast<size_t>(settings.maxWords);
    plan.options.strictEndings = settings.strictEndings;
    plan.options.wordBonus = settings.wordBonus;
    std::optional<Restraint> restraint;
    if (model.captioner.reader() != nullptr && !plan.options.samplingSeed) {
        restraint.emplace(model, decoder, tasks);
    }
    bool isFirst = true;
    const auto step = [&](SearchRows rows) {
        for (size_t& request : rows.requestOfRow) {
            request /= plan.repeats;
        }
        if (std::exchange(isFirst, false)) {
            rows.parents.assign(rows.requestOfRow.begin(), rows.requestOfRow.end());
        }
        const at::Device device = model.captioner.device();
        const EditedDecoder::Step done =
            decoder.step(toDevice(toTensor(rows.parents), device), toDevice(toTensor(rows.previousWords), device),
                         rows.requestOfRow);
        NextWords next{toHost(done.logProbabilities).contiguous()};
        if (plan.record != nullptr) {
            plan.record->add(done.layers, next);
        }
        if (restraint) {
            restraint->addCharges(rows, done.layers.back(), next);
        }
        return next;
    };
    return beamSearch(step, model.vocabulary, requests, plan.options);
}

void addNames(const NamesOnOffer& names, const CaptionTask& task, const Lexicon* lexicon, Trace& trace)
{
    trace.edits.prefix = prefixOf(trace.edits, names.vocabulary);
    for (const NameSlot& slot : names.slots) {
        if (!slot.offer.text.empty()) {
            trace.names.push_back(slot.offer);
        }
    }
    if (names.slots.empty()) {
        return;
    }
    // The offers passed over hidden regions, which are named all the same.
    const bool areAllMatched =
        std::ranges::all_of(std::span(names.regions).first(trace.regions.size()), &NameMatches::exists);
    trace.regions =
        areAllMatched ? namedRegions(trace.regions, names.regions, *lexicon) : namedRegions(task.photo, *lexicon);
}

/// A given word that the model does not know can still be held against the regions, if the lexicon has it.
void addMatchesOfUnknownWords(const WordMeanings& meanings, const Tensor& regions, const Lexicon& lexicon, Trace& trace)
{
    for (Word& word : trace.words) {
        if (const auto name = word.unknown ? lexicon.findNoun(word.text) : std::nullopt; name && word.account) {
            const Tensor meaning = toDevice(lexicon.meaningsOf(toTensor(std::vector{*name})), regions.device());
            word.account->matches = toVector<float>((regions * meanings.ofTexts(meaning)).sum(1));
            word.account->matches.resize(trace.regions.size());
        }
    }
}

void addTags(const Tagger& tagger, Trace& trace)
{
    const Words tags = tagger.tag(headWords(trace.wordTexts()));
    for (size_t index = 0; index < tags.size(); ++index) {
        trace.words[index].tag = tags[index];
    }
}

/// Without the hypotheses that broke a rule, which only filled the beam, unless the best caption did too.
BeamTree treeOf(const SearchResult& result, const Edits& edits, const PhotoVocabulary& vocabulary)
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

void requirePossible(const CaptionTask& task, const Model& model)
{
    const Edits& edits = task.edits;
    const Architecture& architecture = model.settings.architecture;
    requireConsistent(edits, architecture.moduleOrder());
    requireWritable(edits, model);
    const std::string& name = model.settings.name;
    if (edits.described && !architecture.describes) {
        throw Error(name + " was not trained to describe one region");
    }
    if (decoderTypeOf(architecture).readsGrid() &&
        (!edits.muted.empty() || !edits.hiddenRegions.empty() || !edits.pointed.empty() || !edits.drawn.empty())) {
        throw Error(name +
                    " is a classical decoder, so it has no modules to mute and no regions to hide, draw or point at");
    }
    if (!edits.layout.empty() && !architecture.hasController()) {
        throw Error(name + " has no controller, so it cannot follow a layout");
    }
    if (!edits.weights.empty() && !architecture.hasController()) {
        throw Error(name + " has no controller, so it has no weights to set");
    }
    if (!edits.muted.empty() && !architecture.hasFunctionModule()) {
        throw Error(name + " has only one module, so none can be muted");
    }
    requireRegionsExist(edits, task.photo.regions.size());
}

std::vector<Trace> captionRegions(const Model& model, const std::vector<CaptionTask>& tasks,
                                  const CaptionOptions& options)
{
    for (const CaptionTask& task : tasks) {
        requirePossible(task, model);
    }
    if (options.holdsWordsBeforeEdits) {
        return captionHoldingWords(model, tasks, options);
    }
    const c10::InferenceMode inference;
    const auto width = static_cast<size_t>(options.beamWidth);
    SearchRecord record;
    EditedDecoder decoder(model, tasks);
    const std::vector<NamesOnOffer>& names = decoder.names();
    const std::vector<SearchResult> results = searchCaptions(
        model, tasks, decoder,
        {.options = {.beamWidth = width, .wantedEndings = options.findsAlternatives ? width : 1, .stop = options.stop},
         .record = &record});
    const Tensor relations = decoder.relations().defined() ? decoder.relations().cpu().contiguous() : Tensor();

    std::vector<Trace> traces(tasks.size());
    onFreeCores(tasks.size(), [&](size_t index) {
        const CaptionTask& task = tasks[index];
        Trace& trace = traces[index];
        trace = {.model = model.identity(),
                 .edits = task.edits,
                 .regions = task.photo.regions,
                 .relations = relationsOf(relations, static_cast<int64_t>(index), std::ssize(task.photo.regions))};
        trace.beamWidth = options.beamWidth;
        addNames(names[index], task, decoder.lexicon(), trace);
        trace.beam = treeOf(results[index], trace.edits, names[index].vocabulary);
        if (const int side = model.input.gridSide; side > 0) {
            trace.regions.resize(1);
            trace.grid = {side, side};
        }
    });
    record.writeWords(results, model, decoder, traces);
    const WordReader* reader = model.captioner.reader();
    for (int64_t task = 0; task < std::ssize(tasks) && reader != nullptr && decoder.lexicon() != nullptr; ++task) {
        addMatchesOfUnknownWords(reader->meanings(), decoder.readerState().regions[task][0], *decoder.lexicon(),
                                 traces[task]);
    }
    for (size_t task = 0; task < tasks.size() && options.measuresAblation; ++task) {
        measureAblation(model, tasks[task], traces[task]);
    }
    if (options.tagger != nullptr) {
        onFreeCores(traces.size(), [&](size_t index) {
            addTags(*options.tagger, traces[index]);
            addConfidence(traces[index]);
        });
    }
    if (options.findsAlternatives && options.tagger != nullptr) {
        addAlternatives(model, tasks, names, options, traces);
    }
    return traces;
}

std::vector<double> likelihoodsOf(const Model& model, std::vector<CaptionTask> tasks, const Words& caption)
{
    // The unknown word's own probability is that of thousands of words together.
    constexpr float ofUnknownWord = 1e-5F;
    for (CaptionTask& task : tasks) {
        task.edits = {.prefix = caption, .isExact = true};
    }
    std::vector<double> means;
    for (const Trace& trace : captionRegions(model, tasks, {.beamWidth = 1})) {
        double& mean = means.emplace_back();
        for (const Word& word : trace.words) {
            mean += std::log(word.unknown ? ofUnknownWord : std::max(word.probability, 1e-30F)) /
                    static_cast<double>(caption.size());
        }
    }
    return means;
}

std::vector<WrittenCaptions> drawCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                          uint64_t seed)
{
    const c10::InferenceMode inference;
    EditedDecoder decoder(model, tasks);
    std::vector<WrittenCaptions> written;
    for (size_t row = 0;
         const SearchResult& result :
         searchCaptions(model, tasks, decoder, {.options = {.samplingSeed = seed}, .repeats = count, .nameBonus = 0})) {
        if (row++ % count == 0) {
            written.push_back({decoder.names()[written.size()]});
        }
        written.back().captions.push_back(result.best());
    }
    return written;
}

std::vector<WrittenCaptions> bestCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                          std::optional<double> nameBonus)
{
    const c10::InferenceMode inference;
    EditedDecoder decoder(model, tasks);
    std::vector<WrittenCaptions> written;
    for (const SearchResult& result :
         searchCaptions(model, tasks, decoder,
                        {.options = {.beamWidth = count, .wantedEndings = count}, .nameBonus = nameBonus})) {
        written.push_back({decoder.names()[written.size()]});
        for (const int ending : std::span(result.endings).first(std::min(result.endings.size(), count))) {
            written.back().captions.push_back(result.wordsTo(ending));
        }
    }
    return written;
}

} // namespace cnm::inline explain
