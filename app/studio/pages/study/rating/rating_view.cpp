#include "studio/pages/study/rating/rating_view.h"

#include "photo/photo.h"
#include "studio/pages/study/rating/answer_sheet.h"
#include "study/study_votes.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"

#include <QAction>
#include <QLineEdit>
#include <QProgressBar>
#include <QScrollBar>

namespace cnm::inline studio_pages {
namespace {

enum RatingStage : uint8_t { Welcome, Item, End };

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

RatingView::RatingView(StudyStore& study, int rater, bool isPilot)
    : m_study(study), m_rater(rater), m_positions(askedPositions(study.plan(), rater)), m_isPilot(isPilot),
      m_notice(new NoticeBar), m_count(faintLabel()), m_progress(named(new QProgressBar, tr("Progress"))),
      m_photo(named(new PhotoView(new Playback(this)), tr("Photo"))), m_sheetHolder(new QWidget),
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
    QPushButton* start =
        button(answers().empty() ? tr("I Agree, Start") : tr("Continue"), this, [this] { showItem(); });
    start->setShortcut(Qt::Key_Return);
    return messagePage(m_isPilot ? tr("A pilot, of which nothing is recorded") : tr("Rate captions"),
                       plainLabel(qText(design.instructions + "\n\n" + design.consent), 16),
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
    const RaterProgress progress = progressOf(m_study.plan(), m_rater, answers());
    const QString code = qText(m_study.plan().design.completionCode);
    const QString aboutCode =
        progress.hasEarnedCode
            ? tr(" Your completion code is %1").arg(code)
            : tr(" You skipped too many items to get the completion code. Answer more than half of them to get it.");
    m_farewell->setText(m_isPilot ? tr("That is the end of the pilot.")
                                  : tr("All your answers are saved.") + (code.isEmpty() ? "" : aboutCode));
    m_reopen->setVisible(progress.skipped > 0);
    setCurrentIndex(End);
    currentWidget()->setFocus();
}

void RatingView::reopenSkipped()
{
    try {
        for (const auto& [position, answer] : answers()) {
            if (answer.state == AnswerState::Skipped) {
                keep({position, AnswerState::Undone});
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
    withoutMargins<QVBoxLayout>(m_sheetHolder);
    if (m_study.plan().design.task == StudyTask::Pairs) {
        layout->addWidget(m_photo, 1);
        layout->addWidget(m_sheetHolder);
    } else {
        QHBoxLayout* row = rowOf({m_photo, m_scroller = scrolling(m_sheetHolder)});
        row->setStretch(0, 2);
        row->setStretch(1, 3);
        layout->addLayout(row, 1);
    }
    m_next = button(tr("Next (N)"), this, [this] { goOn(); });
    m_comment->setPlaceholderText(tr("Comment on this item (C)"));
    connect(m_comment, &QLineEdit::returnPressed, m_photo, qOverload<>(&QWidget::setFocus));
    layout->addLayout(rowOf({m_comment, button(tr("Undo (U)"), this, [this] { undo(); }),
                             button(tr("Skip (S)"), this, [this] { record(m_item, AnswerState::Skipped); }),
                             button(tr("Stop for Now"), this, [this] { Q_EMIT closed(); }), m_next}));
    m_next->setVisible(m_study.plan().design.marksErrors);
    addKeys(page);
    return page;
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
    constexpr std::array arrows{Qt::Key_Left, Qt::Key_Down, Qt::Key_Right};
    for (int place = 0; place < 9; ++place) {
        QList<QKeySequence> keys{Qt::Key_1 + place};
        if (m_scroller == nullptr && place < std::ssize(arrows)) {
            keys << arrows.at(place);
        }
        add(keys, [=, this] { m_sheet != nullptr ? m_sheet->choose(place) : void(); });
    }
    add({Qt::Key_N}, [this] { goOn(); });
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
    m_photo->setFocus();
    m_next->setEnabled(false);
    if (AnswerSheet* answered = std::exchange(m_sheet, nullptr)) {
        answered->hide();
        answered->deleteLater(); // One of its buttons may be the caller.
    }
    m_photo->setPhoto({});
    setCurrentIndex(Item);
    try {
        const auto given = answers();
        m_item = std::ranges::find_if(m_positions, [&](int position) { return !given.contains(position); }) -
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
        showSheet(item);
        m_photo->setPhoto(readPhoto(m_study.locate(item.photo)).image);
        m_sheet->setEnabled(true);
    } catch (const Error& error) {
        m_notice->showMessage(error.what());
    }
    m_comment->clear();
    m_photo->setFocus();
    m_clock.start();
}

void RatingView::showSheet(const StudyItem& item)
{
    std::vector<std::string> captions;
    for (const int system : item.systems()) {
        captions.push_back(m_study.plan().captionOf(item, system));
    }
    m_sheet = new AnswerSheet(m_study.plan().design, captions);
    m_sheet->setEnabled(false); // Until its photo is there.
    m_sheetHolder->layout()->addWidget(m_sheet);
    if (m_scroller != nullptr) {
        m_scroller->verticalScrollBar()->setValue(0);
    }
    connect(m_sheet, &AnswerSheet::changed, this, [this](QWidget* next) {
        m_next->setEnabled(next == nullptr);
        if (next != nullptr && m_scroller != nullptr) {
            m_scroller->ensureWidgetVisible(next, 0, 20);
        }
        if (!m_study.plan().design.marksErrors) { // Otherwise the rater says when they are done.
            goOn();
        }
    });
}

void RatingView::goOn()
{
    if (m_sheet != nullptr && m_sheet->isComplete()) {
        record(m_item, AnswerState::Given);
    }
}

std::map<int, Answer> RatingView::answers() const
{
    return m_isPilot ? m_pilotAnswers : m_study.answersOf(m_rater);
}

void RatingView::keep(const Answer& answer)
{
    if (!m_isPilot) {
        m_study.record(m_rater, answer);
    } else if (answer.state == AnswerState::Undone) {
        m_pilotAnswers.erase(answer.position);
    } else {
        m_pilotAnswers[answer.position] = answer;
    }
}

void RatingView::undo()
{
    if ((m_sheet == nullptr || !m_sheet->undoChoice()) && m_item > 0) {
        record(m_item - 1, AnswerState::Undone);
    }
}

void RatingView::record(size_t item, AnswerState state)
{
    Answer answer = state == AnswerState::Given ? m_sheet->answer() : Answer{.state = state};
    answer.position = m_positions.at(item);
    answer.milliseconds = m_clock.elapsed();
    answer.comment = m_comment->text().toStdString();
    try {
        keep(answer);
        showItem();
    } catch (const Error& error) {
        setCurrentIndex(Item);
        m_notice->showMessage(tr("This answer is not saved, so please give it again. %1").arg(error.what()));
    }
}

} // namespace cnm::inline studio_pages
