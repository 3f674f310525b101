#include "base/files.h"

#include "base/digest.h"
#include "base/encoding.h"
#include "base/limits.h"
#include "base/temporary_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <fstream>
#include <system_error>

namespace cnm::inline base {
namespace {

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

bool writeAll(int descriptor, std::string_view contents)
{
    while (!contents.empty()) {
        const ssize_t written = ::write(descriptor, contents.data(), contents.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        contents.remove_prefix(static_cast<size_t>(std::max<ssize_t>(written, 0)));
    }
    return ::fsync(descriptor) == 0 || errno == EINVAL; // A pipe or a terminal has nothing to sync.
}

void writeInPlace(const Path& file, int flags, mode_t modeIfNew, std::string_view contents)
{
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, modeIfNew);
    const bool written = descriptor >= 0 && writeAll(descriptor, contents);
    const std::string cause = lastSystemError();
    if (descriptor >= 0) {
        ::close(descriptor);
    }
    if (!written) {
        throw FileError(file, "cannot be written (" + cause + ")");
    }
}

/// Unlike canonical(), this also follows a link to a file that is not there yet.
Path targetOfLinks(const Path& file)
{
    constexpr int mostLinks = 40;
    Path target = file;
    std::error_code error;
    for (int links = 0; std::filesystem::is_symlink(target, error); ++links) {
        if (links == mostLinks) {
            throw FileError(file, "cannot be written (its links go round in a loop)");
        }
        target = target.parent_path() / std::filesystem::read_symlink(target);
    }
    return target;
}

/// Access control lists are among these. Those that this user may not set are left out.
void copyExtendedAttributes(const Path& from, int descriptor)
{
    std::string names(XATTR_LIST_MAX, '\0');
    names.resize(std::max<ssize_t>(::listxattr(from.c_str(), names.data(), names.size()), 0));
    ::fremovexattr(descriptor, "system.posix_acl_access"); // The folder's default list may allow more.
    for (size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        std::string value(XATTR_SIZE_MAX, '\0');
        if (const ssize_t size = ::getxattr(from.c_str(), &names[at], value.data(), value.size()); size >= 0) {
            ::fsetxattr(descriptor, &names[at], value.data(), size, 0);
        }
    }
}

void copyAccess(const Path& from, const struct stat& old, int descriptor)
{
    copyExtendedAttributes(from, descriptor);
    const bool hasGroup = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                          ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    // What one group was allowed must not pass to another. A camera's card refuses this, and has no permissions.
    ::fchmod(descriptor, old.st_mode & (hasGroup ? ALLPERMS : ALLPERMS & ~S_IRWXG));
}

} // namespace

void requireReadableFile(const Path& file)
{
    std::error_code error;
    const auto status = std::filesystem::status(file, error);
    if (status.type() == std::filesystem::file_type::not_found) {
        throw FileError(file, "there is no such file");
    }
    if (std::filesystem::is_directory(status)) {
        throw FileError(file, "this is a folder, not a file");
    }
    if (::access(file.c_str(), R_OK) != 0) {
        throw FileError(file, "cannot be read (" + lastSystemError() + ")");
    }
    if (!std::filesystem::is_regular_file(status)) {
        throw FileError(file, "this is not a regular file");
    }
}

bool holdsSomething(const Path& file)
{
    std::error_code absent;
    return std::filesystem::is_regular_file(file, absent) && !std::filesystem::is_empty(file, absent);
}

std::string readFile(const Path& file, std::uintmax_t maxBytes)
{
    requireReadableFile(file);
    // The size is that of the opened file, since another process may replace it at any moment.
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    const auto size = static_cast<std::uintmax_t>(std::max<std::streamoff>(stream.tellg(), 0));
    if (size > maxBytes) {
        throw FileError(file, "the file is larger than the limit of " + limits::Limit{maxBytes, "bytes"}.text());
    }
    std::string contents(size, '\0');
    if (!stream.seekg(0).read(contents.data(), static_cast<std::streamsize>(size))) {
        throw FileError(file, "cannot be read (" + lastSystemError() + ")");
    }
    return contents;
}

std::string readTextFile(const Path& file, std::uintmax_t maxBytes)
{
    return decodeText(readFile(file, maxBytes), file);
}

std::vector<std::string> splitLines(std::string_view text)
{
    std::vector<std::string> lines;
    while (!text.empty()) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    }
    return lines;
}

std::string trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

Permissions permissionsBeside(const Path& original)
{
    using enum std::filesystem::perms;
    std::error_code ignored;
    const Permissions known = std::filesystem::status(original, ignored).permissions();
    return forOwnerOnly | ((known & group_read) != none ? group_read | group_write : none) |
           ((known & others_read) != none ? others_read | others_write : none);
}

void requireUnprotected(const Path& file)
{
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0) {
        return;
    }
    if (S_ISDIR(status.st_mode)) {
        throw FileError(file, "cannot be written (it is a folder)");
    }
    // The permissions are looked at too, since access() lets root do anything.
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || ::access(file.c_str(), W_OK) != 0) {
        throw FileError(file, "it is write-protected, so it was left as it is");
    }
}

void requireWritable(const Path& file)
{
    requireUnprotected(file);
    std::error_code error;
    if (std::filesystem::is_other(file, error)) {
        return;
    }
    if (error == std::errc::filename_too_long) {
        throw FileError(file, "cannot be written (" + error.message() + ")");
    }
    // Missing folders will be made in the nearest that exists.
    Path folder = std::filesystem::absolute(targetOfLinks(file)).parent_path();
    while (!std::filesystem::exists(folder, error) && folder.has_relative_path()) {
        folder = folder.parent_path();
    }
    if (!std::filesystem::is_directory(folder, error)) {
        throw FileError(file, "cannot be written (" + folder.string() + " is a file, not a folder)");
    }
    if (::faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
        throw FileError(file, "cannot be written (the folder " + folder.string() +
                                  " is read-only: " + lastSystemError() + ")");
    }
}

Path withAffixes(const Path& file, const std::string& prefix, const std::string& suffix)
{
    const std::string name = file.filename();
    const bool fits = prefix.size() + name.size() + suffix.size() <= NAME_MAX;
    return file.parent_path() / (prefix + (fits ? name : hexadecimal(checksum(name))) + suffix);
}

void writeFileAtomically(const Path& file, std::string_view contents, Permissions ifNew)
{
    requireWritable(file);
    struct stat old{};
    const bool exists = ::stat(file.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { // Such as /dev/stdout, which a file must not replace.
        writeInPlace(file, 0, 0, contents);
        return;
    }
    const Path target = targetOfLinks(file);
    std::error_code ignored; // Opening the file below reports the cause.
    std::filesystem::create_directories(target.parent_path(), ignored);
    const TemporaryFile temporary(target.parent_path(), static_cast<mode_t>(exists ? forOwnerOnly : ifNew));
    if (temporary.descriptor() >= 0 && exists) {
        copyAccess(target, old, temporary.descriptor());
    }
    if (temporary.descriptor() < 0 || !writeAll(temporary.descriptor(), contents) ||
        ::rename(temporary.path().c_str(), target.c_str()) != 0) {
        throw FileError(file, "cannot be written (" + lastSystemError() + ")");
    }
}

void appendToFile(const Path& file, std::string_view contents, Permissions ifNew)
{
    std::error_code ignored;
    (std::filesystem::exists(file, ignored) ? requireUnprotected : requireWritable)(file);
    std::filesystem::create_directories(file.parent_path(), ignored);
    writeInPlace(file, O_CREAT | O_APPEND, static_cast<mode_t>(ifNew), contents);
}

void requireKnownFormat(const Path& file, int found, int supported)
{
    if (found > supported) {
        throw FileError(file, "it has format " + std::to_string(found) + " but this program reads up to format " +
                                  std::to_string(supported) + ", so update CNM Studio");
    }
    if (found < 1) {
        throw FileError(file, "it has no valid format number");
    }
}

} // namespace cnm::inline base
