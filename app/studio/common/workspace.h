#pragma once

#include "studio/common/lesson_step.h"
#include "studio/common/preferences.h"

namespace cnm::inline studio_common {

/// A photo of the Folder page, with its caption as a sentence, which may be empty.
struct FolderCard {
    Path file;
    std::string caption;
};

/// A study that another page suggests, for the user to finish on the Study page.
struct StudyProposal {
    QString title;
    std::vector<Path> photos; ///< Absolute, and never empty.
    std::vector<std::pair<std::string, ModelChoice>> systems;
};

/// What the pages share. They reach each other and the window only through its signals, which any of them may emit.
class Workspace : public QObject {
    Q_OBJECT

public:
    CaptionService* service = nullptr;
    Preferences preferences;
    Path runsFolder;
    Path sessionFolder;      ///< Empty to remember nothing.
    ModelChoice modelChoice; ///< As it is chosen on the Explain page, like the next.
    OpenPhoto photo;         ///< Never that of a saved trace.
    Job exports;             ///< The window waits for them before it closes.

Q_SIGNALS:
    void statusMessage(const QString& text);

    /// A failure that belongs to no page.
    void troubled(const QString& text);
    void closing();

    /// Opens a file on the page that takes it.
    void openRequested(const cnm::Path& path);

    /// Adds a file to the recent ones.
    void opened(const cnm::Path& path);

    /// While someone rates, the rest of the window could give the systems away.
    void ratingChanged(bool isRating);

    void photoChanged();
    /// Steps through the photos of the Explain page.
    void neighbouringPhotoRequested(int offset);
    /// Opens a model in Explain, with any photos to try it on.
    void modelRequested(const QString& title, const cnm::Path& model, const std::vector<cnm::Path>& photos);
    /// One cell of a shipped model, for the photo on the Explain page.
    void cellRequested(const cnm::ModelChoice& modelChoice);
    void pinRequested(const cnm::KeptResult& result);

    void lessonStepAdded(const cnm::LessonStep& step);

    /// These results replace all pins, and any `note` is shown above them.
    void compareRequested(const std::vector<cnm::KeptResult>& results, const QString& note);

    void cameraRequested();

    /// To explain one word of a caption that was made elsewhere.
    void wordRequested(const cnm::KeptResult& result, int word);
    /// To explain the card's own caption.
    void cardRequested(const cnm::FolderCard& card);
    void neighbouringCardRequested(const cnm::Path& file, int offset);
    void captionKept(const cnm::FolderCard& card);

    /// To fine-tune on this table of captions.
    void trainingRequested(const cnm::Path& table);
    void studyRequested(const cnm::StudyProposal& proposal);
};

} // namespace cnm::inline studio_common
