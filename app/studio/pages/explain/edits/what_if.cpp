#include "studio/pages/explain/edits/what_if.h"

#include "base/error.h"
#include "text/tokeniser.h"
#include "widgets/painters/theme.h"

#include <QTransform>

namespace cnm::inline studio_pages {
namespace {

/// Takes back every edit of it.
void releaseRegion(Edits& edits, int region)
{
    edits.show(region);
    std::erase_if(edits.pointed, [&](const AttentionEdit& edit) { return edit.region == region; });
    if (edits.described == region) {
        edits.described.reset();
    }
}

} // namespace

class WhatIf::Change : public QUndoCommand {
public:
    Change(WhatIf& owner, const QString& name, Edits edits)
        : QUndoCommand(name), m_owner(owner), m_other(std::move(edits))
    {
    }

    void undo() override { redo(); }

    void redo() override
    {
        std::swap(m_owner.m_edits, m_other);
        Q_EMIT m_owner.changed();
    }

private:
    WhatIf& m_owner;
    Edits m_other;
};

WhatIf::WhatIf(const Playback* playback, QObject* parent) : QObject(parent), m_playback(playback) {}

void WhatIf::change(const QString& name, int word, const std::function<void(Edits&)>& apply)
{
    const auto& trace = m_playback->frame().trace;
    if (!trace) {
        return;
    }
    Edits edits = m_edits == m_given ? Edits() : m_edits;
    if (word != everyWord && !edits.isExact) {
        edits.prefix = trace->wordTexts();
        edits.prefix.resize(word);
    }
    apply(edits);
    // An edit at one word goes when the words before it may change, or it would hit a word that nobody chose.
    const std::vector<std::string> shown = trace->wordTexts();
    const auto held = static_cast<int>(std::ranges::mismatch(edits.prefix, shown).in1 - edits.prefix.begin());
    if (edits.prefix != m_edits.prefix) {
        edits.dropWordEditsFrom(held + 1);
    }
    try {
        requireConsistent(edits, m_playback->frame().modules());
        requireRegionsExist(edits, trace->regions.size() - trace->edits.drawn.size() + edits.drawn.size());
    } catch (const Error& error) {
        Q_EMIT refused(error.what());
        return;
    }
    if (edits != m_edits) {
        m_history.push(new Change(*this, name, edits));
    }
}

void WhatIf::setWeight(Module module, std::optional<float> weight, int word)
{
    change(tr("Weight of %1").arg(moduleTitle(module)), word, [&](Edits& edits) {
        edits.layout.clear();
        std::erase_if(edits.weights,
                      [&](const WeightEdit& edit) { return edit.module == module && edit.word == word; });
        if (weight) {
            edits.muted.erase(module);
            edits.weights.push_back({module, *weight, word});
        }
    });
}

void WhatIf::setMuted(Module module, bool isMuted, int word)
{
    if (word != everyWord && !m_edits.muted.contains(module)) {
        setWeight(module, isMuted ? std::optional(0.0F) : std::nullopt, word);
        return;
    }
    change(tr("Muting of %1").arg(moduleTitle(module)), everyWord, [&](Edits& edits) {
        std::erase_if(edits.weights, [&](const WeightEdit& edit) { return edit.module == module; });
        edits.muted.erase(module);
        if (isMuted) {
            edits.muted.insert(module);
        }
    });
}

void WhatIf::pointAt(std::optional<int> region, int word)
{
    change(tr("Pointing"), word, [&](Edits& edits) {
        std::erase_if(edits.pointed, [&](const AttentionEdit& edit) { return edit.word == word; });
        if (region) {
            edits.show(*region);
            edits.pointed.push_back({*region, word});
        }
    });
}

void WhatIf::setHidden(int region, bool isHidden)
{
    change(tr("Hiding"), everyWord, [&](Edits& edits) {
        releaseRegion(edits, region);
        if (isHidden) {
            edits.hiddenRegions.insert(region);
        }
    });
}

void WhatIf::setErased(int region, bool isErased)
{
    change(tr("Erasing"), everyWord, [&](Edits& edits) {
        releaseRegion(edits, region);
        if (isErased) {
            edits.erase(region);
        }
    });
}

void WhatIf::draw(const QRectF& box)
{
    change(tr("Drawing"), everyWord, [&](Edits& edits) {
        const Trace& trace = *m_playback->frame().trace;
        const QRect pixels = QTransform::fromScale(trace.width, trace.height).mapRect(box).toAlignedRect();
        const auto real = [](int number) { return static_cast<float>(number); };
        edits.drawn.push_back({real(pixels.x()), real(pixels.y()), real(pixels.width()), real(pixels.height())});
        const auto region = static_cast<int>(trace.regions.size() - trace.edits.drawn.size() + edits.drawn.size()) - 1;
        if (canDescribe(trace, region) && edits.prefix.empty()) {
            edits.described = region;
        }
    });
}

void WhatIf::setLayout(const std::vector<Module>& layout)
{
    change(tr("Layout"), everyWord, [&](Edits& edits) {
        edits.layout = layout;
        edits.weights.clear();
        edits.prefix.clear();
        edits.isExact = false;
    });
}

void WhatIf::setWords(const std::vector<std::string>& words, bool isWhole)
{
    change(tr("Words"), everyWord, [&](Edits& edits) {
        edits.prefix = words;
        edits.isExact = isWhole;
        if (isWhole) {
            edits.required.clear();
        }
        if (isWhole || words.size() > edits.layout.size()) {
            edits.layout.clear();
        }
    });
}

void WhatIf::setRequired(const std::vector<std::string>& entries)
{
    change(tr("Required words"), everyWord, [&](Edits& edits) {
        edits.required = entries;
        if (std::exchange(edits.isExact, false)) {
            edits.prefix.clear();
        }
    });
}

void WhatIf::describe(std::optional<int> region)
{
    change(tr("Describing"), everyWord, [&](Edits& edits) { edits.describe(region); });
}

void WhatIf::reset()
{
    change(tr("Reset"), everyWord, [](Edits& edits) { edits = {}; });
}

void WhatIf::beginWith(const std::vector<std::string>& words)
{
    m_edits = m_given = {.prefix = words, .isExact = true};
    Q_EMIT changed();
}

void WhatIf::forget()
{
    m_given = {};
    m_edits = {};
    m_history.clear();
}

QString describeEdits(const Trace& trace)
{
    const Edits& edits = trace.edits;
    const auto where = [](int word) { return word == everyWord ? QString() : WhatIf::tr(" at word %1").arg(word + 1); };
    QStringList parts;
    for (const Module module : edits.muted) {
        parts << WhatIf::tr("%1 muted").arg(moduleTitle(module));
    }
    for (const WeightEdit& edit : edits.weights) {
        parts << moduleTitle(edit.module) + " " + percent(edit.weight) + where(edit.word);
    }
    if (!edits.layout.empty()) {
        parts << WhatIf::tr("layout %1").arg(qText(layoutLetters(edits.layout)));
    }
    for (const int region : edits.hiddenRegions) {
        parts << (edits.erased.contains(region) ? WhatIf::tr("%1 erased") : WhatIf::tr("%1 hidden"))
                     .arg(regionName(trace, region));
    }
    if (!edits.drawn.empty()) {
        parts << (edits.drawn.size() == 1 ? WhatIf::tr("a box drawn")
                                          : WhatIf::tr("%1 boxes drawn").arg(edits.drawn.size()));
    }
    for (const AttentionEdit& edit : edits.pointed) {
        parts << WhatIf::tr("looking at %1").arg(regionName(trace, edit.region)) + where(edit.word);
    }
    if (!edits.prefix.empty()) {
        parts << (edits.isExact ? WhatIf::tr("a given caption")
                                : WhatIf::tr("beginning “%1”").arg(qText(textOfWords(edits.prefix))));
    }
    if (edits.described) {
        parts << WhatIf::tr("about %1").arg(regionName(trace, *edits.described));
    }
    for (const std::string& entry : edits.required) {
        parts << WhatIf::tr("with “%1”").arg(qText(entry));
    }
    if (!edits.banned.empty()) {
        parts << WhatIf::tr("never “%1”").arg(qText(joinWords({edits.banned.begin(), edits.banned.end()})));
    }
    return parts.join(" · ");
}

} // namespace cnm::inline studio_pages
