#include "widgets/painters/edit_description.h"

#include "text/tokeniser.h"

namespace cnm::inline widgets_painters {
namespace {

QString atWord(int word)
{
    return word == everyWord ? QString() : tr(" at word %1").arg(word + 1);
}

void addModuleEdits(const Edits& edits, std::vector<EditInForce>& all)
{
    for (const Module module : edits.muted) {
        all.push_back({tr("%1 muted").arg(moduleTitle(module)), [=](Edits& own) { own.muted.erase(module); }});
    }
    for (const WeightEdit& edit : edits.weights) {
        all.push_back({moduleTitle(edit.module) + " " + percent(edit.weight) + atWord(edit.word),
                       [=](Edits& own) { std::erase(own.weights, edit); }});
    }
    if (!edits.layout.empty()) {
        all.push_back(
            {tr("layout %1").arg(qText(layoutLetters(edits.layout))), [](Edits& own) { own.layout.clear(); }});
    }
}

void addRegionEdits(const Trace& trace, std::vector<EditInForce>& all)
{
    const Edits& edits = trace.edits;
    for (const int region : edits.hiddenRegions) {
        const bool isErased = edits.erased.contains(region);
        all.push_back({(isErased ? tr("%1 erased") : tr("%1 hidden")).arg(regionName(trace, region)),
                       [=](Edits& own) { own.show(region); }, isErased || region == 0 ? noRegion : region});
    }
    if (!edits.drawn.empty()) {
        // They go together, since each is known by its place after the model's own regions.
        const auto takeBack = [first = std::ssize(trace.regions) - std::ssize(edits.drawn)](Edits& own) {
            for (; !own.drawn.empty(); own.drawn.pop_back()) {
                releaseRegion(own, static_cast<int>(first + std::ssize(own.drawn) - 1));
            }
        };
        all.push_back(
            {edits.drawn.size() == 1 ? tr("a box drawn") : tr("%1 boxes drawn").arg(edits.drawn.size()), takeBack});
    }
    for (const AttentionEdit& edit : edits.pointed) {
        all.push_back({tr("looking at %1").arg(regionName(trace, edit.region)) + atWord(edit.word),
                       [=](Edits& own) { std::erase(own.pointed, edit); }});
    }
}

QString prefixText(const Edits& edits)
{
    if (edits.isExact) {
        return tr("a given caption");
    }
    return edits.editedWords().contains(static_cast<int>(edits.prefix.size()))
               ? tr("earlier words fixed")
               : tr("beginning “%1”").arg(qText(textOfWords(edits.prefix)));
}

} // namespace

void releaseRegion(Edits& edits, int region)
{
    edits.show(region);
    std::erase_if(edits.pointed, [&](const AttentionEdit& edit) { return edit.region == region; });
    if (edits.described == region) {
        edits.described.reset();
    }
}

std::vector<EditInForce> editsInForce(const Trace& trace)
{
    const Edits& edits = trace.edits;
    std::vector<EditInForce> all;
    addModuleEdits(edits, all);
    addRegionEdits(trace, all);
    if (!edits.prefix.empty()) {
        all.push_back({prefixText(edits), [](Edits& own) {
                           own.prefix.clear();
                           own.isExact = false;
                       }});
    }
    if (edits.described) {
        all.push_back(
            {tr("about %1").arg(regionName(trace, *edits.described)), [](Edits& own) { own.described.reset(); }});
    }
    for (const std::string& entry : edits.required) {
        all.push_back({tr("with “%1”").arg(qText(entry)), [=](Edits& own) { std::erase(own.required, entry); }});
    }
    if (!edits.banned.empty()) {
        all.push_back({tr("never “%1”").arg(qText(joinWords({edits.banned.begin(), edits.banned.end()}))),
                       [](Edits& own) { own.banned.clear(); }});
    }
    return all;
}

QString describeEdits(const Trace& trace)
{
    QStringList parts;
    std::ranges::transform(editsInForce(trace), std::back_inserter(parts), &EditInForce::text);
    return parts.join(" · ");
}

QString whatIfLine(const Trace& trace)
{
    return trace.edits == Edits() ? QString() : tr("What if: %1").arg(describeEdits(trace));
}

void paintWhatIf(QPainter& painter, const Theme& theme, const Trace& trace, const QRectF& room)
{
    const QString text = whatIfLine(trace);
    if (text.isEmpty()) {
        return;
    }
    constexpr int flags = static_cast<int>(Qt::AlignCenter) | Qt::TextWordWrap;
    const QRectF inside = room.adjusted(6, 0, -6, 0);
    QRectF taken;
    for (int pixels = 15; pixels >= 8 && (taken.isNull() || taken.height() > room.height()); --pixels) {
        painter.setFont(sizedFont(painter.font(), pixels, QFont::DemiBold));
        taken = painter.boundingRect(inside, flags, text);
    }
    drawBox(painter, taken.adjusted(-8, -3, 8, 3) & room, Qt::NoPen, theme.marker, 5);
    painter.setPen(theme.text);
    painter.drawText(inside, flags, text);
}

} // namespace cnm::inline widgets_painters
