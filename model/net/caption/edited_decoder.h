#pragma once

#include "net/caption/captioning.h"

namespace cnm {

/// Runs the captioner one word at a time under each task's edits, on rows that the caller may reorder.
class EditedDecoder {
public:
    struct Step {
        std::vector<LayerStep> layers;
        Tensor logProbabilities;
    };

    /// `tasks` must outlive it.
    EditedDecoder(const Captioner& captioner, const std::vector<CaptionTask>& tasks, size_t rowsPerTask = 1);

    /// Row i continues row parents[i].
    Step step(const std::vector<int64_t>& parents, const std::vector<WordId>& previousWords);
    /// With tensors on the device. Each parent must be of its row's own task; undefined ones are the rows themselves.
    Step stepWithinTasks(const Tensor& parents, const Tensor& previousWords);

    [[nodiscard]] const Tensor& relations() const { return m_state.relations; }

private:
    /// Puts this word's edits into the shared state, and returns the imposed weights.
    Tensor steer();

    const Captioner& m_captioner;
    const std::vector<CaptionTask>& m_tasks;
    std::vector<int64_t> m_taskOfRow;
    DecodingState m_state;
    size_t m_position = 0;
};

} // namespace cnm
