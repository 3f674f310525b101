#pragma once

#include "studio/common/workspace.h"
#include "studio/pages/train/training_run.h"
#include "widgets/controls/controls.h"

#include <QPointer>

namespace cnm::inline studio_pages {

class ComparedPhotos;

/// Sets a fine-tuned model beside its start: whether it is better, by how much, and on which photos.
class EvaluationView : public QWidget {
    Q_OBJECT

public:
    explicit EvaluationView(Workspace& workspace);

    /// Null for none. Nothing new can be evaluated while any run is busy.
    void showRun(TrainingRun* run, bool isAnyBusy);
    /// Makes the comparison on the held-out photos, if it is missing and can be made.
    void evaluateIfNeeded();
    void evaluateOn(const Path& other);

Q_SIGNALS:
    void troubled(const QString& message);

private:
    [[nodiscard]] TrainingRun::Photos chosenPhotos() const;
    void compare(const RunPlan& plan, TrainingRun::Photos photos);
    void refresh();
    [[nodiscard]] QString whyEmpty() const;
    void openTraces();
    void proposeStudy();

    Workspace& m_workspace;
    QPointer<TrainingRun> m_run;
    bool m_isAnyBusy = false;
    std::shared_ptr<const ModelComparison> m_shown;
    Job m_reading; ///< Of other photos to compare this run on.
    Job m_tracing;
    QComboBox* m_photos;
    QPushButton* m_other;
    QLabel* m_headline;
    QLabel* m_explanation;
    QLabel* m_scores;
    ComparedPhotos* m_captions;
    QWidget* m_results;
};

} // namespace cnm::inline studio_pages
