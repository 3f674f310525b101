#include "net/caption/edited_decoder.h"

#include "net/device.h"
#include "net/naming/region_names.h"

namespace cnm {

EditedDecoder::EditedDecoder(const Model& model, const std::vector<CaptionTask>& tasks)
    : m_captioner(model.captioner), m_tasks(tasks)
{
    std::vector<RegionSet> photos;
    std::ranges::transform(tasks, std::back_inserter(photos), &CaptionTask::photo);
    RegionBatch batch = makeRegionBatch(photos);
    const Tensor unmuted = at::ones({std::ssize(tasks), moduleCount});
    const int slots = model.settings.architecture.nameSlots;
    const Lexicon* lexicon = tasks.front().lexicon.get();
    std::vector<NameWishes> wishes;
    for (int64_t task = 0; task < std::ssize(tasks); ++task) {
        const Edits& edits = tasks[task].edits;
        for (const int region : edits.hiddenRegions) {
            batch.visible[task][region] = 0;
        }
        NameWishes& wish = wishes.emplace_back(NameWishes{edits.required, edits.muted.contains(Module::Object)});
        std::string& subject = m_subjects.emplace_back();
        if (edits.described && !edits.hiddenRegions.contains(*edits.described)) {
            batch.isSubject[task][*edits.described] = 1;
            // Training describes only boxes, of which some have lost their label.
            if (*edits.described > 0) {
                batch.kinds[task][*edits.described] = static_cast<int64_t>(RegionKind::Detected);
            }
            if (slots > 0 && !wish.onlyThose) {
                subject = nameToDescribe(tasks[task].photo, *edits.described,
                                         lexicon != nullptr ? *lexicon : *Lexicon::shipped());
            }
        }
        if (!subject.empty()) {
            wish.required.push_back(subject);
        }
        for (const Module module : edits.muted) {
            unmuted[task][static_cast<int64_t>(module)] = 0;
        }
    }
    m_names = offerNames(batch, {&model.vocabulary, slots, lexicon}, wishes);
    const at::Device device = m_captioner.device();
    m_state =
        m_captioner.begin(batch.to(device), toDevice(at::arange(std::ssize(tasks)), device), toDevice(unmuted, device));
}

EditedDecoder::Step EditedDecoder::step(const Tensor& parents, const Tensor& previousWords,
                                        const std::vector<size_t>& taskOfRow)
{
    if (parents.defined()) {
        m_state.transformRows([&](const Tensor& tensor) { return tensor.index_select(0, parents); });
    }
    const Tensor imposed = steer(taskOfRow);
    auto layers = m_captioner.step(m_state, previousWords, imposed);
    ++m_position;
    const Tensor logProbabilities = m_captioner.logProbabilities(layers.back(), m_state);
    return {std::move(layers), logProbabilities};
}

// The faithfulness check mutes and hides what other edits name, and then those edits give way.
Tensor EditedDecoder::steer(const std::vector<size_t>& taskOfRow)
{
    std::vector<float> imposed;
    std::vector<float> free;
    std::vector<int64_t> pointed;
    for (const size_t task : taskOfRow) {
        const Edits& edits = m_tasks[task].edits;
        const SetWeights weights = edits.weightsAt(m_position);
        for (const Module module : allModules) {
            const auto weight = edits.muted.contains(module) ? std::nullopt : weights.at(indexOf(module));
            imposed.push_back(weight.value_or(0));
            free.push_back(weight ? 0 : 1);
        }
        const int region = edits.pointedAt(m_position).value_or(-1);
        pointed.push_back(edits.hiddenRegions.contains(region) ? -1 : region);
    }
    const at::Device device = m_captioner.device();
    m_state.shared.free = std::ranges::min(free) == 0 ? toDevice(toTensor(free, {-1, moduleCount}), device) : Tensor();
    m_state.shared.pointed = std::ranges::max(pointed) >= 0 ? toDevice(toTensor(pointed), device) : Tensor();
    return toDevice(toTensor(imposed, {-1, moduleCount}), device);
}

} // namespace cnm
