#pragma once

#include "base/json/json.h"

#include <functional>
#include <set>

namespace cnm::inline base {

/// Where a record stands in its file.
struct RecordPlace {
    const char* list = "";
    size_t index = 0;
    size_t line = 0;

    [[nodiscard]] FileError failure(const Path& file, const std::string& cause) const
    {
        return {file, line, std::string(list) + "[" + std::to_string(index) + "] is not valid (" + cause + ")"};
    }
};

struct ListReader {
    const char* list;
    std::function<void(const Json& record, const RecordPlace& place)> read;
};

/// Reads the named lists of the file's top-level object one record at a time, in the file's order, so that a large
/// file is never held as a tree. If a reader throws, the error names the file, the line and the record. Returns the
/// names of the lists that the file has.
std::set<std::string> streamRecords(const Path& file, const std::vector<ListReader>& readers);

} // namespace cnm::inline base
