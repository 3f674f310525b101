#include "studio/pages/compare/compare_page.h"

#include "base/json/json.h"
#include "studio/common/export_dialog.h"
#include "studio/common/kept_json.h"
#include "studio/common/undo_step.h"
#include "widgets/controls/card.h"
#include "widgets/painters/edit_description.h"

namespace cnm::inline studio_pages {
namespace {

QString nameOfPin(const std::vector<ComparedCaption>& captions, size_t index)
{
    const QString edits = describeEdits(*captions[index].trace);
    return letterOf(index) + ": " + captions[index].heading() + (edits.isEmpty() ? "" : ", " + edits);
}

} // namespace

ComparePage::ComparePage(Workspace& workspace)
    : Page(workspace, tr("Compare"),
           tr("Marked words differ from the baseline. Click a word to see where each model looked")),
      m_history(new QUndoStack(this)),
      m_session(new SessionFile(workspace, "compare", this, [this] { return session(); })),
      m_timeline(new Playback(this)), m_view(new ComparisonView(m_timeline)), m_transport(new TransportBar(m_timeline)),
      m_notice(new NoticeBar("compareNotice")),
      m_hint(plainLabel(tr("In Explain, pin a result with P. Then swap the backbone, the attention type or the model, "
                           "or ask what if, and pin again. Up to four stand side by side here."),
                        15)),
      m_controls(new QWidget), m_card(new Card({}, m_view)), m_body(new QWidget)
{
    m_history->setUndoLimit(20); // Each step may hold a photo.
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setForegroundRole(QPalette::PlaceholderText);
    m_controls->setLayout(layOutControls());
    m_body->setAutoFillBackground(true);
    addTo(withMargins<QVBoxLayout>(m_body, {10, 6, 10, 2}, 4), {m_notice, {m_card, 1}, m_hint, m_controls});
    withoutMargins<QVBoxLayout>(this)->addWidget(m_body);

    connect(&workspace, &Workspace::pinRequested, this,
            [this](const KeptResult& result) { Q_EMIT this->workspace().statusMessage(pin(result)); });
    connect(&workspace, &Workspace::compareRequested, this,
            [this](const std::vector<KeptResult>& results, const QString& note) {
                change(tr("Replacing the Pins"), {results});
                if (!note.isEmpty()) {
                    m_notice->showNote(note);
                }
                Q_EMIT showRequested();
            });
    connect(&workspace, &Workspace::photoChanged, this, [this] {
        if (std::exchange(m_awaitsPhoto, false)) {
            runOnOpenPhoto();
        }
    });
    connect(m_notice, &NoticeBar::cancelRequested, this, &ComparePage::showBoard);
    addAction(tr("Next Photo"), Qt::Key_PageDown, this, [this] { stepPhoto(1); });
    addAction(tr("Previous Photo"), Qt::Key_PageUp, this, [this] { stepPhoto(-1); });
    addActions(m_transport->actions());
    showBoard();
}

QLayout* ComparePage::layOutControls()
{
    auto* pinsButton = new QPushButton(tr("Pins"));
    auto* menu = new QMenu(this);
    pinsButton->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillPinsMenu(*menu); });
    QHBoxLayout* row =
        rowOf({{m_transport, 1},
               button(tr("Next Photo"), tr("Run the same models on the next photo of the Explain page (Page Down)"),
                      this, [this] { stepPhoto(1); }),
               pinsButton});
    row->insertSpacing(1, 16);
    row->setContentsMargins({});
    return row;
}

void ComparePage::fillPinsMenu(QMenu& menu)
{
    menu.clear();
    for (size_t index = 0; index < pins().size(); ++index) {
        const QString name = nameOfPin(m_view->comparison().captions(), index).replace("&", "&&");
        menu.addAction(tr("Unpin %1").arg(name), this, [this, index] { unpin(index); });
        if (index != m_board.baseline) {
            menu.addAction(tr("Make %1 the Baseline").arg(letterOf(index)), this,
                           [this, index] { change(tr("Baseline"), {m_board.pins, m_board.rerun, index}); });
        }
        menu.addSeparator();
    }
    menu.addAction(tr("Unpin All"), this, [this] { change(tr("Unpinning"), {}); });
}

void ComparePage::fillMenus(const PageMenus& menus)
{
    asTool(menus.file->addAction(tr("Add to My &Lesson"), Qt::CTRL | Qt::Key_L, this, &ComparePage::addToLesson),
           tr("Add to My Lesson"), tr("Keep this comparison as a step of your lesson"));
    asTool(menus.file->addAction(tr("&Export…"), Qt::CTRL | Qt::Key_E, this, &ComparePage::exportAs), tr("Export…"),
           tr("Save a picture or an animation of this comparison"));
}

Json ComparePage::session() const
{
    Json photos = Json::array();
    Json json{{"pins", resultsToJson(m_board.pins, photos)},
              {"rerun", resultsToJson(m_board.rerun, photos)},
              {"baseline", m_board.baseline}};
    json["photos"] = photos;
    return json;
}

void ComparePage::start(const std::vector<Path>& /*paths*/)
{
    m_session->restore([this](const Json& json) {
        const Path& file = m_session->path();
        const auto photos = photosFromJson(json.at("photos"), file);
        m_board = {resultsFromJson(json.at("pins"), photos, file), resultsFromJson(json.at("rerun"), photos, file),
                   json.at("baseline")};
        showBoard();
    });
}

void ComparePage::hideEvent(QHideEvent* /*event*/)
{
    m_awaitsPhoto = false;
    m_timeline->setPlaying(false);
}

void ComparePage::change(const QString& name, Board board)
{
    m_history->push(new UndoStep(name, [this, other = std::move(board)](bool) mutable {
        std::swap(m_board, other);
        showBoard();
    }));
}

void ComparePage::showBoard()
{
    m_rerun.cancel();
    m_notice->hide();
    m_board.baseline = m_board.baseline < pins().size() ? m_board.baseline : 0;
    const auto captions = comparedCaptions(pins());
    m_view->compare(captions, m_board.baseline);
    m_card->setVisible(!captions.empty());
    m_controls->setVisible(!captions.empty());
    m_hint->setVisible(captions.size() < 2);
    setWindowTitle(captions.empty() ? tr("Compare") : tr("Compare (%1)").arg(captions.size()));
    m_session->touch();
}

QString ComparePage::pin(const KeptResult& result)
{
    if (std::ranges::any_of(pins(), [&](const KeptResult& other) { return *other.trace == *result.trace; })) {
        return tr("This result is in Compare already");
    }
    Board board{pins(), {}, m_board.baseline};
    const bool isFull = board.pins.size() == mostResultsSideBySide;
    if (isFull) {
        board.pins.erase(board.pins.begin() + (board.baseline == 0 ? 1 : 0));
        board.baseline -= board.baseline > 0 ? 1 : 0;
    }
    board.pins.push_back(result);
    change(tr("Pinning"), board);
    return isFull ? tr("Pinned in place of the oldest. The baseline stays") : tr("Pinned to Compare");
}

void ComparePage::unpin(size_t index)
{
    Board board = m_board;
    for (std::vector<KeptResult>* results : {&board.pins, &board.rerun}) {
        if (index < results->size()) {
            results->erase(results->begin() + static_cast<ptrdiff_t>(index));
        }
    }
    board.baseline -= board.baseline > index ? 1 : 0;
    change(tr("Unpinning"), board);
}

void ComparePage::stepPhoto(int offset)
{
    if (!std::ranges::all_of(m_board.pins, [](const KeptResult& result) { return result.modelChoice.has_value(); })) {
        m_notice->showNote(
            tr("A pin from a study, or from a saved trace of another model, cannot be run on another photo."));
    } else if (!m_board.pins.empty()) {
        m_awaitsPhoto = true;
        Q_EMIT workspace().neighbouringPhotoRequested(offset);
    }
}

void ComparePage::runOnOpenPhoto()
{
    const OpenPhoto& photo = workspace().photo;
    // Back on their own photo, the pins have all their edits again.
    const auto isOnIt = [&](const KeptResult& result) {
        return result.trace->image == photo.name && Path(photo.name).has_parent_path();
    };
    if (std::ranges::all_of(m_board.pins, isOnIt)) {
        change(tr("Another Photo"), {m_board.pins, {}, m_board.baseline});
        return;
    }
    m_rerun.cancel();
    const auto wait = [this](const QString& task) { m_notice->showProgress(task, 0, 0); };
    wait(tr("Captioning %1…").arg(qText(Path(photo.name).filename())));
    const auto done = [this](const std::vector<KeptResult>& results) {
        change(tr("Another Photo"), {m_board.pins, results, m_board.baseline});
        if (!std::ranges::equal(results, m_board.pins, [](const KeptResult& now, const KeptResult& pinned) {
                return now.trace->edits == pinned.trace->edits;
            })) {
            m_notice->showNote(
                tr("Edits of regions and of single words belong to the first photo, so they are left out here."));
        }
    };
    CaptionService& service = *workspace().service;
    rerun(service, m_board.pins, photo, {.stop = m_rerun.token(), .ownNames = service.ownNames()},
          {done, [this](const QString& failure) { m_notice->showMessage(failure); }, wait});
}

void ComparePage::addToLesson()
{
    if (!pins().empty()) {
        Q_EMIT workspace().lessonStepAdded({.title = tr("Side by side").toStdString(),
                                            .results = pins(),
                                            .view = LessonView::Compare,
                                            .keepsPhoto = true,
                                            .word = m_timeline->frame().word,
                                            .baseline = m_board.baseline});
    }
}

void ComparePage::exportAs()
{
    if (!pins().empty()) {
        TraceExport what{.style = FigureStyle::Word,
                         .isDark = Theme(palette()).isDark,
                         .compared = comparedCaptions(pins()),
                         .baseline = m_board.baseline};
        what.frame.word = m_timeline->frame().word;
        ExportDialog::ask(what, "comparison", workspace(), this);
    }
}

} // namespace cnm::inline studio_pages
