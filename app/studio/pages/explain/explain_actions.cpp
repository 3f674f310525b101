// What the menus and keys of the Explain page do.
#include "studio/pages/explain/explain_page.h"

#include "folder/word_fix.h"
#include "studio/common/export_dialog.h"
#include "studio/pages/explain/edits/names_panel.h"
#include "studio/pages/explain/edits/regions_panel.h"
#include "studio/pages/explain/model_panel.h"
#include "studio/pages/explain/photos/photo_shelf.h"
#include "studio/pages/explain/side_panel.h"
#include "studio/pages/explain/swapping/swap_panel.h"
#include "studio/pages/live/live_stage.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QSplitter>

namespace cnm::inline studio_pages {

QUndoStack* ExplainPage::history() const
{
    return &m_whatIf->history();
}

void ExplainPage::open(const Path& path)
{
    LiveStage::takes(path) ? m_live->open(path) : m_shelf->open({path});
}

void ExplainPage::finish()
{
    workspace().preferences.ownNames = names().typedNames();
}

void ExplainPage::addCommonActions(QMenu* file, QMenu* /*help*/)
{
    file->addAction(tr("&Open Photos or a Video…"), QKeySequence::Open, this, [this] {
        Q_EMIT showRequested();
        m_shelf->browse();
    });
    file->addAction(tr("&Camera"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, &workspace(), &Workspace::cameraRequested);
}

void ExplainPage::fillMenus(const PageMenus& menus)
{
    QMenu* file = menus.file;
    QMenu* edit = menus.edit;
    asTool(file->addAction(tr("P&in to Compare"), Qt::Key_P, this, &ExplainPage::pin), tr("Pin"),
           tr("Pin this result to the Compare page"));
    asTool(file->addAction(tr("Add to My &Lesson"), Qt::CTRL | Qt::Key_L, this, &ExplainPage::addToLesson),
           tr("Add to My Lesson"), tr("Keep this view as a step of your lesson"));
    QAction* save = file->addAction(tr("&Export…"), this, &ExplainPage::exportAs);
    save->setShortcuts({Qt::CTRL | Qt::Key_E, QKeySequence::Save});
    asTool(save, tr("Export…"), tr("Save a picture, an animation, a web page or the trace"));
    file->addAction(tr("&Close This Photo"), Qt::CTRL | Qt::Key_W, this, [this] { removePhotos(false); });
    file->addAction(tr("Close All of My Photos"), this, [this] { removePhotos(true); });
    file->addAction(tr("Open a &Model…"), m_modelPanel, &ModelPanel::browse);

    edit->addAction(tr("&Copy Caption"), QKeySequence::Copy, this, &ExplainPage::copyCaption);
    edit->addAction(tr("&Paste Photo"), QKeySequence::Paste, this,
                    [this] { m_shelf->openMimeData(QGuiApplication::clipboard()->mimeData()); });
    edit->addAction(tr("&Draw a Region"), Qt::CTRL | Qt::Key_B, this, &ExplainPage::startDrawing);
    edit->addAction(tr("Re&set All Edits"), m_whatIf, &WhatIf::reset);

    const auto toggle = [this](SideView view) {
        return [=, this] { m_side->showView(m_side->view() == view ? SideView::Why : view); };
    };
    menus.view->addAction(tr("&What If"), Qt::Key_W, this, toggle(SideView::WhatIf));
    menus.view->addAction(tr("&Swap"), Qt::Key_S, this, toggle(SideView::Swap));
    menus.view->addAction(tr("Show or Hide the Strip of Photos"), Qt::Key_F9, this,
                          [this] { m_shelf->setVisible(m_shelf->isHidden()); });
}

void ExplainPage::addKeys()
{
    addActions(m_transport->actions());
    addAction(tr("Next Photo"), Qt::Key_PageDown, this, [this] { step(1); });
    addAction(tr("Previous Photo"), Qt::Key_PageUp, this, [this] { step(-1); });
    addAction(tr("Keep This Caption"), Qt::CTRL | Qt::Key_K, this, &ExplainPage::keepCaption);
    QAction* close =
        addAction(tr("Close This Part"), Qt::Key_Escape, this, [this] { m_side->showView(SideView::Why); });
    close->setEnabled(false); // Esc then leaves a text field, or the presentation.
    connect(m_side, &SidePanel::viewChanged, close, [=, this] { close->setEnabled(m_side->isPartOpen()); });

    addAction(tr("Zoom In"), this, [this] { m_photoView->zoomBy(1.4); })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addAction(tr("Zoom Out"), Qt::Key_Minus, this, [this] { m_photoView->zoomBy(1 / 1.4); });
    addAction(tr("Fit"), Qt::Key_0, m_photoView, &PhotoView::fit);
    for (const auto& [key, step] : {std::pair(Qt::Key_Left, QPointF(80, 0)), std::pair(Qt::Key_Right, QPointF(-80, 0)),
                                    std::pair(Qt::Key_Up, QPointF(0, 80)), std::pair(Qt::Key_Down, QPointF(0, -80))}) {
        addAction(tr("Pan"), Qt::SHIFT | key, this, [this, pixels = step] { m_photoView->panBy(pixels); });
    }
    addAction(tr("Next Region"), Qt::Key_R, this, [this] {
        const TraceFrame& frame = m_playback->frame();
        const bool hasNext = frame.trace && frame.hoveredRegion + 1 < std::ssize(frame.trace->regions);
        m_playback->setHoveredRegion(hasNext ? frame.hoveredRegion + 1 : noRegion);
    });
    addAction(tr("Hide the Region Pointed At"), Qt::Key_Delete, this, [this] {
        if (const int region = m_playback->frame().hoveredRegion; region != noRegion) {
            m_whatIf->toggleHidden(region);
        }
    });
    addAction(tr("Erase the Region Pointed At"), Qt::SHIFT | Qt::Key_Delete, this, [this] {
        if (const int region = m_playback->frame().hoveredRegion; region != noRegion) {
            m_whatIf->setErased(region, !m_whatIf->edits().erased.contains(region));
        }
    });
}

// Under What if, a click hides the box. Elsewhere it asks for a caption about it. A second click takes either back.
void ExplainPage::takeClickOn(int region)
{
    if (m_side->view() == SideView::WhatIf) {
        if (region != noRegion) {
            m_whatIf->toggleHidden(region);
        }
        return;
    }
    const auto trace = m_playback->frame().trace;
    const Edits& edits = m_whatIf->edits();
    if (!trace || entry().savedTrace || edits.hiddenRegions.contains(region)) {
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
    if (m_side->view() == SideView::Regions && m_playback->frame().trace && !entry().savedTrace) {
        m_side->parts().regions().describeAll(*workspace().service, m_explanation->workingChoice(),
                                              m_explanation->request());
    }
}

void ExplainPage::startDrawing()
{
    if (m_playback->frame().trace && !entry().savedTrace) {
        m_playback->setPlaying(false);
        m_drawer->start();
    }
}

void ExplainPage::exportAs()
{
    if (const auto swapped = m_swapPanel->results(); m_swapPanel->isVisible() && swapped.size() > 1) {
        ExportDialog::ask({.frame = {.word = m_swapPanel->column()},
                           .style = FigureStyle::Swap,
                           .isDark = Theme(palette()).isDark,
                           .compared = comparedCaptions(swapped)},
                          entry().name.section('.', 0, 0) + "-swapped", workspace(), this);
    } else if (m_playback->frame().trace) {
        const bool showsModel = m_side->view() == SideView::Why && m_splitter->sizes().back() > 0;
        ExportDialog::ask({m_playback->frame(), m_explanation->photo().image,
                           showsModel ? FigureStyle::Overview : FigureStyle::Word, Theme(palette()).isDark},
                          entry().name.section('.', 0, 0) + "-explained", workspace(), this);
    }
}

void ExplainPage::copyCaption()
{
    if (const auto& trace = m_playback->frame().trace) {
        const QString sentence = qText(trace->sentence());
        QGuiApplication::clipboard()->setText(sentence);
        Q_EMIT workspace().statusMessage(tr("Copied: %1").arg(sentence));
    }
}

void ExplainPage::step(int offset)
{
    if (entry().cardCaption) {
        Q_EMIT workspace().neighbouringCardRequested(entry().file, offset);
    } else {
        m_shelf->strip().chooseNeighbour(offset);
    }
}

void ExplainPage::keepCaption()
{
    const auto& trace = m_playback->frame().trace;
    if (!trace || !entry().cardCaption) {
        Q_EMIT workspace().statusMessage(tr("Open a photo from the Folder page to keep a caption for it"));
        return;
    }
    const std::string caption = inSpellingOf(qText(entry().cardCaption.value_or("")), *trace);
    m_explanation->setCardCaption(caption);
    m_shelf->strip().setCardCaption(caption);
    Q_EMIT workspace().captionKept({entry().file, caption});
}

void ExplainPage::removePhotos(bool removesAll)
{
    if (!removesAll && entry().isExample()) {
        Q_EMIT workspace().statusMessage(tr("The examples always stay"));
    }
    m_shelf->strip().removeIf([&](const PhotoEntry& other) {
        const bool goes = removesAll || other.identity() == entry().identity();
        if (goes) {
            removePaste(other);
        }
        return goes;
    });
}

void ExplainPage::pin()
{
    if (m_playback->frame().trace) {
        Q_EMIT workspace().pinRequested(m_explanation->result());
    }
}

void ExplainPage::addToLesson()
{
    const TraceFrame& frame = m_playback->frame();
    if (!frame.trace) {
        return;
    }
    // By SideView.
    constexpr std::array views{LessonView::Inside, LessonView::Overview,  LessonView::Names,  LessonView::Regions,
                               LessonView::Beam,   LessonView::Heads,     LessonView::Layers, LessonView::Check,
                               LessonView::Swap,   LessonView::Controller};
    LessonStep step{.results = {m_explanation->result()},
                    .view = m_splitter->sizes().back() == 0 ? LessonView::Photo
                                                            : views.at(static_cast<size_t>(m_side->view())),
                    .keepsPhoto = true,
                    .word = frame.word,
                    .layer = frame.layer,
                    .head = frame.head,
                    .attentionHead = frame.attentionHead,
                    .showsInfluence = frame.showsInfluence};
    if (step.view == LessonView::Controller) {
        step.part = m_side->parts().part();
    }
    const QString edits = whatIfLine(*frame.trace);
    step.title = (edits.isEmpty() ? tr("Why “%1”?").arg(qText(frame.wordAt(frame.word).text)) : edits).toStdString();
    if (const auto cells = m_swapPanel->results(); step.view == LessonView::Swap && !cells.empty()) {
        step.results = cells;
        step.word = m_swapPanel->column();
        step.title = tr("What the swap changed").toStdString();
    }
    Q_EMIT workspace().lessonStepAdded(step);
}

} // namespace cnm::inline studio_pages
