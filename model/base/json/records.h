#pragma once

#include "base/json/json.h"

namespace cnm::inline base {

/// Calls `read` on each record of the list json[list], or of `json` itself if `list` is empty. If it throws, the error
/// names the file and the record.
template <typename Function>
void forEachRecord(const Path& file, const Json& json, const std::string& list, const Function& read)
{
    const Json& records = json.contains(list) ? json[list] : json;
    if (!records.is_array() || (!list.empty() && !json.contains(list))) {
        throw FileError(file, list.empty() ? "it is not a JSON list" : "it has no \"" + list + "\" list");
    }
    size_t index = 0;
    const auto failure = [&](const std::string& cause) {
        return FileError(file, list + "[" + std::to_string(index) + "] is not valid (" + cause + ")");
    };
    for (const Json& record : records) {
        try {
            read(record);
        } catch (const Json::exception& error) {
            throw failure(describe(error));
        } catch (const Error& error) {
            throw failure(error.what());
        }
        ++index;
    }
}

} // namespace cnm::inline base
