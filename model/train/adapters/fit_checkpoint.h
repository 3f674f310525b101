#pragma once

#include "base/digest.h"
#include "tensor/safetensors.h"

#include <chrono>
#include <optional>

namespace cnm::inline train {

/// An unfinished fit, in the user's cache. There is one for each pair of backbones, so abandoned ones do not pile up.
class FitCheckpoint {
public:
    /// `terms` are of everything that the fit depends on.
    FitCheckpoint(const std::string& name, const Digest& terms);

    /// For features too, which are removed with it.
    [[nodiscard]] const Path& folder() const { return m_folder; }
    /// Nothing unless it is sound.
    [[nodiscard]] std::optional<TensorFile> load() const;
    void save(const NamedTensors& tensors);
    /// A minute after the last save.
    [[nodiscard]] bool isDue() const;
    void remove() const;

private:
    Path m_folder;
    std::chrono::steady_clock::time_point m_lastSave = std::chrono::steady_clock::now();
};

} // namespace cnm::inline train
