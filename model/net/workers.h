#pragma once

#include "net/device.h"

#include <functional>

namespace cnm {

/// Gives each core a task of its own in place of a share of every operation. Our operations are small, so this is
/// faster, and it degrades gently on a busy machine. LibTorch is single-threaded while an instance lives.
class Workers {
public:
    explicit Workers(const Compute& compute);
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    [[nodiscard]] int count() const { return m_count; }

    /// Runs task(0) to task(tasks - 1), and rethrows the first exception.
    void run(size_t tasks, const std::function<void(size_t)>& task) const;

private:
    int m_threadsBefore;
    int m_count;
};

} // namespace cnm
