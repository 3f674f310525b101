#pragma once

#include "data/caption_table.h"

#include <map>
#include <vector>

namespace cnm::inline study {

/// Anyone's captions: anything that readCaptionTable() takes.
class CaptionSource {
public:
    /// `photos` are paths within their folder, which PhotoNames matches with the names in the source. Throws FileError,
    /// also where a name could mean two photos, and for results that give a photo several captions.
    CaptionSource(const Path& path, const std::vector<std::string>& photos, CaptionUse use = CaptionUse::Results);

    /// Empty if there are none.
    [[nodiscard]] std::vector<std::string> of(const std::string& photo) const;

    /// Each image's captions, once.
    [[nodiscard]] std::vector<std::vector<std::string>> all() const;

    /// For the user, about rows that were left out.
    [[nodiscard]] const std::vector<std::string>& notes() const { return m_notes; }

private:
    void read(const CaptionTable& table, bool wantsOneEach);

    std::map<std::string, std::vector<std::string>> m_captions;
    std::map<std::string, std::string> m_keyOfPhoto;
    std::vector<std::string> m_notes;
};

} // namespace cnm::inline study
