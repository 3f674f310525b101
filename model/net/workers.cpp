#include "net/workers.h"

#include <ATen/Parallel.h>

#include <atomic>
#include <future>

namespace cnm {

Workers::Workers(const Compute& compute)
    : m_threadsBefore(at::get_num_threads()), m_count(compute.device.is_cpu() ? m_threadsBefore : 1)
{
    at::set_num_threads(1);
}

Workers::~Workers()
{
    at::set_num_threads(m_threadsBefore);
}

void Workers::run(size_t tasks, const std::function<void(size_t)>& task) const
{
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        at::init_num_threads();
        try {
            for (size_t index = next++; index < tasks; index = next++) {
                task(index);
            }
        } catch (...) {
            next = tasks;
            throw;
        }
    };
    std::vector<std::future<void>> others;
    for (int worker = 1; worker < m_count; ++worker) {
        others.push_back(std::async(std::launch::async, work));
    }
    work();
    for (auto& other : others) {
        other.get();
    }
}

} // namespace cnm
