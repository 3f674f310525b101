#pragma once

#include <filesystem>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace cnm::inline base {

using Path = std::filesystem::path;

/// A failure whose message is one sentence for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads "FILE: cause" or "FILE: line N: cause".
class FileError : public Error {
public:
    FileError(const Path& file, const std::string& cause) : Error(file.string() + ": " + cause) {}
    FileError(const Path& file, size_t line, const std::string& cause)
        : FileError(file, "line " + std::to_string(line) + ": " + cause)
    {
    }
};

/// It cannot be what a program wrote, as when it is cut short.
class DamagedFile : public FileError {
public:
    DamagedFile(const Path& file, const std::string& cause) : FileError(file, "the file is damaged (" + cause + ")") {}
};

/// Thrown by long work when its stop token fires.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

/// The first line of the message. LibTorch appends a stack trace to its own.
inline std::string firstLine(const std::exception& error)
{
    const std::string message = error.what();
    return message.substr(0, message.find('\n'));
}

/// One sentence about a failure while working on `file`, which it names unless the error names a file already.
inline std::string describeFailure(const Path& file, const std::exception& error)
{
    return dynamic_cast<const FileError*>(&error) != nullptr ? error.what() : file.string() + ": " + firstLine(error);
}

} // namespace cnm::inline base
