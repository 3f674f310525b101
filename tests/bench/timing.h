#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <map>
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

    void print()
    {
        std::cout << std::left << std::setw(28) << "Stage, ms" << std::right << std::setw(8) << "median" << std::setw(9)
                  << "slowest" << '\n';
        for (const std::string& stage : m_order) {
            auto& times = m_times[stage];
            std::ranges::sort(times);
            std::cout << std::left << std::setw(28) << stage << std::right << std::setw(8) << times[times.size() / 2]
                      << std::setw(9) << times.back() << '\n';
        }
    }

private:
    std::vector<std::string> m_order;
    std::map<std::string, std::vector<double>> m_times;
};

} // namespace cnm::bench
