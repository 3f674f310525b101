#pragma once

#include "base/output_file.h"
#include "folder/photo_folder.h"

namespace cnm::cli {

bool isWebPageName(const Path& file);

/// The web page that cnm caption writes in place of a list.
class ReviewOutput {
public:
    /// Throws FileError at once if the page could not be written.
    ReviewOutput(const Path& file, bool overwrites, size_t photos);

    void write(std::vector<PhotoRecord> records, const Monitor& monitor) const;

private:
    OutputFile m_file;
};

} // namespace cnm::cli
