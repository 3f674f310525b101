#include "train/adapters/regressions.h"

namespace cnm::inline train {

void Regressions::add(int64_t photo, const Tensor& inputs, const Tensor& targets)
{
    const std::scoped_lock lock(m_mutex);
    m_ridges[0].add(inputs.slice(0, 0, 1), targets.slice(0, 0, 1));
    m_ridges[1].add(inputs.slice(0, 1), targets.slice(0, 1));
    m_photos.insert(photo);
}

bool Regressions::has(int64_t photo) const
{
    const std::scoped_lock lock(m_mutex);
    return m_photos.contains(photo);
}

size_t Regressions::photos() const
{
    const std::scoped_lock lock(m_mutex);
    return m_photos.size();
}

void Regressions::solveInto(const Adapter& adapter)
{
    const std::scoped_lock lock(m_mutex);
    const NamedTensors& tensors = adapter.parameters();
    for (size_t map = 0; map < m_ridges.size(); ++map) {
        const LinearFit fit = m_ridges.at(map).solve();
        const std::string name = Adapter::mapNames.at(map);
        tensors.at(Adapter::meanName).chunk(2)[map].copy_(fit.mean);
        tensors.at(Adapter::scaleName).chunk(2)[map].copy_(fit.scale);
        tensors.at(name + ".weight").copy_(fit.weight);
        tensors.at(name + ".bias").copy_(fit.bias);
    }
}

NamedTensors Regressions::state()
{
    const std::scoped_lock lock(m_mutex);
    NamedTensors tensors{{"photos", at::tensor(std::vector(m_photos.begin(), m_photos.end()))}};
    for (size_t map = 0; map < m_ridges.size(); ++map) {
        tensors.merge(m_ridges.at(map).state(Adapter::mapNames.at(map)));
    }
    return tensors;
}

void Regressions::restore(const TensorFile& file)
{
    const std::scoped_lock lock(m_mutex);
    const Tensor photos = file.tensor("photos");
    const std::span numbers(photos.const_data_ptr<int64_t>(), static_cast<size_t>(photos.numel()));
    m_photos = {numbers.begin(), numbers.end()};
    for (size_t map = 0; map < m_ridges.size(); ++map) {
        m_ridges.at(map).restore(file, Adapter::mapNames.at(map));
    }
}

} // namespace cnm::inline train
