#pragma once

#include "base/progress.h"

#include <chrono>
#include <ostream>

namespace cnm::inline base {

/// Shows progress with the time left: on one line on a terminal, and as a line every half minute in a log.
class ProgressPrinter {
public:
    using Clock = std::chrono::steady_clock;

    ProgressPrinter(std::ostream& stream, bool isTerminal) : m_stream(stream), m_isTerminal(isTerminal) {}

    /// For another program to read: each report is a line of JSON.
    void useJson() { m_usesJson = true; }

    void progress(const Progress& progress, Clock::time_point now = Clock::now());
    void message(const std::string& text);

private:
    std::ostream& m_stream;
    bool m_isTerminal;
    bool m_usesJson = false;
    bool m_lineIsOpen = false;
    Progress m_first; ///< Of this task. A resumed job starts part-way, and the time left must allow for that.
    Clock::time_point m_firstTime;
    Clock::time_point m_lastPrinted;
};

} // namespace cnm::inline base
