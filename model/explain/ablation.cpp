#include "explain/ablation.h"

#include "explain/edited_decoder.h"
#include "tensor/device.h"

#include <numeric>

namespace cnm::inline explain {

Tensor probabilitiesUnder(const Model& model, const std::vector<CaptionTask>& rows, const Trace& trace)
{
    const c10::InferenceMode inference;
    EditedDecoder decoder(model, rows);
    // Hiding a region can take a name off the offer, and the word then has no chance at all.
    std::vector<WordId> ids;
    std::vector<float> isPossible;
    for (const NamesOnOffer& names : decoder.names()) {
        for (size_t word = 0; const WordId id : names.vocabulary.ids(trace.wordTexts())) {
            ids.push_back(id);
            isPossible.push_back(id != Vocabulary::unknown || trace.words[word].unknown ? 1 : 0);
            ++word;
        }
    }
    const auto byWord = [&](const auto& values) {
        return toDevice(toTensor(values, {std::ssize(rows), -1}).t().contiguous(), model.captioner.device());
    };
    const Tensor words = byWord(ids);
    std::vector<size_t> taskOfRow(rows.size());
    std::iota(taskOfRow.begin(), taskOfRow.end(), 0);
    std::vector<Tensor> logs;
    for (Tensor previous = at::zeros_like(words[0]); const Tensor& word : words.unbind(0)) {
        logs.push_back(decoder.step({}, previous, taskOfRow).logProbabilities.gather(1, word.unsqueeze(1)).squeeze(1));
        previous = word;
    }
    return at::stack(logs).exp() * byWord(isPossible);
}

void measureAblation(const Model& model, const CaptionTask& task, Trace& trace)
{
    const Architecture& architecture = model.settings.architecture;
    if (trace.grid.cells() > 0 || trace.words.empty()) {
        return;
    }
    const size_t regions = trace.regions.size();
    const std::vector<Module> order = architecture.moduleOrder();
    const size_t modules = architecture.hasFunctionModule() ? order.size() : 0;
    // The last row is unchanged, and so is one whose region or module is the only one left.
    std::vector rows(regions + modules + 1, task);
    for (size_t region = 0; region < regions && task.edits.hiddenRegions.size() + 1 < regions; ++region) {
        rows[region].edits.hiddenRegions.insert(static_cast<int>(region));
    }
    for (size_t module = 0; module < modules && task.edits.muted.size() + 1 < modules; ++module) {
        rows[regions + module].edits.muted.insert(order[module]);
    }

    const Tensor probabilities = probabilitiesUnder(model, rows, trace);
    const std::vector<float> ablation = toVector<float>(probabilities.slice(1, -1) - probabilities);
    for (auto first = ablation.begin(); Word& word : trace.words) {
        word.ablation.regions.assign(first, first + static_cast<ptrdiff_t>(regions));
        for (size_t module = 0; module < modules; ++module) {
            word.ablation.modules[order[module]] = first[static_cast<ptrdiff_t>(regions + module)];
        }
        first += std::ssize(rows);
    }
}

} // namespace cnm::inline explain
