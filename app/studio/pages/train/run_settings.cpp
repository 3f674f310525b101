#include "studio/pages/train/run_settings.h"

#include "base/resources.h"
#include "experiment/recipe_files.h"
#include "export/model_names.h"
#include "spec/attention_types.h"
#include "studio/pages/train/path_field.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {
namespace {

/// Its lowest value stands for no choice.
QSpinBox* optionalCount(int none, int most, int step = 1)
{
    auto* box = new QSpinBox;
    box->setRange(none, most);
    box->setValue(none);
    box->setSingleStep(step);
    box->setSpecialValueText(tr("All"));
    box->setKeyboardTracking(false);
    return box;
}

} // namespace

RunSettings::RunSettings()
    : m_recipe(new QComboBox), m_epochs(optionalCount(0, 10'000)), m_rate(new QDoubleSpinBox),
      m_seed(optionalCount(0, 1'000'000'000)), m_heldOut(optionalCount(-1, 90)), m_attention(new QComboBox),
      m_captions(optionalCount(0, 100)), m_photos(optionalCount(0, 10'000'000, 500)),
      m_features(new PathField(PathField::Kind::Folder, tr("Features"), tr("Made from the photos"))),
      m_modelCaptions(new QCheckBox(tr("Also learn from a model's own captions")))
{
    m_recipe->setObjectName("recipe");
    m_recipe->addItem(tr("Small and quick"), QString());
    m_recipe->addItem(tr("The default model's"), defaultRecipeName);
    m_recipe->addItem(tr("The paper's, for a GPU"), "paper");
    m_recipe->addItem(tr("From a file…"));
    m_recipe->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_rate->setDecimals(5);
    m_rate->setRange(0, 1);
    m_rate->setSingleStep(0.0001);
    m_heldOut->setSuffix("%");
    m_heldOut->setSpecialValueText(tr("Automatic"));
    m_attention->addItem(tr("The model's own"), QString());
    for (const std::string& name : attentionNames()) {
        m_attention->addItem(titleOfAttention(name), qText(name));
    }
    m_features->edit().setObjectName("features");
    m_modelCaptions->setToolTip(tr("Captions that a model wrote and nobody changed are otherwise left out, since "
                                   "they\nteach it its own mistakes"));

    auto* form = withoutMargins<QFormLayout>(this, 5);
    const auto add = [form](const QString& name, QWidget* field, const QString& tip) {
        field->setToolTip(tip);
        form->addRow(name, named(field, name));
    };
    add(tr("Recipe"), m_recipe, tr("The settings that training goes by, unless you change them below"));
    add(tr("Epochs"), m_epochs,
        tr("How often the model sees each photo. The recipe gives very few photos more epochs."));
    add(tr("Learning rate"), m_rate, tr("The size of each step. A lower rate keeps more of what the model knew."));
    add(tr("Seed"), m_seed, tr("Another seed gives another run of the same recipe"));
    add(tr("Held out"), m_heldOut, tr("The share of the photos that is never trained on, to judge the model by"));
    add(tr("Attention"), m_attention, tr("How the modules choose the regions that they look at"));
    add(tr("Captions each"), m_captions,
        tr("Train on only this many captions of each photo, as in the paper's Table 3"));
    add(tr("Most photos"), m_photos,
        tr("Compute features for at most this many photos, those with the most captions first"));
    add(tr("Features"), m_features, tr("A cache from cnm features, if you have one"));
    form->addRow(m_modelCaptions);

    connect(m_features, &PathField::chosen, this, [this] {
        m_photos->setEnabled(m_features->path().empty());
        m_heldOut->setEnabled(m_features->path().empty());
        Q_EMIT dataChanged();
    });
    connect(m_heldOut, &QSpinBox::valueChanged, this, &RunSettings::dataChanged);
    connect(m_modelCaptions, &QCheckBox::toggled, this, &RunSettings::dataChanged);
    connect(m_recipe, &QComboBox::activated, this, &RunSettings::chooseRecipeFile);
}

void RunSettings::readInto(RunPlan& plan) const
{
    plan.features = m_features->path();
    plan.makesFeatures = plan.features.empty();
    plan.photoLimit = m_photos->value();
    plan.recipe = m_recipe->currentData().toString().toStdString();
    plan.captionsPerImage = m_captions->value();
    plan.withModelCaptions = m_modelCaptions->isChecked();
    plan.heldOutPercent = std::max(m_heldOut->value(), 0);
    plan.attention = m_attention->currentData().toString().toStdString();
    plan.epochs = m_epochs->value();
    plan.learningRate = m_rate->value();
    plan.seed = m_seed->value();
    // A few photos cannot train an attention network from nothing, so a sibling that has one is the better start.
    if (const std::string sibling = plan.base + "-" + plan.attention;
        std::ranges::count(shippedModels(), sibling) > 0) {
        plan.base = sibling;
        plan.attention.clear();
    }
}

void RunSettings::forgetFeatures()
{
    m_features->edit().clear();
}

void RunSettings::showUsual(const RunPlan& plan)
{
    QStringList values(3, tr("The recipe's"));
    try {
        const std::string recipe =
            plan.recipe.empty() ? usualRecipeName(!plan.base.empty(), !plan.variant.empty()) : plan.recipe;
        const TrainingSettings usual = chooseRecipe({recipe, plan.variant}).training;
        values = {QString::number(usual.epochs), QString::number(usual.learningRate), QString::number(usual.seed)};
        std::ranges::for_each(values, [](QString& value) { value = tr("%1, the recipe's").arg(value); });
        setToolTip({});
    } catch (const Error& error) { // Starting the run reports it too.
        setToolTip(plainTooltip(error.what()));
    }
    m_epochs->setSpecialValueText(values[0]);
    m_rate->setSpecialValueText(values[1]);
    m_seed->setSpecialValueText(values[2]);
}

void RunSettings::showUsualShare(int percent)
{
    m_heldOut->setSpecialValueText(asksForShare() ? tr("Automatic") : tr("%1%, automatic").arg(percent));
}

void RunSettings::chooseRecipeFile()
{
    if (const int last = m_recipe->count() - 1; m_recipe->currentIndex() == last) {
        const QString file = QFileDialog::getOpenFileName(this, tr("Choose a Recipe"), {}, tr("Recipes (*.json)"));
        if (!file.isEmpty()) {
            m_recipe->insertItem(last, QFileInfo(file).fileName(), file);
        }
        m_recipe->setCurrentIndex(file.isEmpty() ? 0 : last);
    }
    Q_EMIT recipeChanged();
}

} // namespace cnm::inline studio_pages
