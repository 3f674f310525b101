#include "studio/pages/study/design/study_form.h"

#include "studio/pages/study/design/system_list.h"
#include "studio/pages/study/design/wording_form.h"
#include "study/rubrics.h"
#include "widgets/controls/card.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {
namespace {

constexpr int thumbRow = 3; ///< Of the list of tasks, after those of StudyTask.

QLayout* withBrowser(QLineEdit* field, const std::function<QString()>& ask)
{
    const auto browse = [=] {
        if (const QString path = ask(); !path.isEmpty()) {
            field->setText(path);
        }
    };
    return rowOf({field, named(button(tr("Choose…"), field, browse), tr("Choose %1").arg(field->accessibleName()))});
}

} // namespace

StudyForm::StudyForm(const Path& runsFolder)
    : m_title(named(new QLineEdit, tr("Title"))), m_photos(named(new QLineEdit, tr("Photos"))),
      m_references(named(new QLineEdit, tr("References"))), m_systems(new SystemList(runsFolder)),
      m_pairs(named(new QComboBox, tr("Pairs"))), m_task(named(new QComboBox, tr("Task"))),
      m_marks(new QCheckBox(tr("Also mark wrong words and kinds of error"))), m_wording(new WordingForm),
      m_choosesRaters(new QCheckBox(tr("As many raters as the lead needs"))),
      m_allPairs(new QCheckBox(tr("Every pair on each of a rater's photos"))),
      m_lead(named(new QSpinBox, tr("Lead to show"))), m_advice(named(plainLabel(), tr("Chance of showing the lead"))),
      m_assumptions(faintLabel())
{
    addTo(withoutMargins<QHBoxLayout>(this), {{layOutSources(), 1}, {layOutWording(), 1}, {layOutSize(), 1}});
    m_title->setText(qText(m_usual.title));
    m_usual.errorTags = usualErrorTags();
    m_wording->showDesign(m_usual);
    showNumbers(m_usual);
    // Not at each key, since the way to a folder leads through "/".
    connect(m_photos, &QLineEdit::editingFinished, this, &StudyForm::preview);
    connect(m_photos, &QLineEdit::textChanged, this, [this] {
        m_onlyPhotos.clear();
        if (!m_photos->isModified()) {
            preview();
        }
    });
    connect(m_systems, &SystemList::changed, this, &StudyForm::listPairs);
    connect(m_systems, &SystemList::changed, this, &StudyForm::preview);
    connect(m_pairs, &QComboBox::activated, this, &StudyForm::advise);
    connect(m_task, &QComboBox::currentIndexChanged, this, &StudyForm::changeTask);
    connect(m_marks, &QCheckBox::toggled, this, &StudyForm::changeTask);
    connect(m_wording, &WordingForm::criteriaChanged, this, &StudyForm::advise);
    connect(m_allPairs, &QCheckBox::toggled, this, &StudyForm::advise);
    connect(m_choosesRaters, &QCheckBox::toggled, this, &StudyForm::advise);
    advise();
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
    auto* card = new Card(tr("1. What to compare"));
    card->add({form, 8});
    m_pairs->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return card->add({m_pairs, {m_systems, 1}});
}

QWidget* StudyForm::layOutWording()
{
    m_task->addItems({tr("Choose the better of two captions"), tr("Score one caption at a time"),
                      tr("Score a photo's captions side by side"), tr("Score side by side on the THumB rubric")});
    auto* card = new Card(tr("2. What raters do"));
    card->stack().addWidget(m_task);
    m_marks->setObjectName("marks");
    return card->add({m_marks, {m_wording, 1}});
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
    form->addRow(m_choosesRaters);
    m_choosesRaters->setChecked(true);
    add(tr("Items for each rater"), &StudyDesign::itemsPerRater, 1, 5000);
    add(tr("Raters for each item"), &StudyDesign::ratersPerItem, 0, 1000);
    m_numbers.back().first->setSpecialValueText(tr("2, or more if photos are few"));
    add(tr("Practice items"), &StudyDesign::practiceItems, 0, 50);
    add(tr("Attention checks"), &StudyDesign::attentionChecks, 0, 50);
    add(tr("Seed"), &StudyDesign::seed, 0, 999'999);
    form->addRow(m_allPairs);
    m_lead->setRange(1, 70);
    m_lead->setValue(qRound(100 * usualLead));
    connect(m_lead, &QSpinBox::valueChanged, this, &StudyForm::advise);
    form->addRow(tr("Lead to show"), m_lead);

    m_paper = button(
        tr("Use the Paper's Protocol"),
        tr("20 raters, every pair on 100 photos each, for language and relevance. Criteria that you typed stay."), this,
        [this] { togglePaper(); });
    auto* card = new Card(tr("3. How many answers"));
    auto* numbers = new QWidget;
    addTo(withoutMargins<QVBoxLayout>(numbers), {m_paper, form, m_advice, m_assumptions, nullptr});
    card->stack().addWidget(scrolling(numbers), 1);
    QPushButton* create = button(tr("Create Study…"), this, [this] { Q_EMIT createRequested(); });
    create->setMinimumHeight(36);
    card->stack().addWidget(create);
    return card;
}

void StudyForm::propose(const StudyProposal& proposal)
{
    Path folder = proposal.photos.front().parent_path();
    for (const Path& photo : proposal.photos) {
        while (folder.has_relative_path() && std::ranges::mismatch(folder, photo).in1 != folder.end()) {
            folder = folder.parent_path();
        }
    }
    m_title->setText(proposal.title);
    m_references->clear();
    m_photos->setText(qText(folder));
    m_onlyPhotos = proposal.photos;
    for (size_t left = m_systems->systems().size(); left > 0; --left) {
        m_systems->remove(0);
    }
    for (const auto& [name, model] : proposal.systems) {
        addSystem({name, model});
    }
}

void StudyForm::addSystem(const SystemSource& system)
{
    m_systems->add(system);
}

void StudyForm::showNumbers(const StudyDesign& design)
{
    for (const auto& [box, field] : m_numbers) {
        box->setValue(field == &StudyDesign::ratersPerItem && !design.limitsOverlap ? 0 : design.*field);
    }
    m_allPairs->setChecked(design.hasAllPairs);
}

StudyDraft StudyForm::draft() const
{
    StudyDesign design{
        .title = m_title->text().toStdString(), .task = m_usual.task, .marksErrors = m_marks->isChecked()};
    for (const auto& [box, field] : m_numbers) {
        design.*field = box->value();
    }
    design.raters = m_choosesRaters->isChecked() ? StudyDesign().raters : design.raters;
    design.limitsOverlap = design.ratersPerItem > 0;
    design.ratersPerItem = design.limitsOverlap ? design.ratersPerItem : StudyDesign().ratersPerItem;
    design.pairs = chosenPairs();
    design.hasAllPairs = m_allPairs->isChecked() && design.task == StudyTask::Pairs;
    m_wording->readInto(design);
    design.errorTags.resize(design.marksErrors ? design.errorTags.size() : 0);
    return {completed(design),
            m_photos->text().toStdString(),
            m_systems->systems(),
            m_references->text().toStdString(),
            m_lead->value() / 100.0,
            m_choosesRaters->isChecked(),
            m_onlyPhotos};
}

void StudyForm::listPairs()
{
    const QString chosen = m_pairs->currentText();
    const int row = m_pairs->currentIndex();
    const int count = m_pairs->count();
    m_pairs->clear();
    m_pairs->addItem(tr("Compare every pair"));
    for (const SystemSource& system : m_systems->systems()) {
        m_pairs->addItem(tr("Compare each with %1").arg(qText(system.name)));
    }
    m_pairs->setCurrentIndex(m_pairs->count() == count ? row
                                                       : std::max(0, m_pairs->findText(chosen))); // One may be renamed.
}

std::vector<SystemPair> StudyForm::chosenPairs() const
{
    const bool hasBaseline = m_usual.task == StudyTask::Pairs && m_pairs->currentIndex() > 0;
    return hasBaseline ? pairsAgainst(m_pairs->currentIndex() - 1, m_pairs->count() - 1) : std::vector<SystemPair>();
}

PowerQuestion StudyForm::powerQuestion() const
{
    return powerQuestionOf(draft(), m_photoCount.value_or(mostItems));
}

// What the user has typed stays, and what came with the last task is replaced.
void StudyForm::changeTask()
{
    const bool isThumb = m_task->currentIndex() == thumbRow;
    const StudyDesign before = m_usual;
    m_usual.task = isThumb ? StudyTask::Together : static_cast<StudyTask>(m_task->currentIndex());
    m_usual.marksErrors = m_marks->isChecked();
    m_usual.criteria = isThumb ? thumbCriteria() : usualCriteria(m_usual.task);
    m_usual.instructions = usualInstructions(m_usual.task, m_usual.marksErrors);

    const QString typed = m_wording->typedCriteria();
    const QSignalBlocker advisedBelow(m_wording);
    m_wording->setTypedCriteria(linesOf(m_usual.criteria));
    StudyDesign shown = m_usual;
    m_wording->readInto(shown);
    shown.instructions = shown.instructions == before.instructions ? m_usual.instructions : shown.instructions;
    m_wording->showDesign(shown);
    if (typed != linesOf(before.criteria)) {
        const bool addsRubric = isThumb && before.criteria != m_usual.criteria;
        m_wording->setTypedCriteria(addsRubric ? linesOf(m_usual.criteria) + "\n\n" + typed : typed);
    }
    advise();
}

void StudyForm::togglePaper()
{
    if (m_undoPaper) {
        std::exchange(m_undoPaper, {})();
        m_paper->setText(tr("Use the Paper's Protocol"));
        return;
    }
    StudyDesign before{.hasAllPairs = m_allPairs->isChecked(),
                       .limitsOverlap = true}; // So its numbers come back as they are.
    for (const auto& [box, field] : m_numbers) {
        before.*field = box->value();
    }
    std::vector<std::string> added;
    for (const char* model : {"Module/O", "Col/S+L", "CNM#3"}) {
        if (const auto systems = m_systems->systems(); systems.size() < 2 || systems.back().name == "Col/S+L") {
            addSystem({added.emplace_back(model), ModelChoice{model}});
        }
    }
    StudyDesign paper = paperDesign(static_cast<int>(m_systems->systems().size()), chosenPairs());
    paper.seed = before.seed;
    const QString typed = m_wording->typedCriteria();
    std::erase_if(paper.criteria,
                  [&](const Criterion& one) { return ("\n" + typed).contains("\n" + qText(one.name) + ":"); });
    const bool choseRaters = m_choosesRaters->isChecked();
    m_choosesRaters->setChecked(false);
    showNumbers(paper);
    const QString shown =
        ((typed == linesOf(m_usual.criteria) ? "" : typed.trimmed() + "\n") + linesOf(paper.criteria)).trimmed();
    m_wording->setTypedCriteria(shown);
    m_paper->setText(tr("Undo the Paper's Protocol"));
    m_undoPaper = [=, this] {
        const std::vector<SystemSource> systems = m_systems->systems();
        for (auto row = std::ssize(systems) - 1; row >= 0; --row) {
            if (std::ranges::count(added, systems[row].name) > 0) {
                m_systems->remove(static_cast<int>(row));
            }
        }
        showNumbers(before);
        m_choosesRaters->setChecked(choseRaters);
        if (m_wording->typedCriteria() == shown) { // What was typed since is the user's own too.
            m_wording->setTypedCriteria(typed);
        }
    };
}

void StudyForm::preview()
{
    m_photoCount.reset();
    m_previewing.cancel();
    m_systems->showPreview({}, {});
    advise();
    const auto work = [asked = StudyDraft{.photos = m_photos->text().toStdString(),
                                          .systems = m_systems->systems(),
                                          .onlyPhotos = m_onlyPhotos}] {
        const StudyPreview found = previewStudy(asked);
        try {
            return std::pair(found, found.sample.empty() ? QImage() : readPhoto(found.sample, 400).image);
        } catch (const Error&) { // Creating the study reports each photo that does not open.
            return std::pair(found, QImage());
        }
    };
    const auto show = [this](const std::pair<StudyPreview, QImage>& found) {
        m_photoCount = found.first.usablePhotos;
        m_systems->showPreview(found.first, found.second);
        advise();
    };
    if (!m_photos->text().isEmpty()) {
        m_previewing.run(work, show, [this](const QString& failure) { m_advice->setText(failure); });
    }
}

void StudyForm::advise()
{
    const bool isPairs = m_usual.task == StudyTask::Pairs;
    m_paper->setEnabled(isPairs);
    m_allPairs->setVisible(isPairs);
    m_pairs->setVisible(isPairs && m_systems->systems().size() > 2);
    m_lead->setSuffix(isPairs ? tr(" in 100 votes") : tr(" hundredths of a point"));
    m_assumptions->setText(qText(powerAssumptions(m_usual.task)));
    QSpinBox* raters = m_numbers.front().first;
    raters->setEnabled(!m_choosesRaters->isChecked());
    try {
        const PowerQuestion question = powerQuestion();
        const QSignalBlocker onlyShown(raters);
        if (m_choosesRaters->isChecked()) {
            raters->setValue(question.design.raters);
        }
        m_advice->setText(m_photoCount == 0U
                              ? tr("No photo has a caption from every system.")
                              : qText(powerAdvice(question)) +
                                    (m_photoCount ? "" : tr(" Choose a folder to see it for your own photos.")));
    } catch (const Error& error) {
        m_advice->setText(error.what());
    }
}

} // namespace cnm::inline studio_pages
