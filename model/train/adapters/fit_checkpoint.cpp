#include "train/adapters/fit_checkpoint.h"

#include "base/resources.h"

namespace cnm::inline train {

FitCheckpoint::FitCheckpoint(const std::string& name, const Digest& terms)
    : m_folder(userCacheFolder() / "fits" / name / hexadecimal(terms.value()))
{
    if (!std::filesystem::exists(m_folder)) {
        remove();
    }
}

std::optional<TensorFile> FitCheckpoint::load() const
{
    try {
        return TensorFile(m_folder / "state.safetensors");
    } catch (const FileError&) { // It only saves time, so without it the fit begins again.
        return std::nullopt;
    }
}

void FitCheckpoint::save(const NamedTensors& tensors)
{
    writeTensorFile(m_folder / "state.safetensors", tensors, {});
    m_lastSave = std::chrono::steady_clock::now();
}

bool FitCheckpoint::isDue() const
{
    return std::chrono::steady_clock::now() - m_lastSave >= std::chrono::minutes(1);
}

void FitCheckpoint::remove() const
{
    std::error_code ignored;
    std::filesystem::remove_all(m_folder.parent_path(), ignored);
}

} // namespace cnm::inline train
