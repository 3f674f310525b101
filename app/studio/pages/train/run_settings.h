#pragma once

#include "experiment/run_plan.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

class PathField;

/// The settings of a new run that most people leave alone.
class RunSettings : public QWidget {
    Q_OBJECT

public:
    RunSettings();

    /// The plan must have its base or its variant already.
    void readInto(RunPlan& plan) const;
    [[nodiscard]] bool asksForShare() const { return m_heldOut->value() >= 0; }
    void forgetFeatures();

    /// Shows what is used where nothing is chosen.
    void showUsual(const RunPlan& plan);
    void showUsualShare(int percent);

Q_SIGNALS:
    void dataChanged();
    void recipeChanged();

private:
    void chooseRecipeFile();

    QComboBox* m_recipe;
    QSpinBox* m_epochs;
    QDoubleSpinBox* m_rate;
    QSpinBox* m_seed;
    QSpinBox* m_heldOut;
    QComboBox* m_attention;
    QSpinBox* m_captions;
    QSpinBox* m_photos;
    PathField* m_features;
    QCheckBox* m_modelCaptions;
};

} // namespace cnm::inline studio_pages
