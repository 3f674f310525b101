#include "studio/pages/explain/edits/part_edits.h"

#include "base/error.h"
#include "text/tokeniser.h"
#include "widgets/painters/account_painter.h"

#include <QApplication>
#include <QInputDialog>
#include <QMenu>

namespace cnm::inline studio_pages {
namespace {

/// Its entries are plain text, and act on the moment at which it was made.
class EditMenu : public QMenu {
public:
    EditMenu(WhatIf& whatIf, TraceFrame frame)
        : QMenu(QApplication::activeWindow()), m_whatIf(whatIf), m_frame(std::move(frame)),
          m_word(qText(m_frame.wordAt(m_frame.word).text))
    {
    }

    void offerWords()
    {
        for (const Candidate& other : m_frame.wordAt(m_frame.word).candidates) {
            const bool ends = other.text == endOfCaptionText;
            offer(candidateText(other) + '\t' + percent(other.probability),
                  [=, this] { goOnWith(ends ? Words() : Words{other.text}, ends); });
        }
        addSeparator();
        offer(tr("Your Own Words…"), [this] {
            const QString typed = QInputDialog::getText(parentWidget(), tr("Your Own Words"),
                                                        tr("In place of this word. The model writes the rest."));
            if (const Words own = tokenise(typed.toStdString()); !own.empty()) {
                goOnWith(own, false);
            }
        });
    }

    void offerWeights(Module module)
    {
        const bool isMuted = m_whatIf.edits().muted.contains(module);
        offer(isMuted ? tr("Unmute") : tr("Mute"), [=, this] { m_whatIf.setMuted(module, !isMuted, everyWord); });
        if (m_frame.layerAt(m_frame.word).modules.contains(module)) {
            offer(tr("Set Its Weight…"), [=, this] { askForWeight(module, everyWord); });
            addSeparator();
            offer(tr("Mute at “%1”").arg(m_word), [=, this] { m_whatIf.setMuted(module, true, m_frame.word); });
            offer(tr("Let It Speak at “%1”").arg(m_word), [=, this] { m_whatIf.setWeight(module, 1, m_frame.word); });
            offer(tr("Set Its Weight at “%1”…").arg(m_word), [=, this] { askForWeight(module, m_frame.word); });
        }
    }

    void offerRegion(int region)
    {
        const QString name = regionName(*m_frame.trace, region);
        const bool isHidden = m_whatIf.edits().hiddenRegions.contains(region);
        offer((isHidden ? tr("Show %1") : tr("Hide %1")).arg(name), [=, this] { m_whatIf.toggleHidden(region); });
        if (region > 0 && !m_whatIf.edits().erased.contains(region)) {
            offer(tr("Erase %1").arg(name), [=, this] { m_whatIf.setErased(region, true); });
        }
        offer(tr("Look at %1 for “%2”").arg(name, m_word), [=, this] { m_whatIf.pointAt(region, m_frame.word); });
        offer(tr("Look at %1 Everywhere").arg(name), [=, this] { m_whatIf.pointAt(region, everyWord); });
        if (canDescribe(*m_frame.trace, region)) {
            offer(tr("Describe %1").arg(name), [=, this] { m_whatIf.describe(region); });
        }
        offer(tr("Draw a Region"), [this] { Q_EMIT m_whatIf.drawingRequested(); });
    }

private:
    void offer(QString text, const std::function<void()>& act) { addAction(text.replace("&", "&&"), this, act); }

    void goOnWith(const Words& own, bool ends)
    {
        Words words = m_frame.trace->wordTexts();
        words.resize(m_frame.word);
        words.insert(words.end(), own.begin(), own.end());
        m_whatIf.setWords(words, ends);
    }

    void askForWeight(Module module, int word)
    {
        bool isGiven = false;
        const int now = qRound(100 * m_frame.layerAt(m_frame.word).modules.at(module));
        const int share = QInputDialog::getInt(parentWidget(), moduleTitle(module), tr("Its weight, in percent"), now,
                                               0, 100, 5, &isGiven);
        if (isGiven) {
            m_whatIf.setWeight(module, static_cast<float>(share) / 100, word);
        }
    }

    WhatIf& m_whatIf;
    TraceFrame m_frame;
    QString m_word;
};

void askForLayout(WhatIf& whatIf, const Trace& trace)
{
    bool isGiven = false;
    const QString letters = QInputDialog::getText(
        QApplication::activeWindow(), tr("Layout"),
        tr("Choose each word's module in place of the controller.\nGive their first letters, such as F,A,O."),
        QLineEdit::Normal, qText(layoutLetters(trace.layout())), &isGiven);
    try {
        if (isGiven) {
            whatIf.setLayout(parseModules(letters.toStdString(), trace.modules()));
        }
    } catch (const Error& error) {
        Q_EMIT whatIf.refused(error.what());
    }
}

} // namespace

QString editHintOf(const OverviewBox& box)
{
    const std::array hints{tr("Click to hide or show it."), tr("Click to mute or unmute it."),
                           tr("Click to choose each word's module."), tr("Click to change it.")};
    return hints.at(static_cast<size_t>(box.part));
}

void editPart(const OverviewBox& box, QPoint point, WhatIf& whatIf, Playback& playback)
{
    playback.setPlaying(false);
    const auto trace = playback.frame().trace;
    if (box.part == ModelPart::Word) {
        offerEdits(box, point, whatIf, playback);
    } else if (box.region != noRegion) {
        whatIf.toggleHidden(box.region);
    } else if (trace->grid.cells() > 0) {
        Q_EMIT whatIf.refused(tr("a classical decoder has no regions or modules, so change its words"));
    } else if (box.part == ModelPart::Module) {
        whatIf.setMuted(box.module, !whatIf.edits().muted.contains(box.module), everyWord);
    } else if (box.part == ModelPart::Controller && trace->layout().empty()) {
        Q_EMIT whatIf.refused(tr("this model has no controller"));
    } else if (box.part == ModelPart::Controller) {
        askForLayout(whatIf, *trace);
    }
}

void offerEdits(const OverviewBox& box, QPoint point, WhatIf& whatIf, Playback& playback)
{
    playback.setPlaying(false);
    EditMenu menu(whatIf, playback.frame());
    if (box.part == ModelPart::Word) {
        menu.offerWords();
    } else if (box.part == ModelPart::Module) {
        menu.offerWeights(box.module);
    } else if (box.region != noRegion) {
        menu.offerRegion(box.region);
    } else {
        return;
    }
    menu.exec(point);
}

} // namespace cnm::inline studio_pages
