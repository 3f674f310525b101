#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

namespace cnm::inline base {

struct Progress {
    std::string task;
    int64_t done = 0;
    int64_t total = 0;
};

/// How long work talks to whoever started it.
struct Monitor {
    std::function<void(const Progress&)> progress = [](const Progress&) {};
    std::function<void(const std::string&)> message = [](const std::string&) {};
    std::stop_token stop;
};

} // namespace cnm::inline base
