#include "explain/search_record.h"

#include "tensor/workers.h"

#include <ranges>

namespace cnm::inline explain {
namespace {

constexpr int64_t candidateCount = 5;
/// Below it are the slots without a name, and the words that gave way to one.
constexpr float ruledOut = -1e8F;
constexpr std::array recordedFields{&AttentionOutput::weights, &AttentionOutput::gate, &AttentionOutput::sentinel,
                                    &AttentionOutput::heads};

void moveToHost(Tensor& tensor)
{
    tensor = tensor.defined() ? tensor.cpu().contiguous() : tensor;
}

/// For one source of one row, and its regions from `first` to before `end`.
AttentionTrace attentionOf(const AttentionOutput& attended, int64_t row, int64_t place, int64_t first, int64_t end)
{
    const auto share = [&](const Tensor& shares) {
        return shares.defined() ? std::optional(shares.accessor<float, 2>()[row][place]) : std::nullopt;
    };
    const float* weights = attended.weights.accessor<float, 3>()[row][place].data();
    AttentionTrace detail{{weights + first, weights + end}, share(attended.gate), share(attended.sentinel)};
    if (attended.heads.defined()) {
        std::ranges::transform(attended.heads[row][place].slice(1, first, end).unbind(0),
                               std::back_inserter(detail.heads), toVector<float>);
    }
    return detail;
}

LayerTrace traceOf(const LayerStep& layer, int64_t row, int64_t regionCount, const Architecture& architecture)
{
    LayerTrace trace;
    if (layer.moduleWeights.defined()) {
        for (int64_t place = 0; const Module module : architecture.moduleOrder()) {
            trace.modules[module] = layer.moduleWeights.accessor<float, 2>()[row][place++];
        }
    }
    for (int64_t place = 0; const Module module : architecture.visualModules()) {
        trace.attention[module] = attentionOf(layer.attended, row, place++, 0, regionCount);
    }
    const DecoderType& decoder = decoderTypeOf(architecture);
    if (const auto source = moduleNamed(decoder.attendsTo)) {
        trace.attention[*source] = decoder.readsGrid()
                                       ? attentionOf(layer.attended, row, 0, 1, layer.attended.weights.size(2))
                                       : attentionOf(layer.attended, row, 0, 0, regionCount);
    }
    return trace;
}

using WordsAndLogs = std::vector<std::pair<WordId, float>>;

WordsAndLogs rivalsOf(WordId word, WordsAndLogs likeliest)
{
    std::erase_if(likeliest, [word](const auto& other) {
        return other.first == word || other.first == Vocabulary::unknown || other.second <= ruledOut;
    });
    likeliest.resize(std::min<size_t>(likeliest.size(), candidateCount));
    return likeliest;
}

Word wordOf(const BeamNode& node, const WordsAndLogs& rivals, const PhotoVocabulary& vocabulary)
{
    Word word{.text = vocabulary.text(node.word),
              .probability = std::exp(node.logProbability),
              .unknown = node.word == Vocabulary::unknown,
              .copied = vocabulary.isName(node.word)};
    for (const auto& [other, log] : rivals) {
        word.candidates.push_back({vocabulary.text(other), std::exp(log)});
    }
    return word;
}

/// The nodes of the best caption's words.
std::vector<BeamNode> bestPath(const SearchResult& result)
{
    std::vector<BeamNode> path;
    for (int node = result.tree[result.endings.front()].parent; node > 0; node = result.tree[node].parent) {
        path.insert(path.begin(), result.tree[node]);
    }
    return path;
}

/// On the CPU, for one word in each row of `last`.
Accounts accountsOf(const std::vector<int64_t>& photos, const std::vector<WordId>& words, const LayerStep& last,
                    const WordReader& reader, const ReaderState& state)
{
    const at::Device device = last.output.device();
    const Accounts accounts =
        reader.accountsOf(last, state, toDevice(toTensor(photos), device), toDevice(toTensor(words), device));
    return {accounts.habit.cpu(), accounts.regions.cpu(), accounts.matches.cpu()};
}

Account accountOf(const Accounts& accounts, int64_t row, int64_t regionCount)
{
    const auto byRegion = [&](const Tensor& all) { return toVector<float>(all[row].slice(0, 0, regionCount)); };
    Account account{accounts.habit[row].item<float>(), byRegion(accounts.regions), byRegion(accounts.matches)};
    if (std::ranges::count(account.matches, 0) == regionCount) {
        account.matches.clear();
    }
    return account;
}

} // namespace

void SearchRecord::add(const std::vector<LayerStep>& layers, const NextWords& next)
{
    m_steps.push_back({layers});
    for (int64_t row = 0; row < next.logProbabilities.size(0); ++row) {
        const std::span<const float> logs = next.ofRow(row);
        const auto withLog = [logs](WordId word) { return std::pair(word, logs[word]); };
        // Two more, since the word itself and the unknown word are no candidates.
        Likeliest& likeliest = m_steps.back().likeliest.emplace_back(std::min(candidateCount + 2, std::ssize(logs)));
        std::ranges::partial_sort_copy(std::views::iota(WordId{0}, std::ssize(logs)) | std::views::transform(withLog),
                                       likeliest,
                                       [](const auto& one, const auto& other) { return one.second > other.second; });
    }
    for (LayerStep& layer : m_steps.back().layers) {
        layer.attended.vectors = Tensor();
    }
}

std::vector<LayerStep> SearchRecord::gather(const std::vector<std::vector<BeamNode>>& paths) const
{
    std::vector<int64_t> wanted;
    for (const auto& path : paths) {
        int64_t rowsBefore = 0;
        for (size_t step = 0; const BeamNode& node : path) {
            wanted.push_back(rowsBefore + node.row);
            rowsBefore += std::ssize(m_steps[step++].likeliest);
        }
    }
    const Tensor rows = toDevice(toTensor(wanted), m_steps.front().layers.back().output.device());
    const auto joined = [&](const auto& field) {
        std::vector<Tensor> parts;
        std::ranges::transform(m_steps, std::back_inserter(parts), field);
        return parts.front().defined() ? at::cat(parts).index_select(0, rows) : Tensor();
    };
    std::vector<LayerStep> all;
    for (size_t layer = 0; layer < m_steps.front().layers.size(); ++layer) {
        LayerStep& own = all.emplace_back();
        own.output = joined([&](const Step& step) { return step.layers[layer].output; });
        own.moduleWeights = joined([&](const Step& step) { return step.layers[layer].moduleWeights; });
        for (Tensor AttentionOutput::* field : recordedFields) {
            own.attended.*field = joined([&](const Step& step) { return step.layers[layer].attended.*field; });
        }
    }
    return all;
}

void SearchRecord::writeWords(const std::vector<SearchResult>& results, const Model& model,
                              const EditedDecoder& decoder, std::vector<Trace>& traces) const
{
    std::vector<std::vector<BeamNode>> paths;
    std::ranges::transform(results, std::back_inserter(paths), bestPath);
    std::vector<LayerStep> layers = gather(paths);
    std::vector<int64_t> photos;
    std::vector<WordId> spoken;
    std::vector<WordId> runnersUp;
    std::vector<WordsAndLogs> rivals;
    for (int64_t photo = 0; photo < std::ssize(paths); ++photo) {
        for (size_t position = 0; const BeamNode& node : paths[photo]) {
            photos.push_back(photo);
            spoken.push_back(node.word);
            rivals.push_back(rivalsOf(node.word, m_steps[position++].likeliest[node.row]));
            runnersUp.push_back(rivals.back().empty() ? node.word : rivals.back().front().first);
        }
    }
    const WordReader* reader = model.captioner.reader();
    const auto read = [&](const std::vector<WordId>& words) {
        return reader != nullptr && !words.empty()
                   ? accountsOf(photos, words, layers.back(), *reader, decoder.readerState())
                   : Accounts();
    };
    const Accounts accounts = read(spoken);
    const Accounts ofRunnersUp = read(runnersUp);
    for (LayerStep& layer : layers) {
        moveToHost(layer.moduleWeights);
        std::ranges::for_each(recordedFields, [&](auto field) { moveToHost(layer.attended.*field); });
    }
    const std::vector<NamesOnOffer>& names = decoder.names();
    std::vector<int64_t> firstRows{0};
    for (const auto& path : paths) {
        firstRows.push_back(firstRows.back() + std::ssize(path));
    }
    onFreeCores(traces.size(), [&](size_t task) {
        Trace& trace = traces[task];
        const Words texts = names[task].vocabulary.texts(results[task].best());
        for (size_t position = 0; position < paths[task].size(); ++position) {
            const int64_t row = firstRows[task] + static_cast<int64_t>(position);
            const BeamNode& node = paths[task][position];
            Word& word = trace.words.emplace_back(wordOf(node, rivals[row], names[task].vocabulary));
            for (const LayerStep& layer : layers) {
                word.layers.push_back(traceOf(layer, row, std::ssize(trace.regions), model.settings.architecture));
            }
            if (reader != nullptr) {
                word.account = accountOf(accounts, row, std::ssize(trace.regions));
            }
            if (reader != nullptr && !word.candidates.empty()) {
                word.candidates.front().account = accountOf(ofRunnersUp, row, std::ssize(trace.regions));
            }
            word.forced = position < trace.edits.prefix.size();
            word.text = word.forced ? trace.edits.prefix[position] : texts[position];
        }
    });
}

} // namespace cnm::inline explain
