#include "studio/pages/train/run_form.h"

#include "base/resources.h"
#include "experiment/paper_tables.h"
#include "experiment/recipe_files.h"
#include "export/model_names.h"
#include "spec/catalogue.h"
#include "spec/model_choice.h"
#include "studio/pages/train/data_check.h"
#include "studio/pages/train/path_field.h"
#include "studio/pages/train/run_settings.h"

namespace cnm::inline studio_pages {
namespace {

constexpr int baseRole = Qt::UserRole + 1;
constexpr int longestRunName = 80;

std::string usualNameOf(const RunPlan& plan)
{
    const std::string title = plan.base.empty() ? plan.variant : "Tuned on " + Path(plan.data).stem().string();
    return PaperJob{title, plan.captionsPerImage}.name();
}

QToolButton* disclosureOf(QWidget* content, const QString& title)
{
    auto* toggle = new QToolButton;
    toggle->setText(title);
    toggle->setCheckable(true);
    toggle->setAutoRaise(true);
    toggle->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toggle->setArrowType(Qt::RightArrow);
    toggle->setIconSize({10, 10});
    content->hide();
    QObject::connect(toggle, &QToolButton::toggled, content, [=](bool isOpen) {
        toggle->setArrowType(isOpen ? Qt::DownArrow : Qt::RightArrow);
        content->setVisible(isOpen);
    });
    return toggle;
}

} // namespace

RunForm::RunForm()
    : m_data(new PathField(PathField::Kind::DataSet, tr("Data"), tr("A folder or a file"))),
      m_photos(new PathField(PathField::Kind::Folder, tr("Photos' folder"), tr("Beside the captions"))),
      m_check(new DataCheck), m_model(new QComboBox), m_about(faintLabel()), m_name(new QLineEdit),
      m_settings(new RunSettings), m_start(new QPushButton(tr("Start")))
{
    m_data->edit().setObjectName("data");
    m_data->setToolTip(tr("A folder of photos with a .txt caption beside each, a CSV of photos and captions,\na COCO "
                          "folder, or Karpathy's dataset_*.json"));
    m_photos->setToolTip(tr("The folder of the photos, if they are not beside their captions"));
    m_name->setMaxLength(longestRunName);
    m_start->setFixedHeight(32);
    listModels();

    auto* form = new QFormLayout;
    form->setVerticalSpacing(5);
    form->addRow(tr("Data"), m_data);
    form->addRow(tr("Photos"), m_photos);
    form->addRow(m_check);
    form->addRow(tr("Model"), m_model);
    form->addRow(m_about);
    form->addRow(tr("Name"), m_name);
    addTo(withoutMargins<QVBoxLayout>(this, 5),
          {form, disclosureOf(m_settings, tr("More settings")), m_settings, m_start});

    const auto recheck = [this] { check(m_startsIfSound); };
    connect(m_data, &PathField::chosen, this, recheck);
    connect(m_photos, &PathField::chosen, this, recheck);
    connect(m_settings, &RunSettings::dataChanged, this, recheck);
    connect(m_model, &QComboBox::currentIndexChanged, this, recheck);
    const auto showRecipe = [this] { m_settings->showUsual(plan()); };
    connect(m_model, &QComboBox::currentIndexChanged, this, showRecipe);
    connect(m_settings, &RunSettings::recipeChanged, this, showRecipe);
    connect(&m_data->edit(), &QLineEdit::textChanged, this, &RunForm::refresh);
    // The files may have changed since they were chosen.
    connect(m_start, &QPushButton::clicked, this, [this] { check(true); });
    connect(m_check, &DataCheck::passed, this, [this](int heldOutPercent) {
        m_settings->showUsualShare(heldOutPercent);
        if (std::exchange(m_startsIfSound, false) && !m_isBusy) {
            start(heldOutPercent);
        }
    });
    connect(m_check, &DataCheck::failed, this, [this](const QString& message) {
        if (std::exchange(m_startsIfSound, false)) {
            Q_EMIT refused(message);
        }
    });
    showRecipe();
    refresh();
}

void RunForm::listModels()
{
    m_model->setObjectName("model");
    m_model->setToolTip(tr("A new model needs tens of thousands of captions. With fewer, fine-tune."));
    m_model->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const std::string& model : shippedModelsInOrder()) {
        if (model == classicalRecipeName) {
            continue; // It reads grids, and this page caches regions.
        }
        m_model->addItem(tr("Fine-tune %1").arg(titleOfModel(model)));
        m_model->setItemData(m_model->count() - 1, qText(model), baseRole);
    }
    m_model->insertSeparator(m_model->count());
    for (const std::string& variant : variantNames()) {
        m_model->addItem(tr("New: %1").arg(titleOfModel(variant)), qText(variant));
    }
    m_model->setMaxVisibleItems(m_model->count());
}

void RunForm::setData(const Path& table)
{
    m_photos->edit().clear();
    m_settings->forgetFeatures();
    m_model->setCurrentIndex(0);
    m_data->edit().setText(qText(table));
    check(false); // The path may be the same, and the table another.
    m_start->setFocus();
}

void RunForm::setBusy(bool isBusy)
{
    if (std::exchange(m_isBusy, isBusy) != isBusy) {
        refresh();
    }
}

RunPlan RunForm::plan() const
{
    RunPlan plan{.name = m_name->text().simplified().toStdString(),
                 .data = m_data->path(),
                 .base = m_model->currentData(baseRole).toString().toStdString(),
                 .variant = m_model->currentData().toString().toStdString(),
                 .photos = m_photos->path()};
    m_settings->readInto(plan);
    return plan;
}

void RunForm::check(bool thenStarts)
{
    const RunPlan asked = plan();
    m_startsIfSound = thenStarts && !asked.data.empty();
    m_check->check(asked, m_settings->asksForShare());
    refresh();
}

void RunForm::start(int heldOutPercent)
{
    RunPlan checked = plan();
    checked.name = checked.name.empty() ? usualNameOf(checked) : checked.name;
    checked.heldOutPercent = heldOutPercent;
    if (checked.makesFeatures) {
        checked.features = usualFeatureCache(
            checked, checked.base.empty() ? defaultBackbone : readModelHeader(findModel(checked.base)).backbone);
    }
    Q_EMIT startRequested(checked);
}

void RunForm::refresh()
{
    const RunPlan asked = plan();
    m_about->setText(asked.variant.empty() ? tr("Teaches a trained model your words and your way of describing.")
                                           : qText(describeVariant(asked.variant)));
    m_name->setPlaceholderText(asked.data.empty() ? tr("For the list of runs") : qText(usualNameOf(asked)));
    m_start->setEnabled(!m_isBusy && !asked.data.empty());
    m_start->setToolTip(m_isBusy ? tr("Pause the working run first") : QString());
}

} // namespace cnm::inline studio_pages
