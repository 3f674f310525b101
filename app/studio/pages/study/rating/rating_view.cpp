#include "studio/pages/study/rating/rating_view.h"

#include "photo/photo.h"
#include "studio/pages/study/rating/answer_sheet.h"
#include "study/labels.h"
#include "study/study_votes.h"
#include "widgets/controls/card.h"

#include <QAction>
#include <QKeyEvent>
#include <QScrollBar>

namespace cnm::inline studio_pages {
namespace {

enum RatingStage : uint8_t { Welcome, Item, End };

QWidget* messagePage(const QString& title, QLabel* body, std::initializer_list<BoxItem> buttons)
{
    auto* card = new Card;
    card->setFixedWidth(720);
    card->stack().setContentsMargins(28, 24, 28, 24);
    card->stack().setSpacing(16);
    card->stack().addWidget(plainLabel(title, 24, QFont::DemiBold));
    body->setTextInteractionFlags(Qt::TextSelectableByMouse);
    card->add({body, rowOf(buttons)});
    auto* page = new QWidget;
    auto* layout = addTo(new QVBoxLayout(page), {nullptr, rowOf({nullptr, card, nullptr})});
    layout->addStretch(2);
    page->setFocusProxy(static_cast<QWidget*>(buttons.begin()->content));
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

QString RatingView::label(const char* name) const
{
    return qText(labelsWith(m_study.plan().design.labels).at(name));
}

QPushButton* RatingView::labelled(const char* name, const std::function<void()>& clicked)
{
    return forRaters(button(label(name).replace("&", "&&"), this, clicked));
}

QWidget* RatingView::layOutWelcome()
{
    const StudyDesign& design = m_study.plan().design;
    QPushButton* start = labelled(answers().empty() ? "start" : "continue", [this] { showItem(); });
    return messagePage(m_isPilot ? tr("A pilot, of which nothing is recorded") : label("title"),
                       plainLabel(qText(design.instructions + "\n\n" + design.consent), 16),
                       {start, labelled("stop", [this] { Q_EMIT closed(); }), nullptr});
}

QWidget* RatingView::layOutEnd()
{
    m_farewell = named(plainLabel({}, 16), tr("Last message"));
    m_reopen = labelled("reopen", [this] { reopenSkipped(); });
    QPushButton* finish = labelled("finish", [this] { Q_EMIT closed(); });
    return messagePage(label("thanks"), m_farewell, {finish, labelled("undo", [this] { undo(); }), m_reopen, nullptr});
}

void RatingView::showEnd()
{
    const RaterProgress progress = progressOf(m_study.plan(), m_rater, answers());
    const QString code = qText(m_study.plan().design.completionCode);
    const QString aboutCode = "\n\n" + (progress.hasEarnedCode ? label("code") + " " + code : label("unearned"));
    m_farewell->setText(m_isPilot ? tr("That is the end of the pilot.")
                                  : label("saved") + (code.isEmpty() ? "" : aboutCode));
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
    m_photo->setFocusPolicy(Qt::NoFocus);
    addTo(layout, {m_notice, rowOf({m_count, m_progress})});
    withoutMargins<QVBoxLayout>(m_sheetHolder);
    m_scroller = named(scrolling(m_sheetHolder), tr("Captions and questions"));
    m_scroller->setFocusPolicy(Qt::StrongFocus);
    layout->addLayout(rowOf({{m_photo, 2}, {m_scroller, 3}}), 1);
    m_next = labelled("next", [this] { goOn(); });
    m_comment->setPlaceholderText(label("comment"));
    addTo(layout, {rowOf({m_comment, labelled("undo", [this] { undo(); }),
                          labelled("skip", [this] { record(m_item, AnswerState::Skipped); }),
                          labelled("stop", [this] { Q_EMIT closed(); }), m_next}),
                   faintLabel(label("keys"))});
    m_next->setVisible(m_study.plan().design.marksErrors);
    addKeys(page);
    return page;
}

// The web page has the same keys. None that scrolls answers, not even Space on a button.
void RatingView::addKeys(QWidget* page)
{
    const auto add = [&](const QList<QKeySequence>& keys, const std::function<void()>& run, bool repeats = false) {
        auto* action = new QAction(page);
        action->setShortcuts(keys);
        action->setAutoRepeat(repeats); // A held key must not vote on items that no one has seen.
        connect(action, &QAction::triggered, this, run);
        page->addAction(action);
    };
    for (int place = 0; place < 9; ++place) {
        add({Qt::Key_1 + place}, [=, this] {
            if (m_sheet != nullptr) {
                m_sheet->choose(place);
            }
        });
    }
    add({Qt::Key_U, Qt::Key_Backspace}, [this] { undo(); });
    add({Qt::Key_S}, [this] { record(m_item, AnswerState::Skipped); });
    add({Qt::Key_C}, [this] { m_comment->setFocus(); });
    add({Qt::Key_Z}, [this] {
        const QRectF photo = m_photo->photoRect();
        photo.width() > m_photo->width() + 1 || photo.height() > m_photo->height() + 1 ? m_photo->fit()
                                                                                       : m_photo->zoomBy(2.5);
    });
    using Step = std::pair<QList<QKeySequence>, QScrollBar::SliderAction>;
    for (const auto& [keys, step] :
         {Step({Qt::Key_Up}, QScrollBar::SliderSingleStepSub), Step({Qt::Key_Down}, QScrollBar::SliderSingleStepAdd),
          Step({Qt::Key_PageUp, Qt::SHIFT | Qt::Key_Space}, QScrollBar::SliderPageStepSub),
          Step({Qt::Key_PageDown, Qt::Key_Space}, QScrollBar::SliderPageStepAdd),
          Step({Qt::Key_Home}, QScrollBar::SliderToMinimum), Step({Qt::Key_End}, QScrollBar::SliderToMaximum),
          Step({Qt::Key_Left, Qt::Key_Right}, QScrollBar::SliderNoAction)}) {
        add(keys, [this, action = step] { m_scroller->verticalScrollBar()->triggerAction(action); }, true);
    }
    for (const auto& [key, step] : {std::pair(Qt::Key_Left, QPointF(60, 0)), std::pair(Qt::Key_Right, QPointF(-60, 0)),
                                    std::pair(Qt::Key_Up, QPointF(0, 60)), std::pair(Qt::Key_Down, QPointF(0, -60))}) {
        add({Qt::SHIFT | key}, [this, pixels = step] { m_photo->panBy(pixels); }, true);
    }
}

// Enter is no shortcut, since a button or a word that has the focus goes first.
void RatingView::keyPressEvent(QKeyEvent* event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (m_comment->hasFocus() && (isEnter || event->key() == Qt::Key_Escape)) {
        m_scroller->setFocus();
    } else if (isEnter && !event->isAutoRepeat() && currentIndex() == Item) {
        goOn();
    } else {
        QStackedWidget::keyPressEvent(event);
    }
}

void RatingView::showItem()
{
    const StudyPlan& plan = m_study.plan();
    m_notice->hide();
    m_scroller->setFocus();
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
        m_count->setText(QString("%1 / %2").arg(m_item + 1).arg(m_positions.size()) +
                         (item.kind == ItemKind::Practice ? " · " + label("practice") : ""));
        m_progress->setValue(static_cast<int>(m_item));
        showSheet(item);
        m_photo->setPhoto(readPhoto(m_study.locate(item.photo)).image);
        m_sheet->setEnabled(true);
    } catch (const Error& error) {
        m_notice->showMessage(error.what());
    }
    m_comment->clear();
    m_scroller->setFocus();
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
    m_scroller->verticalScrollBar()->setValue(0);
    connect(m_sheet, &AnswerSheet::changed, this, [this](QWidget* next) {
        m_next->setEnabled(next == nullptr);
        if (next != nullptr) { // Its top counts, if it does not fit.
            const int top = next->mapTo(m_sheetHolder, QPoint()).y();
            m_scroller->ensureVisible(0, top + next->height(), 0, 0);
            m_scroller->ensureVisible(0, top, 0, 0);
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
