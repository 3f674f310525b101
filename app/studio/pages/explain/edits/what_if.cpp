#include "studio/pages/explain/edits/what_if.h"

#include "base/error.h"
#include "studio/common/undo_step.h"
#include "trace/carried_edits.h"
#include "widgets/painters/theme.h"

#include <QTransform>

namespace cnm::inline studio_pages {
namespace {

size_t countOf(const Edits& edits)
{
    return edits.muted.size() + edits.hiddenRegions.size() + edits.layout.size() + edits.weights.size() +
           edits.pointed.size() + edits.drawn.size() + (edits.described ? 1 : 0);
}

} // namespace

WhatIf::WhatIf(const Playback* playback, QObject* parent) : QObject(parent), m_playback(playback) {}

void WhatIf::change(const QString& name, int word, const std::function<void(Edits&)>& apply)
{
    const auto& trace = m_playback->frame().trace;
    if (trace && m_photo.empty()) {
        Q_EMIT refused(tr("a saved trace cannot be edited, so open its photo to ask what if"));
    }
    if (!trace || !m_run) {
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
        if (!edits.muted.empty() && trace->words.front().layers.back().attention.size() < 2) {
            throw Error("this model has only one module, so none can be muted");
        }
        requireRegionsExist(edits, trace->regions.size() - trace->edits.drawn.size() + edits.drawn.size());
    } catch (const Error& error) {
        Q_EMIT refused(error.what());
        return;
    }
    if (edits != m_edits || leavesSomeOut()) {
        History& history = m_photos[m_photo];
        history.steps.resize(history.done);
        history.steps.emplace_back(name, KeptEdits{edits, m_run});
        push(name, history.done);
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

void WhatIf::takeBack(const EditInForce& edit)
{
    change(tr("Taking back"), everyWord, [&](Edits& edits) {
        const bool held = edits.editedWords().contains(static_cast<int>(edits.prefix.size()));
        edit.takeBack(edits);
        // Words that were fixed only for its sake go with it.
        const std::vector<std::string> own = m_run->wordTexts();
        if (held && edits.editedWords().empty() && !edits.isExact &&
            std::ranges::mismatch(edits.prefix, own).in1 == edits.prefix.end()) {
            edits.prefix.clear();
        }
    });
}

void WhatIf::beginWith(const std::vector<std::string>& words)
{
    m_edits = m_given = {.prefix = words, .isExact = true};
    Q_EMIT changed();
}

void WhatIf::push(const QString& name, size_t index)
{
    m_history.push(new UndoStep(name, [this, index](bool undoes) {
        m_photos[m_photo].done = undoes ? index : index + 1;
        carry();
        Q_EMIT changed();
    }));
}

void WhatIf::carry()
{
    const auto [edits, run] = keptFor(m_photo);
    if (!run || !m_run) {
        m_edits = m_given;
    } else {
        m_edits = run == m_run ? edits : carryEdits(edits, *run, *m_run);
    }
}

void WhatIf::choosePhoto(const std::string& photo)
{
    const QSignalBlocker quiet(this);
    m_photo = photo;
    leaveRun();
    const History history = m_photos[photo];
    m_history.clear();
    for (size_t index = 0; index < history.steps.size(); ++index) {
        push(history.steps[index].first, index);
    }
    m_history.setIndex(static_cast<int>(history.done));
}

void WhatIf::leaveRun()
{
    m_run = nullptr;
    m_edits = m_given = {};
}

void WhatIf::standOn(const std::shared_ptr<const Trace>& unedited)
{
    if (!m_run) {
        m_run = unedited;
        carry();
    }
}

bool WhatIf::leavesSomeOut() const
{
    return m_run && countOf(m_edits) < countOf(keptFor(m_photo).edits);
}

KeptEdits WhatIf::keptFor(const std::string& photo) const
{
    const auto found = m_photos.find(photo);
    return found == m_photos.end() || found->second.done == 0 ? KeptEdits()
                                                              : found->second.steps[found->second.done - 1].second;
}

void WhatIf::keep(const std::string& photo, const KeptEdits& kept)
{
    m_photos[photo] = {{{tr("the Edits from Last Time"), kept}}, 1};
}

} // namespace cnm::inline studio_pages
