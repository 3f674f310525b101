#include "studio/pages/lesson/lesson_slide.h"

#include "metrics/explanations/explanation_scores.h"
#include "studio/common/model_names.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"
#include "widgets/trace/photo/narration_line.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/candidates_view.h"
#include "widgets/trace/words/controller_diagram.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/faithfulness_view.h"
#include "widgets/trace/words/layers_view.h"

#include <QRegularExpression>

namespace cnm::inline studio_pages {
namespace {

constexpr int viewWidth = 420;

/// In the order of lessonValueNames.
QStringList valuesOf(const TraceFrame& frame)
{
    const Trace& trace = *frame.trace;
    const LayerTrace& layer = frame.layerAt(frame.word);
    const WordAttention attended = attentionAt(frame, frame.word);
    const int region = attended.strongestRegion();
    ExplanationScores scores;
    scores.add(trace);
    return {qText(trace.caption()),
            qText(frame.wordAt(frame.word).text),
            moduleTitle(attended.module),
            layer.modules.contains(attended.module) ? percent(layer.modules.at(attended.module)) : "–",
            percent(frame.wordAt(frame.word).probability),
            region == noRegion ? QObject::tr("no region") : regionName(trace, region),
            percent(region == noRegion ? 0 : attended.on(region)),
            QString::number(trace.regions.size()),
            QString::number(trace.detectedCount()),
            QObject::tr("%1 of %2").arg(scores.moduleAgreement.hits).arg(scores.moduleAgreement.total)};
}

int strongestWordOf(const TraceFrame& frame, Module module)
{
    std::vector<float> weights(frame.wordCount());
    for (int word = 0; word < frame.wordCount(); ++word) {
        const auto& modules = frame.layerAt(word).modules;
        weights[word] = modules.contains(module) ? modules.at(module) : 0;
    }
    // The first word that the module clearly leads, since an early one is usually about the photo's subject.
    const auto first = std::ranges::find_if(weights, [](float weight) { return weight > 0.75F; });
    return static_cast<int>((first != weights.end() ? first : std::ranges::max_element(weights)) - weights.begin());
}

} // namespace

LessonSlide::LessonSlide()
    : m_title(plainLabel({}, 26, QFont::DemiBold)), m_place(faintLabel()),
      m_text(named(plainLabel({}, 18), tr("Lesson text"))), m_middle(new QHBoxLayout)
{
    setAutoFillBackground(true);
    m_place->setWordWrap(false);
    m_text->setMinimumHeight(76);
    m_text->setAlignment(Qt::AlignTop);
    QHBoxLayout* top = rowOf({m_title, m_place});
    top->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(18, 8, 18, 4);
    layout->addLayout(top);
    layout->addLayout(m_middle, 1);
    layout->addWidget(m_text);
}

void LessonSlide::showStep(const LessonStep& step, const QString& place, const QImage& photo)
{
    while (const std::unique_ptr<QLayoutItem> item{m_middle->takeAt(m_middle->count() - 1)}) {
        delete item->widget();
    }
    m_step = step;
    m_columns.clear();
    m_title->setText(qText(step.title));
    m_place->setText(place);
    for (size_t column = 0; column < step.models.size(); ++column) {
        m_middle->addWidget(columnOf(column, photo), 1);
    }
    if (step.view > LessonView::Regions) {
        m_middle->addWidget(viewOf(photo));
    }
    fillText();
}

QWidget* LessonSlide::columnOf(size_t index, const QImage& photo)
{
    const bool isEdited = index + 1 == m_step.models.size() && m_step.edits != Edits();
    auto* card = new Card;
    auto* playback = new Playback(card);
    auto* view = new PhotoView(playback);
    view->setPhoto(photo);
    view->setMinimumSize(160, 110);
    m_columns.push_back({playback, new CaptionView(playback)});
    card->stack().addWidget(
        faintLabel(titleOfModel(m_step.models[index]) + (isEdited ? tr(", edited") : ""), QFont::DemiBold));
    card->stack().addWidget(view, 1);
    if (m_step.view != LessonView::Regions) {
        card->stack().addWidget(new NarrationLine(playback));
    }
    card->stack().addWidget(m_columns.back().caption);
    connect(playback, &Playback::stateChanged, this, &LessonSlide::fillText);
    return card;
}

QWidget* LessonSlide::viewOf(const QImage& photo)
{
    Playback* playback = m_columns.back().playback;
    auto* card = new Card;
    card->setFixedWidth(viewWidth);
    const auto add = [card]<typename View>(View* view, int stretch = 1) {
        card->stack().addWidget(view, stretch);
        return view;
    };
    if (m_step.view == LessonView::Controller) {
        ControllerDiagram* diagram = add(new ControllerDiagram(playback), 2);
        connect(diagram, &ControllerDiagram::opened, add(new EquationView(playback), 3), &EquationView::setPart);
        diagram->open(m_step.stopAt ? DiagramPart(*m_step.stopAt) : DecoderPart::Controller);
    } else if (m_step.view == LessonView::Heads) {
        add(new HeadsView(playback), 2)->setPhoto(photo);
        add(new RelationMatrixView(playback), 3);
    } else if (m_step.view == LessonView::Layers) {
        add(new LayersView(playback))->setPhoto(photo);
    } else if (m_step.view == LessonView::Candidates) {
        add(new CandidatesView(playback));
    } else if (m_step.view == LessonView::Beam) {
        add(new BeamView(playback));
    } else {
        add(new FaithfulnessView(playback));
    }
    return card;
}

void LessonSlide::showTrace(size_t column, const std::shared_ptr<const Trace>& trace)
{
    Playback& playback = *m_columns.at(column).playback;
    playback.setTrace(trace);
    playback.setOutlinesAll(m_step.view == LessonView::Regions);
    if (m_step.stopAt || m_step.view == LessonView::Regions) {
        playback.seek(m_step.stopAt ? strongestWordOf(playback.frame(), *m_step.stopAt) : 0);
    }
    if (!playback.isPlaying() || m_columns.size() > 1) {
        playback.revealAll();
        m_columns[column].caption->markWords(std::vector<bool>(trace->words.size()));
    }
}

void LessonSlide::showWaiting(size_t column, const QString& reason)
{
    m_columns.at(column).caption->setPlaceholder(reason);
}

void LessonSlide::setPlaying(bool plays)
{
    for (const Column& column : m_columns) {
        column.playback->setPlaying(plays);
    }
}

void LessonSlide::togglePlaying()
{
    setPlaying(!m_columns.empty() && !m_columns.front().playback->isPlaying());
}

void LessonSlide::stepWord(int offset)
{
    for (const Column& column : m_columns) {
        column.playback->seek(column.playback->frame().word + offset);
    }
}

QString LessonSlide::text() const
{
    return m_text->text();
}

void LessonSlide::fillText()
{
    static const QRegularExpression slot(R"(\{([a-z]+)(2?)\})");
    QString text = qText(m_step.text).trimmed();
    for (auto match = slot.match(text); match.hasMatch();) {
        const TraceFrame& frame =
            (match.capturedLength(2) > 0 ? m_columns.back() : m_columns.front()).playback->frame();
        const auto index =
            std::ranges::find(lessonValueNames, match.captured(1).toStdString()) - lessonValueNames.begin();
        const QString value = frame.trace ? valuesOf(frame).value(index) : "…";
        text.replace(match.capturedStart(), match.capturedLength(), value);
        match = slot.match(text, match.capturedStart() + value.size());
    }
    m_text->setText(text);
}

} // namespace cnm::inline studio_pages
