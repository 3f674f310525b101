#include "studio/pages/train/run_form.h"

#include "base/hash.h"
#include "base/resources.h"
#include "experiment/paper_tables.h"
#include "export/model_names.h"
#include "spec/catalogue.h"
#include "spec/model_choice.h"
#include "widgets/painters/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

namespace cnm::inline studio_pages {
namespace {

constexpr int baseRole = Qt::UserRole + 1;

/// Absolute, since the run may be resumed from another folder.
std::string pathIn(const QLineEdit& field)
{
    QString text = field.text().trimmed();
    if (text.startsWith("~/")) {
        text.replace(0, 1, QDir::homePath());
    }
    return text.isEmpty() ? "" : QDir::cleanPath(QFileInfo(text).absoluteFilePath()).toStdString();
}

QSpinBox* countOrAll(int most, int step)
{
    auto* box = new QSpinBox;
    box->setRange(0, most);
    box->setSingleStep(step);
    box->setSpecialValueText(RunForm::tr("All"));
    return box;
}

} // namespace

RunForm::RunForm()
    : m_layout(new QFormLayout(this)), m_data(new QLineEdit), m_model(new QComboBox), m_about(new QLabel),
      m_recipe(new QComboBox), m_captions(countOrAll(100, 1)), m_photos(countOrAll(10'000'000, 500)),
      m_features(new QLineEdit), m_modelCaptions(new QCheckBox(tr("Also learn from a model's own captions"))),
      m_start(new QPushButton(tr("Start")))
{
    m_data->setObjectName("data");
    m_data->setPlaceholderText(tr("A folder or a file"));
    m_data->setToolTip(tr("A folder of photos with a .txt caption beside each, a CSV of photos and captions,\na COCO "
                          "folder, or Karpathy's dataset_*.json"));
    m_features->setObjectName("features");
    m_features->setPlaceholderText(tr("Made from the photos"));
    m_features->setToolTip(tr("A cache from cnm features, if you have one"));
    m_captions->setToolTip(tr("Train on only this many captions of each photo, as in the paper's Table 3"));
    m_photos->setToolTip(tr("Compute features for at most this many photos, those with the most captions first"));

    m_model->setObjectName("model");
    m_model->setToolTip(tr("A new model needs tens of thousands of captions. With fewer, fine-tune."));
    for (const std::string& model : shippedModelsInOrder()) {
        if (model == classicalRecipeName) {
            continue; // It reads grids, and this page caches regions.
        }
        m_model->addItem(tr("Fine-tune %1").arg(titleOfModel(model)));
        m_model->setItemData(m_model->count() - 1, QString::fromStdString(model), baseRole);
    }
    m_model->insertSeparator(m_model->count());
    for (const std::string& variant : variantNames()) {
        m_model->addItem(tr("New: %1").arg(titleOfModel(variant)), QString::fromStdString(variant));
    }
    m_model->setMaxVisibleItems(m_model->count());
    m_about->setWordWrap(true);
    m_about->setAlignment(Qt::AlignTop);
    m_about->setFont(sizedFont(font(), 11));
    m_about->setForegroundRole(QPalette::PlaceholderText);
    m_about->setFixedHeight(2 * m_about->fontMetrics().lineSpacing() + 2);

    m_recipe->setObjectName("recipe");
    m_recipe->addItem(tr("Small and quick"), QString());
    m_recipe->addItem(tr("The default model's"), defaultRecipeName);
    m_recipe->addItem(tr("The paper's, for a GPU"), "paper");
    m_recipe->addItem(tr("From a file…"));
    for (QComboBox* box : {m_model, m_recipe}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    }

    m_start->setFixedHeight(32);
    m_layout->setContentsMargins({});
    m_layout->setVerticalSpacing(5);
    m_data->setAccessibleName(tr("Data"));
    m_features->setAccessibleName(tr("Features"));
    m_layout->addRow(tr("Data"), withBrowser(m_data, true));
    m_layout->addRow(tr("Model"), m_model);
    m_layout->addRow(m_about);
    m_layout->addRow(tr("Recipe"), m_recipe);
    m_layout->addRow(tr("Captions"), m_captions);
    m_layout->addRow(tr("Photos"), m_photos);
    m_layout->addRow(tr("Features"), withBrowser(m_features, false));
    m_modelCaptions->setToolTip(tr("Captions that a model wrote and nobody changed are otherwise left out, since "
                                   "they\nteach it its own mistakes"));
    m_layout->addRow(m_modelCaptions);
    m_layout->addRow(m_start);

    connect(m_data, &QLineEdit::textChanged, this, &RunForm::refresh);
    connect(m_features, &QLineEdit::textChanged, this, &RunForm::refresh);
    connect(m_model, &QComboBox::currentIndexChanged, this, &RunForm::refresh);
    connect(m_recipe, &QComboBox::activated, this, &RunForm::chooseRecipeFile);
    connect(m_data, &QLineEdit::returnPressed, m_start, &QPushButton::click);
    connect(m_start, &QPushButton::clicked, this, [this] { Q_EMIT startRequested(plan()); });
    refresh();
}

void RunForm::setData(const Path& table)
{
    m_data->setText(QString::fromStdString(table));
    m_features->clear();
    m_model->setCurrentIndex(0);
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
    RunPlan plan{.data = pathIn(*m_data),
                 .features = pathIn(*m_features),
                 .photoLimit = m_photos->value(),
                 .base = m_model->currentData(baseRole).toString().toStdString(),
                 .variant = m_model->currentData().toString().toStdString(),
                 .recipe = m_recipe->currentData().toString().toStdString(),
                 .captionsPerImage = m_captions->value(),
                 .withModelCaptions = m_modelCaptions->isChecked()};
    plan.makesFeatures = plan.features.empty();
    if (plan.makesFeatures) {
        // Runs on the same photos and backbone share their features. Another limit gets its own, or it would change a
        // paused run's data.
        const std::string backbone =
            plan.base.empty() ? defaultBackbone : readModelHeader(findModel(plan.base)).backbone;
        plan.features =
            userCacheFolder() / "features" /
            std::to_string(checksum(plan.data + backbone + (plan.withModelCaptions ? "+" : "")) + plan.photoLimit);
    }
    const std::string title = plan.base.empty() ? plan.variant : "Tuned on " + Path(plan.data).stem().string();
    plan.name = PaperJob{title, plan.captionsPerImage}.name();
    return plan;
}

QWidget* RunForm::withBrowser(QLineEdit* field, bool takesFiles)
{
    const auto fill = [field](const QString& path) { field->setText(path.isEmpty() ? field->text() : path); };
    const auto chooseFolder = [this, fill] { fill(QFileDialog::getExistingDirectory(this)); };
    auto* button = new QPushButton("…");
    button->setAccessibleName(tr("Browse"));
    button->setFixedWidth(takesFiles ? 40 : 30);
    if (takesFiles) {
        button->setMenu(new QMenu(button));
        button->menu()->addAction(tr("Folder…"), this, chooseFolder);
        button->menu()->addAction(tr("CSV or JSON file…"), this, [this, fill] {
            fill(QFileDialog::getOpenFileName(this, {}, {}, tr("Captions (*.csv *.tsv *.txt *.json);;All files (*)")));
        });
    } else {
        connect(button, &QPushButton::clicked, this, chooseFolder);
    }
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(field, 1);
    layout->addWidget(button);
    return row;
}

void RunForm::chooseRecipeFile()
{
    const int last = m_recipe->count() - 1;
    if (m_recipe->currentIndex() != last) {
        return;
    }
    const QString file = QFileDialog::getOpenFileName(this, tr("Choose a Recipe"), {}, tr("Recipes (*.json)"));
    if (!file.isEmpty()) {
        m_recipe->insertItem(last, QFileInfo(file).fileName(), file);
    }
    m_recipe->setCurrentIndex(file.isEmpty() ? 0 : last);
}

void RunForm::refresh()
{
    const QString variant = m_model->currentData().toString();
    m_about->setText(variant.isEmpty()
                         ? tr("Teaches a trained model your photos and your words. Thirty photos are enough to see it.")
                         : QString::fromStdString(describeVariant(variant.toStdString())));
    m_photos->setEnabled(m_features->text().trimmed().isEmpty());
    m_start->setEnabled(!m_isBusy && !m_data->text().trimmed().isEmpty());
    m_start->setToolTip(m_isBusy ? tr("Pause the working run first") : QString());
}

} // namespace cnm::inline studio_pages
