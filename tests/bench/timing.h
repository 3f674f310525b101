#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

namespace cnm::bench {

using Clock = std::chrono::steady_clock;

inline long peakMebibytes(int whose = RUSAGE_SELF)
{
    rusage usage{};
    getrusage(whose, &usage);
    return usage.ru_maxrss / 1024;
}

inline double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class StageTimes {
public:
    void add(const std::string& stage, double milliseconds)
    {
        if (!m_times.contains(stage)) {
            m_order.push_back(stage);
        }
        m_times[stage].push_back(milliseconds);
    }

    void time(const std::string& stage, const auto& work)
    {
        const auto start = Clock::now();
        work();
        add(stage, millisecondsSince(start));
    }

    /// For CaptionRequest::stageDone. The first stage begins now.
    auto stageClock()
    {
        return [this, start = Clock::now()](const char* stage) mutable {
            if (stage != std::string_view("loading")) {
                add(stage, millisecondsSince(std::exchange(start, Clock::now())));
            }
        };
    }

    [[nodiscard]] const std::vector<std::string>& stages() const { return m_order; }

    double median(const std::string& stage)
    {
        auto& times = m_times.at(stage);
        std::ranges::sort(times);
        return times[times.size() / 2];
    }

    void print()
    {
        std::cout << std::left << std::setw(28) << "Stage, ms" << std::right << std::setw(8) << "median" << std::setw(9)
                  << "slowest" << '\n';
        for (const std::string& stage : m_order) {
            std::cout << std::left << std::setw(28) << stage << std::right << std::setw(8) << median(stage)
                      << std::setw(9) << std::ranges::max(m_times[stage]) << '\n';
        }
    }

private:
    std::vector<std::string> m_order;
    std::map<std::string, std::vector<double>> m_times;
};

} // namespace cnm::bench
