#pragma once

#include "cli/commands/commands.h"
#include "engine/api/engine.h"
#include "photo/photo.h"
#include "video/frames.h"

namespace cnm::cli {

/// What every subcommand that captions photos lets the user choose.
struct CaptionChoices {
    ModelChoice modelChoice;
    int beamWidth = defaultBeamWidth;
    ComputeChoice compute;
    Edits edits;
    bool measuresAblation = false;
    bool mapsFeatures = false;
    std::string names; ///< A file of the user's own; may be empty.
};

void addCaptionChoices(CLI::App& parser, CaptionChoices& choices);

/// The engine, loaded for those choices.
class ChosenCaptioner {
public:
    ChosenCaptioner(const CaptionChoices& choices, const Monitor& monitor);

    [[nodiscard]] Trace operator()(const std::string& name, const Photo& photo) const;

    /// `done` gets each file's outcome in order.
    void captionFiles(const std::vector<Path>& files,
                      const std::function<void(size_t, const CaptionOutcome&)>& done) const;

    /// As many as keep the device busy.
    [[nodiscard]] size_t groupSize() const { return m_engine->groupSize(); }
    [[nodiscard]] std::vector<CaptionOutcome> captionFrames(const Path& video,
                                                            const std::vector<VideoFrame>& frames) const;

    /// The same for choices that give the same captions.
    [[nodiscard]] std::string terms() const;

private:
    /// Names the words and regions that the edits gave by number. Throws Error if the caption has no such word.
    void reportEdits(const Trace& trace) const;

    CaptionRequest m_request;
    std::unique_ptr<Engine> m_engine;
    std::function<void(const std::string&)> m_say;
    uint64_t m_digestOfChoices = 0;
};

} // namespace cnm::cli
