#include "net/caption/edited_decoder.h"

#include "net/device.h"

namespace cnm {

EditedDecoder::EditedDecoder(const Captioner& captioner, const std::vector<CaptionTask>& tasks, size_t rowsPerTask)
    : m_captioner(captioner), m_tasks(tasks)
{
    std::vector<RegionSet> photos;
    std::ranges::transform(tasks, std::back_inserter(photos), &CaptionTask::photo);
    const RegionBatch batch = makeRegionBatch(photos);
    const Tensor unmuted = at::ones({std::ssize(tasks), moduleCount});
    for (int64_t task = 0; task < std::ssize(tasks); ++task) {
        m_taskOfRow.insert(m_taskOfRow.end(), rowsPerTask, task);
        for (const int region : tasks[task].edits.hiddenRegions) {
            batch.visible[task][region] = 0;
        }
        for (const Module module : tasks[task].edits.muted) {
            unmuted[task][static_cast<int64_t>(module)] = 0;
        }
    }
    const at::Device device = captioner.device();
    const Tensor rows = toTensor(m_taskOfRow);
    m_state =
        captioner.begin(batch.to(device), toDevice(rows, device), toDevice(unmuted.index_select(0, rows), device));
}

EditedDecoder::Step EditedDecoder::step(const std::vector<int64_t>& parents, const std::vector<WordId>& previousWords)
{
    std::vector<int64_t> tasks(parents.size());
    std::ranges::transform(parents, tasks.begin(), [this](int64_t parent) { return m_taskOfRow[parent]; });
    m_taskOfRow = std::move(tasks);
    const at::Device device = m_captioner.device();
    return stepWithinTasks(toDevice(toTensor(parents), device), toDevice(toTensor(previousWords), device));
}

EditedDecoder::Step EditedDecoder::stepWithinTasks(const Tensor& parents, const Tensor& previousWords)
{
    if (parents.defined()) {
        m_state.transformRows([&](const Tensor& tensor) { return tensor.index_select(0, parents); });
    }
    const Tensor imposed = steer();
    auto layers = m_captioner.step(m_state, previousWords, imposed);
    ++m_position;
    const Tensor logProbabilities = m_captioner.output().logProbabilities(layers.back().output);
    return {std::move(layers), logProbabilities};
}

// The faithfulness check mutes and hides what other edits name, and then those edits give way.
Tensor EditedDecoder::steer()
{
    std::vector<float> imposed;
    std::vector<float> free;
    std::vector<int64_t> pointed;
    for (const int64_t task : m_taskOfRow) {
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
