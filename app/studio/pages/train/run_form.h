#pragma once

#include "experiment/recipe_files.h"
#include "experiment/run_plan.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace cnm::inline studio_pages {

/// Asks what to train, and on what.
class RunForm : public QWidget {
    Q_OBJECT

public:
    RunForm();

    /// One run works at a time, since it takes every core.
    void setBusy(bool isBusy);
    void setData(const Path& table);

Q_SIGNALS:
    void startRequested(const cnm::RunPlan& plan);

private:
    [[nodiscard]] RunPlan plan() const;
    QWidget* withBrowser(QLineEdit* field, bool takesFiles);
    void chooseRecipeFile();
    void refresh();

    QFormLayout* m_layout;
    QLineEdit* m_data;
    QComboBox* m_model;
    QLabel* m_about;
    QComboBox* m_recipe;
    QSpinBox* m_captions;
    QSpinBox* m_photos;
    QLineEdit* m_features;
    QCheckBox* m_modelCaptions;
    QPushButton* m_start;
    bool m_isBusy = false;
};

} // namespace cnm::inline studio_pages
