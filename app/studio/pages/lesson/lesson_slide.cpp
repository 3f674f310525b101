#include "studio/pages/lesson/lesson_slide.h"

#include "studio/pages/explain/edits/before_bar.h"
#include "studio/pages/lesson/live_values.h"
#include "studio/pages/lesson/side_view.h"
#include "widgets/controls/card.h"
#include "widgets/controls/elided_label.h"
#include "widgets/painters/edit_description.h"
#include "widgets/trace/photo/narration_line.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/words/caption_view.h"

namespace cnm::inline studio_pages {
namespace {

/// It may be in the middle of the click that has ended it.
void discardChildren(QWidget* parent)
{
    for (QWidget* child : parent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        child->setParent(nullptr);
        child->hide(); // Or a layout that was about to show it would open it as a window.
        child->deleteLater();
    }
}

/// Objects go over the backgrounds that overlap them, and small ones over large ones.
void addRegionSpots(std::vector<LessonSlide::Spot>& spots, const Trace& trace, const QRectF& photo, size_t index)
{
    const auto first = std::ssize(spots);
    for (int region = 0; region < std::ssize(trace.regions) && trace.grid.cells() == 0; ++region) {
        spots.push_back({LessonSlide::Spot::Region, regionRect(trace, region, photo) & photo, regionName(trace, region),
                         region, index});
    }
    std::stable_sort(spots.begin() + first, spots.end(), [&](const auto& one, const auto& other) {
        return pointingRank(trace.regions[one.index]) > pointingRank(trace.regions[other.index]);
    });
}

} // namespace

LessonSlide::LessonSlide()
    : m_title(new SlideText), m_place(new ElidedLabel(11)), m_text(named(new SlideText, tr("Lesson text"))),
      m_buttons(new QWidget), m_middle(new QWidget)
{
    setAutoFillBackground(true);
    withoutMargins<QHBoxLayout>(m_buttons, 6);
    withoutMargins<QHBoxLayout>(m_middle, 8);
    m_middle->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    addTo(withMargins<QVBoxLayout>(this, {18, 10, 18, 4}),
          {m_title, {m_middle, 1}, m_text, rowOf({{m_place, 1}, m_buttons})});
}

void LessonSlide::showStep(const LessonStep& step, const QString& place, const std::vector<KeptResult>& whatIfs)
{
    m_step = step;
    m_whatIfs = whatIfs;
    m_whatIf = 0;
    m_opened.reset();
    styleTexts();
    rebuild();
    setTexts(step.title, step.text, place);
}

void LessonSlide::setTexts(const std::string& title, const std::string& text, const QString& place)
{
    m_step.text = text;
    m_title->setMarkup(qText(title).toHtmlEscaped());
    m_place->setText(place);
    m_textHeight = 0;
    fillText();
}

void LessonSlide::resizeEvent(QResizeEvent* /*event*/)
{
    m_textHeight = 0;
    fitText();
}

void LessonSlide::styleTexts()
{
    const bool isTitle = m_step.view == LessonView::Title;
    const int sideMargin = m_step.hasOnlyWords() ? 60 : 18;
    layout()->setContentsMargins(sideMargin, m_step.hasOnlyWords() ? 30 : 10, sideMargin, 4);
    layout()->setSpacing(m_step.hasOnlyWords() ? 20 : 6);
    const int usualTitle = m_step.hasOnlyWords() ? 34 : 26;
    m_title->setFont(sizedFont(font(), isTitle ? 48 : usualTitle, QFont::DemiBold));
    m_title->setAlignment(isTitle ? Qt::AlignHCenter | Qt::AlignBottom : Qt::AlignLeft);
    m_text->setFont(sizedFont(font(), m_step.hasOnlyWords() ? 24 : 18));
    m_text->setAlignment(isTitle ? Qt::AlignHCenter : Qt::AlignLeft);
    m_middle->setVisible(!m_step.hasOnlyWords());
}

// Beyond its share of the slide, a text is set smaller.
void LessonSlide::fitText()
{
    const QRect room = rect().marginsRemoved(layout()->contentsMargins());
    const int titleHeight = m_step.view == LessonView::Title
                                ? room.height() * 2 / 5
                                : std::min(m_title->heightWanted(room.width()), room.height() / 6);
    m_title->setFixedHeight(std::max(0, titleHeight));
    m_textHeight = m_step.hasOnlyWords()
                       ? room.height() - titleHeight - m_place->sizeHint().height() - (2 * layout()->spacing())
                       : std::min(std::max(m_textHeight, m_text->heightWanted(room.width())), room.height() * 2 / 5);
    m_text->setFixedHeight(std::max(0, m_textHeight));
}

void LessonSlide::rebuild()
{
    std::ranges::for_each(m_playbacks, [this](Playback* playback) { playback->disconnect(this); });
    m_playbacks.clear();
    m_comparison = nullptr;
    m_swap = nullptr;
    discardChildren(m_middle);
    addButtons();
    auto* row = static_cast<QHBoxLayout*>(m_middle->layout());
    const auto [view, part] = m_opened ? viewOfPart(*m_opened) : std::pair(m_step.view, m_step.part);
    const std::vector results = m_whatIfs.empty() ? m_step.results : std::vector{m_whatIfs[m_whatIf]};
    if (m_step.hasOnlyWords()) {
        return;
    }
    if (results.empty() || !results.front().trace) {
        row->addWidget(columnOf(results.empty() ? KeptResult() : results.front(), {}, LessonView::Photo, {}));
    } else if (view == LessonView::Swap) {
        row->addWidget(new Card({}, m_swap = new SwapView));
        m_swap->compare(comparedCaptions(results), m_step.word);
        connect(m_swap, &SwapView::columnChosen, this, &LessonSlide::fillText);
    } else if (view == LessonView::Compare) {
        auto* card = new Card;
        m_comparison = new ComparisonView(m_playbacks.emplace_back(new Playback(card)));
        card->stack().addWidget(m_comparison);
        row->addWidget(card);
        m_comparison->compare(comparedCaptions(results), m_step.baseline);
        if (m_step.word) {
            restOn(*m_step.word);
        }
    } else {
        addColumns(*row, results, view, part);
    }
    for (QWidget* card : m_middle->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        card->show();
    }
    for (const Playback* playback : m_playbacks) {
        connect(playback, &Playback::stateChanged, this, &LessonSlide::fillText);
    }
    fillText();
}

void LessonSlide::addColumns(QHBoxLayout& row, const std::vector<KeptResult>& results, LessonView view,
                             std::optional<DiagramPart> part)
{
    for (size_t index = 0; const ComparedCaption& caption : comparedCaptions(results)) {
        const KeptResult& result = results[index++];
        const DiagramPart usual = m_step.stopAt ? DiagramPart(*m_step.stopAt) : DecoderPart::Controller;
        const bool hasSide = index == results.size() && (view > LessonView::Compare || view == LessonView::Overview);
        row.addWidget(columnOf(result, QString(caption.title).replace("\n", " · "), hasSide ? view : LessonView::Photo,
                               part.value_or(usual)),
                      hasSide ? 2 : 1);
    }
    if (view == LessonView::Overview) {
        connect(m_middle->findChild<OverviewView*>(), &OverviewView::chosen, this, [this](const OverviewBox& box) {
            const int word = frame().word;
            m_opened = box;
            rebuild();
            restOn(word);
        });
    }
    for (size_t index = 0; index < results.size(); ++index) {
        play(*m_playbacks[index], results[index], view);
    }
}

void LessonSlide::addButtons()
{
    discardChildren(m_buttons);
    const auto add = [this](const QString& text, bool isChosen, const Spot& spot) {
        QPushButton* chip = button(text, this, [this, spot] { choose(spot); });
        chip->setCheckable(true);
        chip->setChecked(isChosen);
        chip->setFocusPolicy(Qt::NoFocus);
        m_buttons->layout()->addWidget(chip);
        chip->show();
    };
    if (m_opened) {
        add(tr("← Back to the whole model"), false, {Spot::Back});
    }
    if (!m_opened && !m_whatIfs.empty()) {
        add(tr("With the edits"), m_whatIf == 0, {.kind = Spot::WhatIf, .index = 0});
        add(tr("No edits"), m_whatIf == 1, {.kind = Spot::WhatIf, .index = 1});
    }
    m_buttons->setVisible(m_buttons->layout()->count() > 0);
}

// As in Explain, the view stands beside the photo, and the sentence runs under both.
QWidget* LessonSlide::columnOf(const KeptResult& result, const QString& title, LessonView view, DiagramPart part)
{
    auto* card = new Card;
    Playback* playback = m_playbacks.emplace_back(new Playback(card));
    auto* photo = new PhotoView(playback);
    photo->setPhoto(result.photo);
    photo->setMinimumSize(120, 80);
    auto* top = new QGridLayout;
    top->setHorizontalSpacing(20);
    top->addWidget(photo, 0, 0);
    QLabel* name = faintLabel(title);
    name->setAlignment(Qt::AlignCenter);
    top->addWidget(name, 1, 0);
    top->setRowStretch(0, 1);
    card->stack().addLayout(top, 1);
    if (view == LessonView::Photo) {
        card->stack().addWidget(new NarrationLine(playback));
    } else {
        top->addWidget(sideViewOf(view, part, playback, result.photo), 0, 1, 2, 1);
        top->setColumnStretch(0, 1);
        top->setColumnStretch(1, 2);
    }
    auto* before = new BeforeBar(nullptr);
    auto* caption = new CaptionView(playback);
    card->add({before, caption});
    std::vector<bool> marks =
        before->compare((m_whatIfs.empty() ? result.unedited : m_whatIfs[1].trace).get(), result.trace.get());
    if (result.trace && (m_step.word || m_step.stopAt || m_step.results.size() > 1)) {
        marks.resize(result.trace->words.size()); // The words to come stay readable.
    }
    caption->markWords(marks);
    return card;
}

void LessonSlide::play(Playback& playback, const KeptResult& result, LessonView view) const
{
    playback.setShowsInfluence(m_step.showsInfluence);
    playback.setTrace(result.trace);
    playback.setLayer(m_step.layer.value_or(playback.frame().layer));
    playback.setHead(m_step.head);
    playback.setAttentionHead(m_step.attentionHead);
    playback.setOutlinesAll(view == LessonView::Regions);
    if (m_step.word || m_step.stopAt || view == LessonView::Regions) {
        playback.restOn(m_step.word.value_or(typicalWordOf(playback.frame(), m_step.stopAt.value_or(Module::Object))));
    } else if (m_playbacks.size() > 1 || !m_whatIfs.empty()) {
        playback.revealAll();
    }
}

void LessonSlide::showWaiting(const QString& reason)
{
    for (CaptionView* caption : m_middle->findChildren<CaptionView*>()) {
        caption->setPlaceholder(reason);
    }
}

void LessonSlide::setPlaying(bool plays)
{
    std::ranges::for_each(m_playbacks, [plays](Playback* playback) { playback->setPlaying(plays); });
}

void LessonSlide::stepWord(int offset)
{
    if (m_swap != nullptr) {
        restOn(shownWord() + offset);
    }
    std::ranges::for_each(m_playbacks,
                          [offset](Playback* playback) { playback->seek(playback->frame().word + offset); });
}

void LessonSlide::restOn(int word)
{
    if (m_swap != nullptr && word >= 0 && word < m_swap->partCount()) {
        m_swap->choose(word);
    }
    std::ranges::for_each(m_playbacks, [word](Playback* playback) { playback->restOn(word); });
}

void LessonSlide::rest()
{
    for (Playback* playback : m_playbacks) {
        playback->restOn(playback->isPlaying() ? typicalWordOf(playback->frame(), Module::Relation)
                                               : playback->frame().word);
    }
}

void LessonSlide::nextWhatIf()
{
    if (!m_whatIfs.empty()) {
        choose({.kind = Spot::WhatIf, .index = static_cast<int>((m_whatIf + 1) % m_whatIfs.size())});
    }
}

std::vector<LessonSlide::Spot> LessonSlide::spots() const
{
    std::vector<Spot> found;
    const auto placed = [this](const QWidget* view, const QRectF& rect) {
        return rect.translated(view->mapTo(this, QPoint()));
    };
    const auto addParts = [&](const auto* view, Spot::Kind kind) {
        for (int part = 0; part < view->partCount(); ++part) {
            found.push_back({kind, placed(view, view->partRect(part)), view->partName(part), part});
        }
    };
    for (size_t index = 0; const PhotoView* photo : m_middle->findChildren<PhotoView*>()) {
        if (const auto& trace = m_playbacks[index]->frame().trace) {
            addRegionSpots(found, *trace, placed(photo, photo->photoRect()), index);
        }
        ++index;
    }
    if (m_swap != nullptr) {
        addParts(m_swap, Spot::Word);
    }
    if (m_comparison != nullptr) {
        const ComparisonPainter& comparison = m_comparison->comparison();
        for (size_t index = 0; index < comparison.captions().size(); ++index) {
            addRegionSpots(found, *comparison.captions()[index].trace,
                           placed(m_comparison, comparison.photoRect(index)), index);
        }
        addParts(m_comparison, Spot::Word);
    }
    std::ranges::for_each(m_middle->findChildren<CaptionView*>(),
                          [&](const FrameView* view) { addParts(view, Spot::Word); });
    if (const auto* model = m_middle->findChild<OverviewView*>();
        model != nullptr && m_step.view == LessonView::Overview && !m_opened) {
        addParts(model, Spot::Part);
    }
    for (int index = 0; const QAbstractButton* chip : m_buttons->findChildren<QAbstractButton*>()) {
        found.push_back({m_opened ? Spot::Back : Spot::WhatIf, placed(chip, chip->rect()), chip->text(), index++});
    }
    return found;
}

void LessonSlide::choose(const Spot& spot)
{
    if (spot.kind == Spot::Word) {
        restOn(spot.index);
    } else if (spot.kind == Spot::Region) {
        m_comparison != nullptr ? m_comparison->pointAt(spot.photo, spot.index)
                                : m_playbacks.at(spot.photo)->setHoveredRegion(spot.index);
    } else if (spot.kind == Spot::Part) {
        static_cast<FrameView*>(m_middle->findChild<OverviewView*>())->choose(spot.index);
    } else {
        m_whatIf = spot.kind == Spot::WhatIf ? spot.index : m_whatIf;
        m_opened.reset();
        rebuild();
    }
}

const TraceFrame& LessonSlide::frame() const
{
    static const TraceFrame none;
    return m_playbacks.empty() ? none : m_playbacks.front()->frame();
}

QString LessonSlide::description() const
{
    QStringList lines{m_title->text()};
    if (m_comparison != nullptr) {
        lines << m_comparison->paintedText();
    } else if (m_swap != nullptr) {
        lines << m_swap->paintedText();
    } else if (frame().trace) {
        lines << whatIfLine(*frame().trace) << qText(frame().trace->sentence()) << narrate(frame());
    }
    lines << text();
    lines.removeAll(QString());
    return lines.join('\n');
}

TraceFrame LessonSlide::frameOfResult(size_t index) const
{
    if (m_comparison == nullptr && m_swap == nullptr) {
        return m_playbacks.empty() ? TraceFrame() : m_playbacks.at(std::min(index, m_playbacks.size() - 1))->frame();
    }
    const auto& trace = m_step.results.at(index).trace;
    const int layer = static_cast<int>(trace->layerCount()) - 1;
    if (m_swap != nullptr && index + 1 == m_step.results.size()) {
        return {.trace = trace, .word = m_swap->swap().word(), .layer = layer};
    }
    const std::vector<int>& words =
        (m_swap != nullptr ? m_swap->swap().table() : m_comparison->comparison().table()).alignment().words.at(index);
    return {.trace = trace,
            .word = std::max(0, *std::max_element(words.begin(), words.begin() + shownWord() + 1)),
            .layer = layer};
}

void LessonSlide::fillText()
{
    std::array frames{frameOfResult(0), frameOfResult(std::max<size_t>(1, m_step.results.size()) - 1)};
    for (TraceFrame& told : frames) {
        // What a step says about one module's word would be false of the others.
        if (told.trace && m_step.stopAt && !m_step.word && m_comparison == nullptr && m_swap == nullptr) {
            told.word = typicalWordOf(told, *m_step.stopAt);
        }
    }
    m_text->setMarkup(markupOfText(m_step.text, frames.front(), frames.back()));
    fitText();
}

} // namespace cnm::inline studio_pages
