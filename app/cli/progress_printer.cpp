#include "cli/progress_printer.h"

#include "base/json.h"

namespace cnm::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* clearLine = "\r\033[K";

std::string describe(std::chrono::duration<double> duration)
{
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(duration).count();
    if (seconds < 100) {
        return std::to_string(seconds) + " s";
    }
    const auto minutes = (seconds + 30) / 60;
    return (minutes >= 60 ? std::to_string(minutes / 60) + " h " : "") + std::to_string(minutes % 60) + " min";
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
        line += ", " + describe((now - m_firstTime) * ratio) + " left";
    }
    if (m_usesJson) {
        m_stream << toText({{"progress", line}, {"done", progress.done}, {"total", progress.total}}) + "\n"
                 << std::flush;
        return;
    }
    m_lineIsOpen = m_isTerminal && !isFinished;
    m_stream << (m_isTerminal ? clearLine : "") << line << (m_lineIsOpen ? "" : "\n") << std::flush;
}

void ProgressPrinter::message(const std::string& text)
{
    m_stream << (m_lineIsOpen ? clearLine : "") << (m_usesJson ? toText({{"message", text}}) : text) << '\n'
             << std::flush;
    m_lineIsOpen = false;
}

} // namespace cnm::cli
