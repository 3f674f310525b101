#pragma once

#include <cstdint>
#include <random>

namespace cnm::inline train {

/// The standard's distributions differ between libraries; its engines do not.
class Random {
public:
    explicit Random(uint64_t seed) : m_engine(seed) {}
    uint64_t number() { return m_engine(); }
    double uniform() { return static_cast<double>(m_engine() >> 11) * 0x1p-53; }
    bool happens(double probability) { return uniform() < probability; }

private:
    std::mt19937_64 m_engine;
};

} // namespace cnm::inline train
