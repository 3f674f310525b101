#include "widgets/trace/words/names_view.h"

namespace cnm::inline widgets_trace {
namespace {

constexpr double tickWidth = 18;
constexpr double shareWidth = 42;
constexpr double barWidth = 40;
constexpr double sourceWidth = 88;

} // namespace

NamesView::NamesView(Playback* playback) : ChoiceView(playback, 400)
{
    setMinimumHeight(190);
    setAccessibleName(tr("Names on offer"));
}

int NamesView::partCount() const
{
    return frame().trace ? static_cast<int>(frame().trace->names.size()) : 0;
}

QRectF NamesView::placeOf(int part) const
{
    const double rowHeight = std::min(26.0, room().height() / partCount());
    return {0, part * rowHeight, room().width(), rowHeight};
}

QString NamesView::partName(int part) const
{
    const OfferedName& name = frame().trace->names.at(part);
    return tr("“%1” has %2 of the match among all names, for %3.\nClick to make the caption include it.")
        .arg(qText(name.text), percent(name.score), regionName(*frame().trace, name.region));
}

void NamesView::pointAt(int part)
{
    playback().setHoveredRegion(part >= 0 && part < partCount() ? frame().trace->names[part].region : noRegion);
}

void NamesView::paintParts(QPainter& painter, const Theme& theme)
{
    if (partCount() == 0) {
        if (frame().trace) {
            paintNote(painter, theme,
                      frame().trace->edits.muted.contains(Module::Object)
                          ? tr("OBJECT copies the names, so none is on offer while it is muted.")
                          : tr("This model knows only the words of its training captions. The default model can name "
                               "much more."));
        }
        return;
    }
    const Trace& trace = *frame().trace;
    for (int part = 0; const OfferedName& name : trace.names) {
        const QRectF row = placeOf(part++).adjusted(3, 0, -3, 0);
        const bool isCopied =
            std::ranges::any_of(trace.words, [&](const Word& word) { return nameCopiedAs(trace, word) == &name; });
        const QColor colour = isCopied ? theme.of(Module::Object) : theme.faintText;
        const auto write = [&](const QString& text, double left, double length) {
            drawElided(painter, {row.left() + left, row.top(), length - 6, row.height()}, Qt::AlignLeft, text);
        };
        const double barLeft = row.width() - shareWidth - barWidth;
        setInk(painter, isCopied ? colour : palette().color(QPalette::WindowText), 13,
               isCopied ? QFont::DemiBold : QFont::Normal);
        painter.drawText(row, Qt::AlignVCenter, isCopied ? "✓" : "");
        write(name.isOwn ? tr("%1 (yours)").arg(qText(name.text)) : qText(name.text), tickWidth,
              barLeft - sourceWidth - tickWidth);
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, percent(name.score));
        setInk(painter, theme.faintText, 11);
        write(regionName(trace, name.region), barLeft - sourceWidth, sourceWidth);
        QRectF bar(row.left() + barLeft, row.center().y() - 4, barWidth, 8);
        painter.fillRect(bar, withAlpha(theme.line, 0.5));
        bar.setWidth(barWidth * name.score);
        painter.fillRect(bar, withAlpha(colour, isCopied ? 1 : 0.6));
    }
}

} // namespace cnm::inline widgets_trace
