#include "studio/pages/train/run_curves.h"

#include "studio/pages/train/sample_captions.h"
#include "widgets/controls/card.h"

namespace cnm::inline studio_pages {
namespace {

QList<QPointF> pointsOf(const RunProgress& progress, const auto& figure, double scale = 1)
{
    QList<QPointF> points;
    for (const CurvePoint& point : progress.curve) {
        if (const std::optional<double> value = std::invoke(figure, point)) {
            points.emplace_back(static_cast<double>(point.step), scale * *value);
        }
    }
    return points;
}

} // namespace

RunCurves::RunCurves() : m_samples(new SampleCaptions)
{
    auto* row = new QHBoxLayout;
    for (size_t index = 0;
         const QString& title : {tr("Language loss"), tr("Linguistic loss"), tr("Held-out CIDEr-D")}) {
        m_charts.at(index) = new CurveChart(title);
        m_notes.at(index) = plainLabel({}, 11);
        m_notes.at(index)->setForegroundRole(QPalette::PlaceholderText);
        auto* card = new Card(title);
        card->add({m_notes.at(index), {m_charts.at(index++), 1}});
        row->addWidget(card, 1);
    }
    m_notes[1]->setText(tr("Surprise at each word's module; lower is better"));
    addTo(withoutMargins<QVBoxLayout>(this),
          {{row, 4}, {new Card(tr("Captions of held-out photos, as the run went on"), m_samples), 5}});
}

void RunCurves::showRuns(const RunList& runs)
{
    const TrainingRun* current = runs.currentRun();
    std::array<QList<CurveChart::Curve>, 3> curves;
    int64_t lastStep = 0;
    for (const auto& [run, style] : runs.shownRuns()) {
        const RunProgress& its = run->progress();
        const bool isCurrent = run == current;
        const CurvePoint* best = bestPointOf(its.curve);
        const auto kept = best != nullptr ? std::optional(static_cast<double>(best->step)) : std::nullopt;
        lastStep = std::max(lastStep, its.totalSteps);
        curves[0].push_back({tr("%1, held out").arg(run->name()), style, isCurrent,
                             pointsOf(its, &CurvePoint::heldOutLoss), true, kept});
        curves[0].push_back({run->name(), style, isCurrent, pointsOf(its, &CurvePoint::languageLoss)});
        curves[1].push_back({run->name(), style, isCurrent, pointsOf(its, &CurvePoint::linguisticLoss)});
        curves[2].push_back({run->name(), style, isCurrent, pointsOf(its, &CurvePoint::ciderD, 100), false, kept});
    }
    RunProgress progress = current != nullptr ? current->progress() : RunProgress();
    const bool hasBegun = !progress.curve.empty();
    const std::array whyEmpty{QString(), tr("This model has no controller"), tr("No photos are held out")};
    for (size_t chart = 0; chart < curves.size(); ++chart) {
        m_charts.at(chart)->setCurves(curves.at(chart), static_cast<double>(lastStep),
                                      hasBegun ? whyEmpty.at(chart) : tr("Nothing yet"));
    }
    const CurvePoint* best = bestPointOf(progress.curve);
    m_notes[0]->setText(
        best != nullptr
            ? tr("Surprise at each true word. The dotted line is for held-out photos, and its lowest point is kept.")
            : tr("Surprise at each true word; lower is better"));
    m_notes[2]->setText(
        progress.watchedPhotos > 0
            ? tr("Likeness to people's captions of %1 photos; higher is better").arg(progress.watchedPhotos)
            : tr("Likeness to people's captions; higher is better"));
    if (best != nullptr && progress.curve.back().step == progress.totalSteps) {
        progress.curve.resize(best - progress.curve.data() + 1); // The finished model is that one.
    }
    m_samples->show(
        progress,
        hasBegun
            ? tr("No photos are held out. That takes twenty captioned photos, or a feature cache with a dev split.")
            : tr("Captions appear here as the model learns."));
}

} // namespace cnm::inline studio_pages
