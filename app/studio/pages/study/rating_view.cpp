#include "studio/pages/study/rating_view.h"

#include "photo/photo.h"
#include "study/study_votes.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"

#include <QAction>
#include <QButtonGroup>
#include <QLineEdit>
#include <QProgressBar>

namespace cnm::inline studio_pages {
namespace {

enum Page : uint8_t { Welcome, Item, End };

QWidget* messagePage(const QString& title, QLabel* body, std::initializer_list<QWidget*> buttons)
{
    auto* card = new Card;
    card->setFixedWidth(720);
    card->stack().setContentsMargins(28, 24, 28, 24);
    card->stack().setSpacing(16);
    card->stack().addWidget(plainLabel(title, 24, QFont::DemiBold));
    body->setTextInteractionFlags(Qt::TextSelectableByMouse);
    card->stack().addWidget(body);
    card->stack().addLayout(rowOf(buttons));
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->addStretch();
    layout->addLayout(rowOf({nullptr, card, nullptr}));
    layout->addStretch(2);
    page->setFocusProxy(*buttons.begin());
    return page;
}

} // namespace

RatingView::RatingView(StudyStore& study, int rater)
    : m_study(study), m_rater(rater), m_positions(askedPositions(study.plan(), rater)), m_notice(new NoticeBar),
      m_count(faintLabel()), m_progress(named(new QProgressBar, tr("Progress"))),
      m_photo(named(new PhotoView(new Playback(this)), tr("Photo"))),
      m_left(named(plainLabel({}, 21), tr("Left caption"))), m_right(named(plainLabel({}, 21), tr("Right caption"))),
      m_comment(named(new QLineEdit, tr("Comment")))
{
    addWidget(layOutWelcome());
    addWidget(layOutItem());
    addWidget(layOutEnd());
    setFocusProxy(widget(Welcome));
}

QWidget* RatingView::layOutWelcome()
{
    const StudyDesign& design = m_study.plan().design;
    QPushButton* start = button(m_study.answersOf(m_rater).empty() ? tr("I Agree, Start") : tr("Continue"), this,
                                [this] { showItem(); });
    start->setShortcut(Qt::Key_Return);
    return messagePage(tr("Compare captions"), plainLabel(qText(design.instructions + "\n\n" + design.consent), 16),
                       {start, button(tr("Not Now"), this, [this] { Q_EMIT closed(); }), nullptr});
}

QWidget* RatingView::layOutEnd()
{
    m_farewell = named(plainLabel({}, 16), tr("Last message"));
    m_reopen = button(tr("Answer the Skipped Items"), this, [this] { reopenSkipped(); });
    QPushButton* finish = button(tr("Finish"), this, [this] { Q_EMIT closed(); });
    finish->setShortcut(Qt::Key_Return);
    return messagePage(tr("Thank you"), m_farewell,
                       {finish, button(tr("Undo the Last"), this, [this] { undo(); }), m_reopen, nullptr});
}

void RatingView::showEnd()
{
    const RaterProgress progress = progressOf(m_study, m_rater);
    const QString code = qText(m_study.plan().design.completionCode);
    const QString aboutCode =
        progress.hasEarnedCode
            ? tr(" Your completion code is %1").arg(code)
            : tr(" You skipped too many items to get the completion code. Answer more than half of them to get it.");
    m_farewell->setText(tr("All your answers are saved.") + (code.isEmpty() ? "" : aboutCode));
    m_reopen->setVisible(progress.skipped > 0);
    setCurrentIndex(End);
    currentWidget()->setFocus();
}

void RatingView::reopenSkipped()
{
    try {
        for (const auto& [position, answer] : m_study.answersOf(m_rater)) {
            if (answer.state == AnswerState::Skipped) {
                m_study.record(m_rater, {position, AnswerState::Undone});
            }
        }
        showItem();
    } catch (const Error& error) {
        m_farewell->setText(error.what());
    }
}

QWidget* RatingView::layOutItem()
{
    auto* page = new QWidget;
    auto* layout = withoutMargins<QVBoxLayout>(page);
    m_count->setWordWrap(false);
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(8);
    m_progress->setRange(0, static_cast<int>(m_positions.size()));
    m_photo->setFocusPolicy(Qt::StrongFocus);
    layout->addWidget(m_notice);
    layout->addLayout(rowOf({m_count, m_progress}));
    layout->addWidget(m_photo, 1);
    auto* captions = new QHBoxLayout;
    for (QLabel* caption : {m_left, m_right}) {
        caption->setAlignment(Qt::AlignCenter);
        caption->setMinimumHeight(56);
        caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        captions->addWidget(new Card({}, caption), 1);
    }
    layout->addLayout(captions);
    for (const Criterion& criterion : m_study.plan().design.criteria) {
        layout->addLayout(layOutQuestion(criterion));
    }
    m_comment->setPlaceholderText(tr("Comment on this item (C)"));
    connect(m_comment, &QLineEdit::returnPressed, m_photo, qOverload<>(&QWidget::setFocus));
    layout->addLayout(rowOf({m_comment, button(tr("Undo (U)"), this, [this] { undo(); }),
                             button(tr("Skip (S)"), this, [this] { record(m_item, AnswerState::Skipped); }),
                             button(tr("Stop for Now"), this, [this] { Q_EMIT closed(); })}));
    addKeys(page);
    return page;
}

QLayout* RatingView::layOutQuestion(const Criterion& criterion)
{
    const size_t index = m_questions.size();
    const Question& question =
        m_questions.emplace_back(plainLabel(qText(criterion.question), 15), new QButtonGroup(this));
    question.text->setAlignment(Qt::AlignCenter);
    question.sides->setExclusive(false);
    auto* row = new QHBoxLayout;
    row->addStretch(1);
    for (int side = 0; const QString& text : {tr("← Left"), tr("↓ Same"), tr("Right →")}) {
        QPushButton* choice = button(text, this, [=, this] { choose(index, static_cast<VoteChoice>(side)); });
        choice->setCheckable(true);
        choice->setMinimumSize(170, 30);
        question.sides->addButton(choice, side++);
        row->addWidget(choice);
    }
    row->addStretch(1);
    auto* block = new QVBoxLayout;
    block->setSpacing(2);
    block->addWidget(question.text);
    block->addLayout(row);
    return block;
}

void RatingView::addKeys(QWidget* page)
{
    const auto add = [&](const QList<QKeySequence>& keys, const std::function<void()>& run) {
        auto* action = new QAction(page);
        action->setShortcuts(keys);
        action->setAutoRepeat(false); // A held key must not vote on items that no one has seen.
        connect(action, &QAction::triggered, this, run);
        page->addAction(action);
    };
    add({Qt::Key_Left, Qt::Key_1}, [this] { choose(openQuestion(), VoteChoice::Left); });
    add({Qt::Key_Down, Qt::Key_2}, [this] { choose(openQuestion(), VoteChoice::Tie); });
    add({Qt::Key_Right, Qt::Key_3}, [this] { choose(openQuestion(), VoteChoice::Right); });
    add({Qt::Key_U, Qt::Key_Backspace}, [this] { undo(); });
    add({Qt::Key_S}, [this] { record(m_item, AnswerState::Skipped); });
    add({Qt::Key_C}, [this] { m_comment->setFocus(); });
    add({Qt::Key_Plus, Qt::Key_Equal, Qt::Key_Z}, [this] { m_photo->zoomBy(1.6); });
    add({Qt::Key_Minus, Qt::Key_0}, [this] { m_photo->fit(); });
    for (const auto& [key, step] : {std::pair(Qt::Key_Left, QPointF(80, 0)), std::pair(Qt::Key_Right, QPointF(-80, 0)),
                                    std::pair(Qt::Key_Up, QPointF(0, 80)), std::pair(Qt::Key_Down, QPointF(0, -80))}) {
        add({Qt::SHIFT | key}, [this, pixels = step] { m_photo->panBy(pixels); });
    }
}

void RatingView::showItem()
{
    const StudyPlan& plan = m_study.plan();
    m_notice->hide();
    m_choices.assign(m_questions.size(), std::nullopt);
    m_hasPhoto = false;
    m_photo->setPhoto({});
    setCurrentIndex(Item);
    try {
        const auto answers = m_study.answersOf(m_rater);
        m_item = std::ranges::find_if(m_positions, [&](int position) { return !answers.contains(position); }) -
                 m_positions.begin();
        if (m_item == m_positions.size()) {
            showEnd();
            return;
        }
        const StudyItem& item = plan.items[m_rater][m_positions[m_item]];
        m_count->setText((item.kind == ItemKind::Practice ? tr("Practice, %1 of %2") : tr("%1 of %2"))
                             .arg(m_item + 1)
                             .arg(m_positions.size()));
        m_progress->setValue(static_cast<int>(m_item));
        m_left->setText(qText(plan.captionOf(item, item.left)));
        m_right->setText(qText(plan.captionOf(item, item.right)));
        m_photo->setPhoto(readPhoto(m_study.locate(item.photo)).image);
        m_hasPhoto = true;
    } catch (const Error& error) {
        m_notice->showMessage(error.what());
    }
    m_comment->clear();
    m_photo->setFocus();
    m_clock.start();
    showChoices();
}

size_t RatingView::openQuestion() const
{
    return std::ranges::find(m_choices, std::optional<VoteChoice>()) - m_choices.begin();
}

void RatingView::showChoices()
{
    for (size_t index = 0; index < m_questions.size(); ++index) {
        const auto& [text, sides] = m_questions[index];
        text->setFont(sizedFont(font(), 15, index == openQuestion() ? QFont::DemiBold : QFont::Normal));
        text->setForegroundRole(index == openQuestion() ? QPalette::Highlight : QPalette::PlaceholderText);
        for (QAbstractButton* side : sides->buttons()) {
            side->setChecked(m_choices[index] == static_cast<VoteChoice>(sides->id(side)));
            side->setEnabled(m_hasPhoto);
        }
    }
}

void RatingView::choose(size_t question, VoteChoice choice)
{
    if (!m_hasPhoto) {
        return;
    }
    m_choices.at(std::min(question, m_choices.size() - 1)) = choice;
    showChoices();
    if (openQuestion() == m_choices.size()) {
        record(m_item, AnswerState::Given);
    }
}

void RatingView::undo()
{
    const auto last =
        std::find_if(m_choices.rbegin(), m_choices.rend(), [](const auto& choice) { return choice.has_value(); });
    if (last != m_choices.rend()) {
        last->reset();
        showChoices();
    } else if (m_item > 0) {
        record(m_item - 1, AnswerState::Undone);
    }
}

void RatingView::record(size_t item, AnswerState state)
{
    Answer answer{m_positions.at(item), state, {}, m_clock.elapsed(), m_comment->text().toStdString()};
    for (const auto& choice : m_choices) {
        if (choice && state == AnswerState::Given) {
            answer.choices.push_back(*choice);
        }
    }
    try {
        m_study.record(m_rater, answer);
        showItem();
    } catch (const Error& error) {
        setCurrentIndex(Item);
        m_notice->showMessage(tr("This answer is not saved, so please give it again. %1").arg(error.what()));
    }
}

} // namespace cnm::inline studio_pages
