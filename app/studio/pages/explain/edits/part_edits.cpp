#include "studio/pages/explain/edits/part_edits.h"

#include "base/error.h"

#include <QInputDialog>
#include <QMenu>

namespace cnm::inline studio_pages {
namespace {

QString currentWordForMenu(const TraceFrame& frame)
{
    return qText(frame.wordAt(frame.word).text).replace("&", "&&");
}

void askForLayout(WhatIf& whatIf, const Trace& trace, QWidget* parent)
{
    bool isGiven = false;
    const std::vector<Module> modules = trace.modules();
    const QString letters = QInputDialog::getText(
        parent, QObject::tr("Layout"),
        QObject::tr("Choose each word's module in place of the controller.\nGive their first letters, such as F,A,O."),
        QLineEdit::Normal, qText(layoutLetters(trace.layout())), &isGiven);
    try {
        if (isGiven) {
            whatIf.setLayout(parseModules(letters.toStdString(), modules));
        }
    } catch (const Error& error) {
        Q_EMIT whatIf.refused(error.what());
    }
}

} // namespace

QString editHintOf(const OverviewBox& box)
{
    const std::array hints{QObject::tr("Click to hide or show it."), QObject::tr("Click to mute or unmute it."),
                           QObject::tr("Click to choose each word's module."), QObject::tr("Click to change it.")};
    return hints.at(static_cast<size_t>(box.part));
}

void editPart(const OverviewBox& box, WhatIf& whatIf, Playback& playback, QWidget* panel)
{
    playback.setPlaying(false);
    const auto trace = playback.frame().trace;
    if (box.part == ModelPart::Word) {
        panel->setFocus();
    } else if (trace->grid.cells() > 0) {
        Q_EMIT whatIf.refused(QObject::tr("a classical decoder has no regions or modules, so change its words"));
    } else if (box.part == ModelPart::Regions) {
        whatIf.toggleHidden(box.region);
    } else if (box.part == ModelPart::Module) {
        whatIf.setMuted(box.module, !whatIf.edits().muted.contains(box.module), everyWord);
    } else if (trace->layout().empty()) {
        Q_EMIT whatIf.refused(QObject::tr("this model has no controller"));
    } else {
        askForLayout(whatIf, *trace, panel);
    }
}

void offerModuleEdits(Module module, QPoint point, WhatIf& whatIf, Playback& playback, QWidget* parent)
{
    playback.setPlaying(false);
    const TraceFrame frame = playback.frame();
    const ModuleWeights& weights = frame.layerAt(frame.word).modules;
    if (!weights.contains(module)) {
        return;
    }
    const auto askForWeight = [&](int word) {
        bool isGiven = false;
        const int share = QInputDialog::getInt(parent, moduleTitle(module), QObject::tr("Its weight, in percent"),
                                               qRound(100 * weights.at(module)), 0, 100, 5, &isGiven);
        if (isGiven) {
            whatIf.setWeight(module, static_cast<float>(share) / 100, word);
        }
    };
    const bool isMuted = whatIf.edits().muted.contains(module);
    const QString word = currentWordForMenu(frame);
    QMenu menu(parent);
    menu.addAction(QObject::tr("Let It Speak in Place of “%1”").arg(word),
                   [&] { whatIf.setWeight(module, 1, frame.word); });
    menu.addAction(QObject::tr("Mute at “%1”").arg(word), [&] { whatIf.setMuted(module, true, frame.word); });
    menu.addAction(QObject::tr("Set Its Weight at “%1”…").arg(word), [&] { askForWeight(frame.word); });
    menu.addSeparator();
    menu.addAction(isMuted ? QObject::tr("Unmute") : QObject::tr("Mute Everywhere"),
                   [&] { whatIf.setMuted(module, !isMuted, everyWord); });
    menu.addAction(QObject::tr("Set Its Weight Everywhere…"), [&] { askForWeight(everyWord); });
    menu.exec(point);
}

void addRegionEdits(QMenu& menu, int region, WhatIf& whatIf, const TraceFrame& frame)
{
    const QString name = regionName(*frame.trace, region).replace("&", "&&");
    const bool isHidden = whatIf.edits().hiddenRegions.contains(region);
    menu.addAction((isHidden ? QObject::tr("Show %1") : QObject::tr("Hide %1")).arg(name),
                   [&whatIf, region] { whatIf.toggleHidden(region); });
    if (region > 0 && !whatIf.edits().erased.contains(region)) {
        menu.addAction(QObject::tr("Erase %1").arg(name), [&whatIf, region] { whatIf.setErased(region, true); });
    }
    menu.addAction(QObject::tr("Look at %1 for “%2”").arg(name, currentWordForMenu(frame)),
                   [&whatIf, region, word = frame.word] { whatIf.pointAt(region, word); });
    menu.addAction(QObject::tr("Look at %1 Everywhere").arg(name),
                   [&whatIf, region] { whatIf.pointAt(region, everyWord); });
    if (canDescribe(*frame.trace, region)) {
        menu.addAction(QObject::tr("Describe %1").arg(name), [&whatIf, region] { whatIf.describe(region); });
    }
}

} // namespace cnm::inline studio_pages
