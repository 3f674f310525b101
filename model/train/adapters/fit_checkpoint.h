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

    /// Nothing unless it is sound, and of a fit on the same terms.
    [[nodiscard]] std::optional<TensorFile> load() const;
    void save(const NamedTensors& tensors);
    /// A minute after the last save.
    [[nodiscard]] bool isDue() const;
    void remove() const;

private:
    Path m_file;
    std::string m_terms;
    std::chrono::steady_clock::time_point m_lastSave = std::chrono::steady_clock::now();
};

} // namespace cnm::inline train
