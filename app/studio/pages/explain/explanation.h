#pragma once

#include "studio/common/kept_result.h"
#include "studio/pages/explain/edits/what_if.h"
#include "studio/pages/explain/photos/photo_entry.h"

namespace cnm::inline studio_pages {

/// The Explain page without its widgets: a photo, a model and the edits. It keeps the playback on their trace, and goes
/// back to what last worked when the model fails.
class Explanation : public QObject {
    Q_OBJECT

public:
    /// It keeps `modelChoice` up to date for the other pages.
    Explanation(CaptionService& service, ModelChoice& modelChoice, QObject* parent = nullptr);

    [[nodiscard]] Playback& playback() { return m_playback; }
    [[nodiscard]] WhatIf& whatIf() { return m_whatIf; }

    [[nodiscard]] bool hasPhoto() const { return m_key >= 0; }
    [[nodiscard]] const PhotoEntry& entry() const { return m_entry; }
    [[nodiscard]] const Photo& photo() const { return m_photo; }
    [[nodiscard]] const ModelChoice& modelChoice() const { return m_modelChoice; }
    /// The last that gave a trace, which takes over again if a swap fails.
    [[nodiscard]] const ModelChoice& workingChoice() const { return m_workingChoice; }
    [[nodiscard]] int beamWidth() const { return m_beamWidth; }
    /// For the photo, without edits.
    [[nodiscard]] CaptionRequest request() const;
    /// There must be a trace on show.
    [[nodiscard]] KeptResult result() const;

    /// `key` is the same for the same pixels.
    void showPhoto(int key, const PhotoEntry& entry, const Photo& photo);
    void setCardCaption(const std::string& caption) { m_entry.cardCaption = caption; }

    /// The trace on show plays on until the next is there, since a swap may take a download, or fail.
    void swapTo(ModelChoice modelChoice);
    /// With its own backbone and attention type. No earlier model takes over if it fails.
    void openModel(const std::string& model);
    /// For when training or fitting may have changed the files.
    void startAfresh();
    void setBeamWidth(int width);
    void setOwnNames(const std::vector<std::string>& names);
    void setWantsAblation(bool wantsAblation);

    void pauseDownload();
    void retry() { swapTo(m_failedChoice); }

    /// Captions the photo with each of these, while nothing on screen waits for the model.
    void survey(const std::vector<ModelChoice>& modelChoices, bool mayDownload);
    void cancelSurvey() { m_survey.cancel(); }

Q_SIGNALS:
    /// What was said of the last request no longer holds.
    void changed();
    void choiceChanged();
    /// What to show for as long as there is no trace.
    void waiting(const QString& text);
    void downloading(const cnm::Progress& progress);
    void looking();
    void noted(const QString& text);
    /// retry() tries again.
    void failed(const QString& message);
    /// A problem that is to stay on show while the next request runs.
    void troubled(const QString& message);

    /// A trace plays from its first word, where an edit would have kept the place.
    void began();

    void surveyDownloading(const cnm::Progress& progress);
    /// The trace is null after a failure.
    void surveyed(const cnm::ModelChoice& modelChoice, const std::shared_ptr<const cnm::Trace>& trace,
                  const QString& failure);
    void surveyOutdated();

private:
    /// Only the user's last edit is undone when it fails.
    enum class Awaited : uint8_t { Nothing, Trace, LastEdit };

    void findTrace();
    [[nodiscard]] std::shared_ptr<const Trace> knownTrace();
    void take(const std::shared_ptr<const Trace>& trace);
    /// Returns whether an edited trace is on its way in place of this one.
    bool goesOnToEdits(const std::shared_ptr<const Trace>& unedited);
    void recoverFrom(const QString& failure);

    CaptionService& m_service;
    Playback m_playback{this};
    WhatIf m_whatIf{&m_playback, this};

    int m_key = -1;
    PhotoEntry m_entry;
    Photo m_photo;
    std::vector<std::string> m_cardWords; ///< To show in place of the model's own, once those have come.

    ModelChoice& m_modelChoice;
    ModelChoice m_workingChoice;
    ModelChoice m_failedChoice;
    int m_beamWidth = defaultBeamWidth;
    bool m_wantsAblation = false;

    /// Without edits, by photo, beam width and choice of model.
    std::map<std::tuple<int, int, ModelChoice>, std::shared_ptr<const Trace>> m_traces;
    Awaited m_awaited = Awaited::Nothing;
    Job m_request;
    Job m_survey;
};

} // namespace cnm::inline studio_pages
