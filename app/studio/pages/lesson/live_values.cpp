#include "studio/pages/lesson/live_values.h"

#include "metrics/explanations/explanation_scores.h"
#include "widgets/painters/theme.h"

#include <QRegularExpression>

namespace cnm::inline studio_pages {
namespace {

/// In the order of liveValues.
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
            region == noRegion ? tr("no region") : regionName(trace, region),
            percent(region == noRegion ? 0 : attended.on(region)),
            QString::number(trace.regions.size()),
            QString::number(trace.detectedCount()),
            tr("%1 of %2").arg(scores.moduleAgreement.hits).arg(scores.moduleAgreement.total)};
}

} // namespace

QString markupOfText(const std::string& text, const TraceFrame& first, const TraceFrame& last)
{
    static const QRegularExpression slot(R"(\{([a-z]+)(2?)\})");
    static const QRegularExpression bold(R"(\*\*(\S(?:.*?\S)??)\*\*)", QRegularExpression::DotMatchesEverythingOption);
    QString filled = qText(text).trimmed().toHtmlEscaped().replace("\\*", "&#42;").replace(bold, "<b>\\1</b>");
    for (auto match = slot.match(filled); match.hasMatch();) {
        const TraceFrame& frame = match.capturedLength(2) > 0 ? last : first;
        const auto* known = std::ranges::find(liveValues, match.captured(1).toStdString(), &LiveValue::name);
        QString value = match.captured();
        if (known != liveValues.end()) {
            value = frame.trace ? valuesOf(frame).value(known - liveValues.begin()).toHtmlEscaped() : "…";
        }
        const qsizetype start = match.capturedStart();
        filled.replace(start, match.capturedLength(), value);
        match = slot.match(filled, start + value.size());
    }
    return filled;
}

} // namespace cnm::inline studio_pages
