// What the menus and keys of the Explain page do.
#include "studio/pages/explain/explain_page.h"

#include "export/trace_export.h"
#include "folder/word_fix.h"
#include "studio/common/background.h"
#include "studio/common/model_names.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/explain/edits/names_panel.h"
#include "studio/pages/explain/edits/regions_panel.h"
#include "studio/pages/explain/model_panel.h"
#include "studio/pages/explain/photos/photo_shelf.h"
#include "studio/pages/explain/side_panel.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/painters/region_painter.h"
#include "widgets/trace/photo/attention_strip.h"
#include "widgets/trace/photo/box_drawer.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/transport_bar.h"

#include <QButtonGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QToolButton>

namespace cnm::inline studio_pages {

QUndoStack* ExplainPage::history() const
{
    return &m_whatIf->history();
}

void ExplainPage::open(const Path& path)
{
    m_shelf->open({path});
}

void ExplainPage::start(const std::vector<Path>& paths)
{
    m_shelf->start(paths);
}

void ExplainPage::finish()
{
    workspace().preferences.ownNames = names().typedNames();
}

void ExplainPage::addCommonActions(QMenu* file, QMenu* /*help*/)
{
    file->addAction(tr("&Open Photos…"), QKeySequence::Open, this, [this] {
        Q_EMIT showRequested();
        m_shelf->browse();
    });
}

void ExplainPage::fillMenus(const PageMenus& menus)
{
    const auto [file, edit, playback, view] = menus;
    file->addAction(tr("&Export Figure, Animation or Trace…"), this, &ExplainPage::exportAs)
        ->setShortcuts({Qt::CTRL | Qt::Key_E, QKeySequence::Save});
    file->addAction(tr("P&in to Compare"), Qt::Key_P, this, &ExplainPage::pin);
    file->addAction(tr("&Next Photo"), Qt::Key_PageDown, this, [this] { step(1); });
    file->addAction(tr("Pre&vious Photo"), Qt::Key_PageUp, this, [this] { step(-1); });
    file->addAction(tr("&Keep This Caption"), Qt::Key_K, this, &ExplainPage::keepCaption);

    edit->addAction(tr("&Copy Caption"), this, &ExplainPage::copyCaption)
        ->setShortcuts({Qt::Key_C, QKeySequence::Copy});
    edit->addAction(tr("&Paste Photo"), QKeySequence::Paste, this,
                    [this] { m_shelf->openMimeData(QGuiApplication::clipboard()->mimeData()); });
    edit->addSeparator();
    edit->addAction(tr("&Draw a Region"), Qt::Key_B, this, &ExplainPage::startDrawing);
    edit->addAction(tr("&Hide the Region Pointed At"), Qt::Key_X, this, [this] {
        if (const int region = m_playback->frame().hoveredRegion; region != noRegion) {
            m_whatIf->setHidden(region, !m_whatIf->edits().hiddenRegions.contains(region));
        }
    });
    edit->addAction(tr("&Erase the Region Pointed At"), Qt::SHIFT | Qt::Key_X, this, [this] {
        if (const int region = m_playback->frame().hoveredRegion; region != noRegion) {
            m_whatIf->setErased(region, !m_whatIf->edits().erased.contains(region));
        }
    });
    edit->addAction(tr("Re&set All Edits"), m_whatIf, &WhatIf::reset);

    playback->addActions(m_transport->actions());
    fillViewMenu(view);
}

void ExplainPage::fillViewMenu(QMenu* view)
{
    view->addAction(tr("Zoom &In"), this, [this] { m_photoView->zoomBy(1.4); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    view->addAction(tr("Zoom &Out"), Qt::Key_Minus, this, [this] { m_photoView->zoomBy(1 / 1.4); });
    view->addAction(tr("&Fit"), Qt::Key_0, m_photoView, &PhotoView::fit);
    QMenu* pan = view->addMenu(tr("&Pan"));
    for (const auto& [name, key, step] :
         {std::tuple(tr("Left"), Qt::Key_Left, QPointF(80, 0)), std::tuple(tr("Right"), Qt::Key_Right, QPointF(-80, 0)),
          std::tuple(tr("Up"), Qt::Key_Up, QPointF(0, 80)), std::tuple(tr("Down"), Qt::Key_Down, QPointF(0, -80))}) {
        pan->addAction(name, Qt::SHIFT | key, this, [this, pixels = step] { m_photoView->panBy(pixels); });
    }
    view->addSeparator();
    view->addAction(tr("Switch Attention and Infl&uence"), Qt::Key_U, this, [this] {
        (m_influence->isChecked() ? m_influence->group()->buttons().front() : m_influence)->click();
    });
    view->addAction(tr("Next &Region"), Qt::Key_R, this, [this] {
        const TraceFrame& frame = m_playback->frame();
        const bool hasNext = frame.trace && frame.hoveredRegion + 1 < std::ssize(frame.trace->regions);
        m_playback->setHoveredRegion(hasNext ? frame.hoveredRegion + 1 : noRegion);
    });
    view->addAction(tr("Next Attention Head"), Qt::Key_A, this, [this] {
        const int next = m_playback->frame().attentionHead + 1;
        m_playback->setAttentionHead(m_attentionStrip->headRect(next).isEmpty() ? allHeads : next);
    });
    view->addActions(m_modelPanel->actions());
    view->addSeparator();
    m_side->fillMenu(view);
}

void ExplainPage::showRegionMenu(QPoint point)
{
    m_playback->setPlaying(false);
    const TraceFrame frame = m_playback->frame();
    const int region = frame.trace ? regionAt(*frame.trace, m_photoView->photoRect(), point) : noRegion;
    if (region == noRegion || m_entry.savedTrace) {
        return;
    }
    const QString name = regionName(*frame.trace, region).replace("&", "&&");
    const bool isHidden = m_whatIf->edits().hiddenRegions.contains(region);
    QMenu menu(this);
    menu.addAction((isHidden ? tr("Show %1") : tr("Hide %1")).arg(name),
                   [&] { m_whatIf->setHidden(region, !isHidden); });
    if (region > 0 && !m_whatIf->edits().erased.contains(region)) {
        menu.addAction(tr("Erase %1").arg(name), [&] { m_whatIf->setErased(region, true); });
    }
    menu.addAction(tr("Look at %1 for “%2”").arg(name, qText(frame.wordAt(frame.word).text).replace("&", "&&")),
                   [&] { m_whatIf->pointAt(region, frame.word); });
    menu.addAction(tr("Look at %1 Everywhere").arg(name), [&] { m_whatIf->pointAt(region, everyWord); });
    if (canDescribe(*frame.trace, region)) {
        menu.addAction(tr("Describe %1").arg(name), [&] { m_whatIf->describe(region); });
    }
    menu.addAction(tr("Draw a Region"), this, &ExplainPage::startDrawing);
    menu.exec(m_photoView->mapToGlobal(point));
}

// A second click on the same box, or one on no box, goes back to the whole photo.
void ExplainPage::describeClicked(int region)
{
    const auto trace = m_playback->frame().trace;
    const Edits& edits = m_whatIf->edits();
    if (!trace || m_entry.savedTrace || edits.hiddenRegions.contains(region)) {
        return;
    }
    if (canDescribe(*trace, region) && edits.described != region) {
        m_whatIf->describe(region);
    } else if (edits.described) {
        m_whatIf->describe(std::nullopt);
    }
}

void ExplainPage::describeEveryRegion()
{
    if (m_side->tab() == SidePanel::Regions && m_playback->frame().trace && !m_entry.savedTrace) {
        m_side->regions().describeAll(*m_service, m_workingChoice, request());
    }
}

void ExplainPage::startDrawing()
{
    if (m_playback->frame().trace && !m_entry.savedTrace) {
        m_playback->setPlaying(false);
        m_drawer->start();
    }
}

void ExplainPage::exportAs()
{
    TraceExport what{m_playback->frame(), m_photo.image, FigureStyle::Modules, Theme(palette()).isDark};
    if (!what.frame.trace) {
        return;
    }
    QStringList filters;
    for (const QString& style :
         {tr("Every word's modules, as in Figure 6"), tr("Relations, as in Figure 9"), tr("The current word")}) {
        filters << style + " (*.svg)" << style + " (*.pdf)" << style + " (*.png)";
    }
    filters << tr("Animation (*.gif)") << tr("Video (*.mp4)") << tr("Web page that replays it (*.html)")
            << tr("Trace with its photo (*.json)");
    const auto choice = askWhereToSave(this, tr("Export"), m_entry.name.section('.', 0, 0) + "-explained", filters);
    if (!choice) {
        return;
    }
    what.style = choice->filter < 9 ? static_cast<FigureStyle>(std::max(0, choice->filter) / 3) : FigureStyle::Modules;
    Q_EMIT workspace().statusMessage(tr("Exporting…"));
    const auto work = [what, file = choice->file] {
        exportTrace(file, what);
        return qText(file);
    };
    inBackground(
        this, work, [this](const QString& file) { Q_EMIT workspace().statusMessage(tr("Saved %1").arg(file)); },
        [this](const QString& message) { m_shelf->notice().showMessage(message); });
}

void ExplainPage::copyCaption()
{
    if (const auto& trace = m_playback->frame().trace) {
        const QString sentence = QString::fromStdString(trace->sentence());
        QGuiApplication::clipboard()->setText(sentence);
        Q_EMIT workspace().statusMessage(tr("Copied: %1").arg(sentence));
    }
}

void ExplainPage::step(int offset)
{
    if (m_entry.cardCaption) {
        Q_EMIT workspace().neighbouringCardRequested(m_entry.file, offset);
    } else {
        m_shelf->strip().chooseNeighbour(offset);
    }
}

void ExplainPage::keepCaption()
{
    const auto& trace = m_playback->frame().trace;
    if (!trace || !m_entry.cardCaption) {
        Q_EMIT workspace().statusMessage(tr("Open a photo from the Folder page to keep a caption for it"));
        return;
    }
    m_entry.cardCaption = inSpellingOf(qText(*m_entry.cardCaption), *trace);
    m_shelf->strip().setCardCaption(*m_entry.cardCaption);
    Q_EMIT workspace().captionKept({m_entry.file, *m_entry.cardCaption});
}

void ExplainPage::pin()
{
    if (const auto& trace = m_playback->frame().trace) {
        const ModelIdentity& model = trace->model;
        QStringList parts{titleOfPairing(model.backbone, model.attention) +
                              (model.adapter == "starter" ? tr(" (starter adapter)") : ""),
                          QString::fromStdString(model.name), m_entry.name};
        if (!m_entry.savedTrace) {
            parts.insert(2, tr("beam %1").arg(m_modelPanel->beamWidth()));
        }
        Q_EMIT workspace().pinRequested({parts.join(" · "), m_photo.image, trace});
    }
}

} // namespace cnm::inline studio_pages
