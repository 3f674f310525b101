#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace cnm::inline study {

/// A bucket of tokens for each key. Any thread may use it.
class RateLimit {
public:
    RateLimit(double burst, double perSecond) : m_burst(burst), m_perSecond(perSecond) {}

    bool allows(const std::string& key)
    {
        constexpr size_t mostKeys = 20'000;
        const std::scoped_lock lock(m_mutex);
        if (m_buckets.size() > mostKeys) {
            m_buckets.clear();
        }
        const Clock::time_point now = Clock::now();
        auto& [left, since] = m_buckets.try_emplace(key, m_burst, now).first->second;
        left = std::min(m_burst,
                        left + (m_perSecond * std::chrono::duration<double>(now - std::exchange(since, now)).count()));
        const bool hasOne = left >= 1;
        left -= hasOne ? 1 : 0;
        return hasOne;
    }

private:
    using Clock = std::chrono::steady_clock;

    double m_burst;
    double m_perSecond;
    std::mutex m_mutex;
    std::map<std::string, std::pair<double, Clock::time_point>> m_buckets;
};

} // namespace cnm::inline study
