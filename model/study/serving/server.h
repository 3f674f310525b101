#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"

#include <chrono>
#include <functional>
#include <memory>

namespace cnm::inline study {

struct ServerOptions {
    std::string host = "127.0.0.1";
    int port = 8642; ///< 0 for any that is free.
    std::chrono::milliseconds abandonedAfter = std::chrono::minutes(30);
    bool changesLink = false; ///< The earlier link then stops working.

    /// The rating page around this JSON, and a photo's file as the JPEG to send. Any thread may call them.
    std::function<std::string(const Json&)> page;
    std::function<std::string(const Path&)> jpeg;
    /// For failures that visitors are not told the cause of. Any thread may call it.
    std::function<void(const std::string&)> report = [](const std::string&) {};
};

/// Serves one study's rating page on threads of its own, from when it is made until it goes.
class StudyServer {
public:
    /// Throws Error if the study or one of its photos does not open, or the port cannot be had.
    StudyServer(const Path& study, const ServerOptions& options);
    ~StudyServer();
    StudyServer(const StudyServer&) = delete;
    StudyServer& operator=(const StudyServer&) = delete;

    /// With its secret. It stays the same from one start to the next, for this account.
    [[nodiscard]] const std::string& link() const { return m_link; }

private:
    class Running;

    std::unique_ptr<Running> m_running;
    std::string m_link;
};

/// Rows of a QR code, with true for dark, and with its quiet margin.
std::vector<std::vector<bool>> qrCodeOf(const std::string& text);

} // namespace cnm::inline study
