#include "studio/pages/study/study_form.h"

#include "base/files.h"
#include "export/model_names.h"
#include "spec/attention_types.h"
#include "spec/catalogue.h"
#include "studio/common/background.h"
#include "study/stats/power.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace cnm::inline studio_pages {
namespace {

QString askForCaptionFile(QWidget* parent)
{
    return QFileDialog::getOpenFileName(parent, StudyForm::tr("Captions"), {},
                                        StudyForm::tr("Captions (*.json *.csv *.tsv);;All files (*)"));
}

QLayout* withBrowser(QLineEdit* field, const std::function<QString()>& ask)
{
    const auto browse = [=] {
        if (const QString path = ask(); !path.isEmpty()) {
            field->setText(path);
        }
    };
    return rowOf({field, named(button(StudyForm::tr("Choose…"), field, browse),
                               StudyForm::tr("Choose %1").arg(field->accessibleName()))});
}

QComboBox* choiceOf(const QString& name, const std::vector<std::string>& values, QString (*titleOf)(const std::string&))
{
    QComboBox* box = named(new QComboBox, name);
    for (const std::string& value : values) {
        box->addItem(value.empty() ? StudyForm::tr("The model's own") : titleOf(value), qText(value));
    }
    return box;
}

QString linesOf(const std::vector<Criterion>& criteria)
{
    QStringList lines;
    for (const auto& [name, question] : criteria) {
        lines << qText(name) + ": " + qText(question);
    }
    return lines.join('\n');
}

/// Unlike setPlainText(), Ctrl+Z undoes this.
void replaceText(QPlainTextEdit& edit, const QString& text)
{
    edit.selectAll();
    edit.insertPlainText(text);
}

} // namespace

StudyForm::StudyForm()
    : m_title(named(new QLineEdit, tr("Title"))), m_photos(named(new QLineEdit, tr("Photos"))),
      m_references(named(new QLineEdit, tr("References"))), m_systemList(named(new QListWidget, tr("Systems"))),
      m_allPairs(new QCheckBox(tr("Every pair on each of a rater's photos"))),
      m_lead(named(new QSpinBox, tr("Lead to show"))), m_advice(named(plainLabel(), tr("Chance of showing the lead"))),
      m_criteria(named(new QPlainTextEdit, tr("Criteria"))),
      m_instructions(named(new QPlainTextEdit, tr("Instructions"))),
      m_consent(named(new QPlainTextEdit, tr("Consent text"))), m_code(named(new QLineEdit, tr("Completion code")))
{
    auto* layout = withoutMargins<QHBoxLayout>(this);
    layout->addWidget(layOutSources(), 1);
    layout->addWidget(layOutWording(), 1);
    layout->addWidget(layOutSize(), 1);
    const StudyDesign defaults;
    m_title->setText(qText(defaults.title));
    m_instructions->setPlainText(qText(defaults.instructions));
    m_consent->setPlainText(qText(defaults.consent));
    showNumbers(defaults);
    m_criteria->setPlainText(linesOf(defaults.criteria));
    m_counter.setMaxThreadCount(1);
    // Not at each key, since the way to a folder leads through "/".
    connect(m_photos, &QLineEdit::editingFinished, this, &StudyForm::countPhotos);
    connect(m_photos, &QLineEdit::textChanged, this, [this] { m_photos->isModified() ? void() : countPhotos(); });
    connect(m_allPairs, &QCheckBox::toggled, this, &StudyForm::advise);
}

QWidget* StudyForm::layOutSources()
{
    m_photos->setPlaceholderText(tr("A folder to draw photos from"));
    m_references->setPlaceholderText(tr("Optional, to compare CIDEr-D"));
    auto* form = new QFormLayout;
    form->addRow(tr("Title"), m_title);
    form->addRow(tr("Photos"),
                 withBrowser(m_photos, [this] { return QFileDialog::getExistingDirectory(this, tr("Photos")); }));
    form->addRow(tr("References"), withBrowser(m_references, [this] { return askForCaptionFile(this); }));
    const auto remove = [this] { removeSystem(m_systemList->currentRow()); };
    auto* card = new Card(tr("1. What to compare"));
    card->stack().addLayout(form);
    card->stack().addSpacing(8);
    card->stack().addWidget(faintLabel(tr("Two systems or more. Double-click one to rename it.")));
    card->stack().addWidget(m_systemList, 1);
    card->stack().addLayout(
        rowOf({button(tr("Add Our Model…"), this, [this] { askForModel(); }), button(tr("Remove"), this, remove)}));
    card->stack().addLayout(rowOf({button(tr("Add JSON or CSV…"), this, [this] { askForCaptions(false); }),
                                   button(tr("Add Folder of .txt…"), this, [this] { askForCaptions(true); })}));
    return card;
}

QWidget* StudyForm::layOutWording()
{
    auto* card = new Card(tr("2. What raters read"));
    for (const auto& [edit, about] :
         {std::pair(m_criteria, tr("Criteria, one to a line, as “name: question”")),
          std::pair(m_instructions, tr("Instructions")), std::pair(m_consent, tr("Consent"))}) {
        edit->setTabChangesFocus(true);
        card->stack().addWidget(faintLabel(about));
        card->stack().addWidget(edit, 1);
    }
    m_code->setPlaceholderText(tr("Completion code for a crowd platform (optional)"));
    card->stack().addWidget(m_code);
    connect(m_criteria, &QPlainTextEdit::textChanged, this, &StudyForm::advise);
    return card;
}

QWidget* StudyForm::layOutSize()
{
    auto* form = new QFormLayout;
    const auto add = [&](const QString& name, int StudyDesign::* field, int lowest, int highest) {
        QSpinBox* box = named(new QSpinBox, name);
        box->setRange(lowest, highest);
        form->addRow(name, box);
        m_numbers.emplace_back(box, field);
        connect(box, &QSpinBox::valueChanged, this, &StudyForm::advise);
    };
    add(tr("Raters"), &StudyDesign::raters, 1, mostRaters);
    add(tr("Items for each rater"), &StudyDesign::itemsPerRater, 1, 5000);
    add(tr("Raters for each item"), &StudyDesign::ratersPerItem, 1, 1000);
    add(tr("Practice items"), &StudyDesign::practiceItems, 0, 50);
    add(tr("Attention checks"), &StudyDesign::attentionChecks, 0, 50);
    add(tr("Seed"), &StudyDesign::seed, 0, 999'999);
    form->addRow(m_allPairs);
    m_lead->setRange(1, 70);
    m_lead->setValue(20);
    m_lead->setSuffix(tr(" points"));
    connect(m_lead, &QSpinBox::valueChanged, this, &StudyForm::advise);
    form->addRow(tr("Lead to show"), m_lead);

    m_paper = button(
        tr("Use the Paper's Protocol"), this, [this] { togglePaper(); },
        tr("20 raters, every pair on 100 photos each, for language and relevance. Criteria that you typed stay."));
    auto* card = new Card(tr("3. How many votes"));
    card->stack().addWidget(m_paper);
    card->stack().addSpacing(6);
    card->stack().addLayout(form);
    card->stack().addSpacing(6);
    card->stack().addWidget(m_advice);
    card->stack().addWidget(faintLabel(powerAssumptions));
    card->stack().addStretch();
    QPushButton* create = button(tr("Create Study…"), this, [this] { Q_EMIT createRequested(); });
    create->setMinimumHeight(36);
    card->stack().addWidget(create);
    return card;
}

void StudyForm::addSystem(const SystemSource& system)
{
    m_systems.push_back(system);
    auto* item = new QListWidgetItem(qText(system.name), m_systemList);
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    const Path* file = std::get_if<Path>(&system.captions);
    item->setToolTip(plainTooltip(file != nullptr ? qText(*file) : tr("Our model, which keeps its traces")));
    countPhotos();
}

void StudyForm::removeSystem(int row)
{
    if (row >= 0) {
        m_systems.erase(m_systems.begin() + row);
        delete m_systemList->item(row);
        countPhotos();
    }
}

void StudyForm::askForModel()
{
    const auto withOwn = [](std::vector<std::string> names) {
        names.insert(names.begin(), "");
        return names;
    };
    QDialog dialog(this);
    dialog.setWindowTitle(tr("Add Our Model"));
    QComboBox* model = choiceOf(tr("Model"), shippedModelsInOrder(), titleOfModel);
    model->setEditable(true);
    model->setToolTip(tr("A shipped model, or type the folder of one that you trained"));
    QComboBox* backbone = choiceOf(tr("Backbone"), withOwn(backboneNames()), titleOfBackbone);
    QComboBox* attention = choiceOf(tr("Attention"), withOwn(attentionNames()), titleOfAttention);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* form = new QFormLayout(&dialog);
    for (QComboBox* box : {model, backbone, attention}) {
        form->addRow(box->accessibleName(), box);
    }
    form->addRow(buttons);
    if (dialog.exec() == QDialog::Accepted) {
        const int listed = model->findText(model->currentText());
        const ModelChoice modelChoice{
            (listed < 0 ? model->currentText() : model->itemData(listed).toString()).toStdString(),
            backbone->currentData().toString().toStdString(), attention->currentData().toString().toStdString()};
        addSystem({QStringList{titleOfModel(modelChoice.model), titleOfBackbone(modelChoice.backbone),
                               titleOfAttention(modelChoice.attention)}
                       .join(' ')
                       .simplified()
                       .toStdString(),
                   modelChoice});
    }
}

void StudyForm::askForCaptions(bool isFolder)
{
    if (const Path path = (isFolder ? QFileDialog::getExistingDirectory(this, tr("Captions")) : askForCaptionFile(this))
                              .toStdString();
        !path.empty()) {
        addSystem({path.stem(), path});
    }
}

void StudyForm::showNumbers(const StudyDesign& design)
{
    for (const auto& [box, field] : m_numbers) {
        box->setValue(design.*field);
    }
    m_allPairs->setChecked(design.hasAllPairs);
}

StudyDraft StudyForm::draft() const
{
    StudyDesign design{m_title->text().toStdString(),
                       {},
                       m_instructions->toPlainText().toStdString(),
                       m_consent->toPlainText().toStdString(),
                       m_code->text().trimmed().toStdString()};
    for (const auto& [box, field] : m_numbers) {
        design.*field = box->value();
    }
    design.hasAllPairs = m_allPairs->isChecked();
    for (const std::string& line : splitLines(m_criteria->toPlainText().toStdString())) {
        if (!trimmed(line).empty()) {
            design.criteria.push_back(parseCriterion(line));
        }
    }
    StudyDraft made{design, m_photos->text().toStdString(), m_systems, m_references->text().toStdString(),
                    m_lead->value() / 100.0};
    for (int row = 0; row < m_systemList->count(); ++row) {
        made.systems[row].name = m_systemList->item(row)->text().trimmed().toStdString();
    }
    return made;
}

void StudyForm::togglePaper()
{
    if (m_undoPaper) {
        std::exchange(m_undoPaper, {})();
        m_paper->setText(tr("Use the Paper's Protocol"));
        return;
    }
    const StudyDesign before = draft().design;
    const QString typed = m_criteria->toPlainText();
    std::vector<std::string> added;
    for (const char* model : {"Module/O", "Col/S+L", "CNM#3"}) {
        if (m_systems.size() < 2 || m_systems.back().name == "Col/S+L") {
            addSystem({added.emplace_back(model), ModelChoice{model}});
        }
    }
    StudyDesign paper = paperDesign(static_cast<int>(m_systems.size()));
    paper.seed = before.seed;
    const bool areOwn = before.criteria != StudyDesign().criteria && !before.criteria.empty();
    std::erase_if(paper.criteria, [&](const Criterion& one) {
        return std::ranges::count(before.criteria, one.name, &Criterion::name) > 0;
    });
    showNumbers(paper);
    const QString shown = ((areOwn ? typed.trimmed() + "\n" : "") + linesOf(paper.criteria)).trimmed();
    replaceText(*m_criteria, shown);
    m_paper->setText(tr("Undo the Paper's Protocol"));
    m_undoPaper = [=, this] {
        for (auto row = std::ssize(m_systems) - 1; row >= 0; --row) {
            if (std::ranges::count(added, m_systems[row].name) > 0) {
                removeSystem(static_cast<int>(row));
            }
        }
        showNumbers(before);
        if (m_criteria->toPlainText() == shown) { // What was typed since is the user's own too.
            replaceText(*m_criteria, typed);
        }
    };
}

void StudyForm::countPhotos()
{
    m_photoCount.reset();
    m_counter.clear();
    advise();
    if (const StudyDraft asked = draft(); !asked.photos.empty()) {
        const auto show = [this, folder = asked.photos](size_t count) {
            m_photoCount = folder == draft().photos ? std::optional(count) : m_photoCount;
            advise();
        };
        // Creating the study says what is wrong with the folder or the captions.
        inBackground(this, [asked] { return countUsablePhotos(asked); }, show, [](const QString&) {}, &m_counter);
    }
}

void StudyForm::advise()
{
    const StudyDraft asked = draft();
    const int systems = std::max(2, m_systemList->count());
    const size_t wanted = photosWanted(asked.design, systems);
    const QString advice = qText(powerAdvice({asked.lead, asked.design, systems, m_photoCount.value_or(wanted)}));
    m_advice->setText(m_photoCount ? advice : advice + tr(" Choose a folder to see it for your own photos."));
}

} // namespace cnm::inline studio_pages
