#include "studio/pages/study/rating/answer_sheet.h"

#include "study/labels.h"
#include "study/shown_caption.h"
#include "widgets/controls/card.h"

#include <QButtonGroup>

namespace cnm::inline studio_pages {
namespace {

void toggle(std::vector<int>& sorted, int value)
{
    if (std::erase(sorted, value) == 0) {
        sorted.insert(std::ranges::upper_bound(sorted, value), value);
    }
}

QString wordsAsLinks(const std::string& caption, const std::vector<int>& marked, const QColor& colour)
{
    return qText(shownAsHtml(caption, [&](int place, const std::string& word) {
        const char* style = std::ranges::binary_search(marked, place)
                                ? "background-color:#55e5484d; text-decoration:line-through"
                                : "text-decoration:none";
        return QString("<a href='%1' style='color:%2; %3'>").arg(place).arg(colour.name(), style).toStdString() + word +
               "</a>";
    }));
}

/// A button's own text is neither wrapped nor plain.
QPushButton* choiceButton(const QString& text)
{
    QPushButton* made = named(forRaters(new QPushButton), text.simplified());
    made->setCheckable(true);
    made->setMinimumHeight(34);
    QLabel* label = plainLabel(text, 13);
    label->setAlignment(Qt::AlignCenter);
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    withMargins<QVBoxLayout>(made, {4, 3, 4, 3})->addWidget(label);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Minimum);
    policy.setHeightForWidth(true);
    made->setSizePolicy(policy);
    QObject::connect(made, &QPushButton::toggled, label, [label](bool isChosen) {
        label->setAutoFillBackground(isChosen);
        label->setBackgroundRole(QPalette::Highlight);
        label->setForegroundRole(isChosen ? QPalette::HighlightedText : QPalette::ButtonText);
    });
    return made;
}

} // namespace

QPushButton* forRaters(QPushButton* button)
{
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(true);
    return button;
}

AnswerSheet::AnswerSheet(const StudyDesign& design, const std::vector<std::string>& captions) : m_design(design)
{
    auto* layout = withoutMargins<QVBoxLayout>(this);
    const auto addQuestions = [this](QLayout& stack) {
        for (const Criterion& criterion : m_design.criteria) {
            stack.addWidget(layOutQuestion(criterion));
        }
    };
    if (design.task == StudyTask::Pairs) {
        auto* row = new QHBoxLayout;
        for (const char* name : {"first", "second"}) {
            const QString title = qText(labelsWith(design.labels).at(name));
            auto* card = new Card;
            card->add(
                {faintLabel(title, QFont::DemiBold), layOutCaption(captions.at(m_errors.size()), title), nullptr});
            row->addWidget(card, 1);
        }
        layout->addLayout(row);
        addQuestions(*layout);
    } else {
        for (const std::string& caption : captions) {
            auto* card = new Card({}, layOutCaption(caption, tr("Caption %1").arg(m_errors.size() + 1)));
            addQuestions(card->stack());
            layout->addWidget(card);
        }
    }
    layout->insertStretch(0, 1);
    layout->addStretch(1);
    showChoices();
}

QWidget* AnswerSheet::layOutCaption(const std::string& caption, const QString& name)
{
    const size_t index = m_errors.size();
    m_errors.emplace_back();
    QLabel* label = named(plainLabel({}, 17), name);
    label->setTextFormat(Qt::RichText);
    label->setText(qText(shownAsHtml(caption)));
    auto* block = new QWidget;
    label->setMinimumWidth(60); // So that a long word is broken, and widens nothing.
    auto* layout = withoutMargins<QVBoxLayout>(block);
    layout->addWidget(label);
    if (!m_design.marksErrors) {
        return block;
    }
    label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    label->setFocusPolicy(Qt::TabFocus);
    label->setText(wordsAsLinks(caption, {}, palette().text().color()));
    connect(label, &QLabel::linkActivated, this, [=, this](const QString& word) {
        toggle(m_errors[index].words, word.toInt());
        label->setText(wordsAsLinks(caption, m_errors[index].words, palette().text().color()));
    });
    auto* tags = new QGridLayout;
    const int columns = m_design.task == StudyTask::Pairs ? 2 : 4;
    for (int tag = 0; tag < std::ssize(m_design.errorTags); ++tag) {
        QPushButton* box = choiceButton(qText(m_design.errorTags[tag]));
        box->setMinimumHeight(24);
        connect(box, &QPushButton::toggled, this, [=, this] { toggle(m_errors[index].tags, tag); });
        tags->addWidget(box, tag / columns, tag % columns);
    }
    layout->addLayout(tags);
    return block;
}

QWidget* AnswerSheet::layOutQuestion(const Criterion& criterion)
{
    const size_t index = m_questions.size();
    const Question& question =
        m_questions.emplace_back(plainLabel(qText(criterion.question), 15), new QButtonGroup(this));
    question.text->setAlignment(Qt::AlignCenter);
    question.answers->setExclusive(false);
    QStringList answers;
    for (const auto& [value, label] : criterion.scale) {
        answers << (qText(scoreText(value)) + "\n" + qText(label)).trimmed();
    }
    if (const auto labels = labelsWith(m_design.labels); answers.isEmpty()) {
        answers = {qText(labels.at("first")), qText(labels.at("same")), qText(labels.at("second"))};
    }
    auto* row = new QHBoxLayout;
    for (const QString& text : std::as_const(answers)) {
        QPushButton* answer = choiceButton(text);
        question.answers->addButton(answer, row->count());
        row->addWidget(answer);
    }
    connect(question.answers, &QButtonGroup::idClicked, this, [=, this](int place) { setChoice(index, place); });
    auto* block = new QWidget;
    addTo(withoutMargins<QVBoxLayout>(block, 2), {question.text, row});
    return block;
}

size_t AnswerSheet::openQuestion() const
{
    return std::ranges::find(m_questions, -1, &Question::chosen) - m_questions.begin();
}

void AnswerSheet::showChoices()
{
    for (size_t index = 0; const auto& [text, answers, chosen] : m_questions) {
        const bool isOpen = index++ == openQuestion();
        text->setFont(sizedFont(font(), 15, isOpen ? QFont::DemiBold : QFont::Normal));
        text->setForegroundRole(isOpen ? QPalette::Highlight : QPalette::PlaceholderText);
        for (QAbstractButton* answer : answers->buttons()) {
            answer->setChecked(answers->id(answer) == chosen);
        }
    }
}

void AnswerSheet::setChoice(size_t question, int place)
{
    m_questions.at(question).chosen = place;
    showChoices();
    QWidget* next = isComplete() ? nullptr : m_questions[openQuestion()].text->parentWidget();
    const bool startsCaption = m_design.task != StudyTask::Pairs && openQuestion() % m_design.criteria.size() == 0;
    Q_EMIT changed(next != nullptr && startsCaption ? next->parentWidget() : next);
}

void AnswerSheet::choose(int place)
{
    if (isEnabled() && !isComplete() && m_questions[openQuestion()].answers->button(place) != nullptr) {
        setChoice(openQuestion(), place);
    }
}

bool AnswerSheet::undoChoice()
{
    for (size_t question = m_questions.size(); question-- > 0;) {
        if (m_questions[question].chosen >= 0) {
            setChoice(question, -1);
            return true;
        }
    }
    return false;
}

Answer AnswerSheet::answer() const
{
    Answer given{.errors = m_design.marksErrors ? m_errors : std::vector<CaptionErrors>()};
    for (const Question& question : m_questions) {
        m_design.task == StudyTask::Pairs ? given.choices.push_back(static_cast<VoteChoice>(question.chosen))
                                          : given.points.push_back(question.chosen);
    }
    return given;
}

} // namespace cnm::inline studio_pages
