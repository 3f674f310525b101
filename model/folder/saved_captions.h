#pragma once

#include "base/progress.h"
#include "folder/caption_list.h"

namespace cnm::inline folder {

/// Where a run of a command saves its captions.
struct CaptionOutputs {
    std::optional<SidecarKind> sidecars;
    Path list;
    Path progress;           ///< The journal from which a stopped run continues. Empty if it needs none.
    bool overwrites = false; ///< What the outputs hold does not count. With sidecars, no earlier caption does.
};

/// The one rule for which caption a run saves, whatever the output. A person's goes first: the one that the window
/// would show, and then the list's. Next is a model's that is finished for this very picture. The records' names are
/// the photos' paths. All throw FileError.
class SavedCaptions {
public:
    /// Refuses at once a list that cannot be added to.
    SavedCaptions(CaptionOutputs outputs, const Monitor& monitor);

    /// Gives the records the captions that they have already, or their failures. `folders` are those that the photos
    /// were found in, with whether each was entered recursively. `terms` stands for the model and its settings.
    void recall(std::vector<PhotoRecord>& records, const std::map<Path, bool>& folders, const std::string& terms);

    /// Returns false if the record has got another caption, which someone wrote during the run.
    bool save(PhotoRecord& record, const ModelCaption& caption);

    /// Adds the records to the list, and forgets their progress.
    void finish(const std::vector<PhotoRecord>& records) const;

private:
    [[nodiscard]] bool keepsEarlierCaptions() const { return !m_outputs.overwrites || !m_outputs.sidecars; }
    [[nodiscard]] PhotoVersion versionOf(const Path& photo) const;
    void recallDecisions(std::vector<PhotoRecord>& records, const std::map<Path, bool>& folders) const;
    void recallOne(PhotoRecord& record);
    bool keepsSidecar(PhotoRecord& record);
    void writeDecision(const PhotoRecord& record);
    void writeSidecar(const PhotoRecord& record);

    CaptionOutputs m_outputs;
    const Monitor& m_monitor;
    std::string m_terms;
    std::optional<SharedCaptionList> m_list;
    std::map<std::string, PhotoRecord> m_progress;
    Sidecars m_sidecars;
};

/// The photo's path from the root. A link to a photo counts as a photo of the folder that it lies in.
Path placeOf(const Path& photo);

} // namespace cnm::inline folder
