#include "base/progress_printer.h"

#include "base/json/json.h"
#include "base/time_left.h"

namespace cnm::inline base {
namespace {

using namespace std::chrono_literals;

constexpr const char* clearLine = "\r\033[K";

std::string barOf(const Progress& progress)
{
    constexpr int64_t width = 20;
    const auto filled = static_cast<size_t>(std::clamp<int64_t>(width * progress.done / progress.total, 0, width));
    return "[" + std::string(filled, '#') + std::string(width - filled, '.') + "] ";
}

} // namespace

void ProgressPrinter::progress(const Progress& progress, Clock::time_point now)
{
    const bool isNewTask = m_first.task.empty() || progress.total != m_first.total || progress.done < m_first.done;
    const bool isFinished = progress.total > 0 && progress.done == progress.total;
    if (isNewTask) {
        m_first = progress;
        m_firstTime = now;
    } else if (!isFinished && now - m_lastPrinted < (m_isTerminal || m_usesJson ? 200ms : 30s)) {
        return;
    }
    m_lastPrinted = now;
    std::string line = progress.task;
    if (progress.total > 0) {
        line += ": " + std::to_string(100 * progress.done / progress.total) + "%";
    }
    if (!isFinished && progress.done > m_first.done) {
        const double ratio =
            static_cast<double>(progress.total - progress.done) / static_cast<double>(progress.done - m_first.done);
        line += ", " + timeLeft((now - m_firstTime) * ratio);
    }
    if (m_usesJson) {
        m_stream << toText({{"progress", line}, {"done", progress.done}, {"total", progress.total}}) + "\n"
                 << std::flush;
        return;
    }
    m_lineIsOpen = m_isTerminal && !isFinished;
    m_stream << (m_isTerminal ? clearLine : "") << (m_isTerminal && progress.total > 0 ? barOf(progress) : "") << line
             << (m_lineIsOpen ? "" : "\n") << std::flush;
}

void ProgressPrinter::message(const std::string& text)
{
    m_stream << (m_lineIsOpen ? clearLine : "") << (m_usesJson ? toText({{"message", text}}) : text) << '\n'
             << std::flush;
    m_lineIsOpen = false;
}

} // namespace cnm::inline base
