#include "widgets/painters/edit_description.h"

#include "text/tokeniser.h"
#include "widgets/painters/theme.h"

#include <QObject>

namespace cnm::inline widgets_painters {

QString describeEdits(const Trace& trace)
{
    const Edits& edits = trace.edits;
    const auto where = [](int word) {
        return word == everyWord ? QString() : QObject::tr(" at word %1").arg(word + 1);
    };
    QStringList parts;
    for (const Module module : edits.muted) {
        parts << QObject::tr("%1 muted").arg(moduleTitle(module));
    }
    for (const WeightEdit& edit : edits.weights) {
        parts << moduleTitle(edit.module) + " " + percent(edit.weight) + where(edit.word);
    }
    if (!edits.layout.empty()) {
        parts << QObject::tr("layout %1").arg(qText(layoutLetters(edits.layout)));
    }
    for (const int region : edits.hiddenRegions) {
        parts << (edits.erased.contains(region) ? QObject::tr("%1 erased") : QObject::tr("%1 hidden"))
                     .arg(regionName(trace, region));
    }
    if (!edits.drawn.empty()) {
        parts << (edits.drawn.size() == 1 ? QObject::tr("a box drawn")
                                          : QObject::tr("%1 boxes drawn").arg(edits.drawn.size()));
    }
    for (const AttentionEdit& edit : edits.pointed) {
        parts << QObject::tr("looking at %1").arg(regionName(trace, edit.region)) + where(edit.word);
    }
    if (!edits.prefix.empty() && !edits.isExact &&
        edits.editedWords().contains(static_cast<int>(edits.prefix.size()))) {
        parts << QObject::tr("earlier words fixed");
    } else if (!edits.prefix.empty()) {
        parts << (edits.isExact ? QObject::tr("a given caption")
                                : QObject::tr("beginning “%1”").arg(qText(textOfWords(edits.prefix))));
    }
    if (edits.described) {
        parts << QObject::tr("about %1").arg(regionName(trace, *edits.described));
    }
    for (const std::string& entry : edits.required) {
        parts << QObject::tr("with “%1”").arg(qText(entry));
    }
    if (!edits.banned.empty()) {
        parts << QObject::tr("never “%1”").arg(qText(joinWords({edits.banned.begin(), edits.banned.end()})));
    }
    return parts.join(" · ");
}

QString whatIfLine(const Trace& trace)
{
    return trace.edits == Edits() ? QString() : QObject::tr("What if: %1").arg(describeEdits(trace));
}

} // namespace cnm::inline widgets_painters
