#pragma once

#include "experiment/run_plan.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

class DataCheck;
class PathField;
class RunSettings;

/// Asks what to train, and on what.
class RunForm : public QWidget {
    Q_OBJECT

public:
    RunForm();

    /// One run works at a time, since it takes every core.
    void setBusy(bool isBusy);
    void setData(const Path& table);

Q_SIGNALS:
    /// It comes once the run's data has been read and found sound.
    void startRequested(const cnm::RunPlan& plan);
    void refused(const QString& message);

private:
    void listModels();
    /// Without its share of held-out photos, and without features unless they are the user's own.
    [[nodiscard]] RunPlan plan() const;
    void check(bool thenStarts);
    void start(int heldOutPercent);
    void refresh();

    PathField* m_data;
    PathField* m_photos;
    DataCheck* m_check;
    QComboBox* m_model;
    QLabel* m_about;
    QLineEdit* m_name;
    RunSettings* m_settings;
    QPushButton* m_start;
    bool m_isBusy = false;
    bool m_startsIfSound = false;
};

} // namespace cnm::inline studio_pages
