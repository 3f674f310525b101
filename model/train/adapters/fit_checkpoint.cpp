#include "train/adapters/fit_checkpoint.h"

#include "base/resources.h"

namespace cnm::inline train {

FitCheckpoint::FitCheckpoint(const std::string& name, const Digest& terms)
    : m_file(userCacheFolder() / "fits" / (name + ".safetensors")), m_terms(hexadecimal(terms.value()))
{
}

std::optional<TensorFile> FitCheckpoint::load() const
{
    try {
        TensorFile file(m_file);
        return file.metadata("terms") == m_terms ? std::optional(std::move(file)) : std::nullopt;
    } catch (const FileError&) { // It only saves time, so without it the fit begins again.
        return std::nullopt;
    }
}

void FitCheckpoint::save(const NamedTensors& tensors)
{
    writeTensorFile(m_file, tensors, {{"terms", m_terms}});
    m_lastSave = std::chrono::steady_clock::now();
}

bool FitCheckpoint::isDue() const
{
    return std::chrono::steady_clock::now() - m_lastSave >= std::chrono::minutes(1);
}

void FitCheckpoint::remove() const
{
    std::error_code ignored;
    std::filesystem::remove(m_file, ignored);
}

} // namespace cnm::inline train
