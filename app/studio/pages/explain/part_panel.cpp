#include "studio/pages/explain/part_panel.h"

#include "studio/pages/explain/edits/names_panel.h"
#include "studio/pages/explain/edits/regions_panel.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/faithfulness_view.h"

#include <QButtonGroup>
#include <QStackedLayout>

namespace cnm::inline studio_pages {

PartPanel::PartPanel(Playback* playback, WhatIf* whatIf, QWidget* beamChooser)
    : m_title(plainLabel({}, 16, QFont::DemiBold)), m_header(new QHBoxLayout), m_buttons(new QButtonGroup(this)),
      m_views(new QStackedLayout), m_heads(new HeadsView(playback)), m_layers(new LayersView(playback)),
      m_equations(new EquationView(playback)), m_attentionHeads(new HeadsView(playback, HeadsView::OfAttention)),
      m_names(new NamesPanel(playback, whatIf)), m_regions(new RegionsPanel(playback, whatIf))
{
    QPushButton* back =
        button(tr("‹ Back"), tr("Close this part (Esc)"), this, [this] { Q_EMIT viewRequested(SideView::Why); });
    setFocusProxy(back);
    m_title->setWordWrap(false);
    addTo(m_header, {back, {m_title, 1}});
    addTo(withMargins<QVBoxLayout>(this, {0, 4, 0, 0}, 6), {m_header, {m_views, 1}});

    auto* beam = new BeamView(playback);
    connect(beam, &BeamView::chosen, whatIf,
            [whatIf](const std::vector<std::string>& words) { whatIf->setWords(words, true); });
    auto* search = new QWidget;
    auto* tree = withoutMargins<QVBoxLayout>(search);
    QLabel* tried = faintLabel(tr("The beginnings that the search tried. Click one to play it"), QFont::DemiBold);
    addTo(tree, {rowOf({{tried, 1}, beamChooser}), {beam, 1}});

    addView(SideView::Names, tr("Names"), {{{}, m_names}});
    addView(SideView::Regions, tr("Captions"), {{{}, m_regions}});
    addView(SideView::Beam, tr("Beam"), {{{}, search}});
    addView(SideView::Heads, tr("Heads"),
            {{tr("The links that each head finds. Click one to put it on the photo"), m_heads},
             {tr("How much each row's region looks at each column's, in percent"), new RelationMatrixView(playback)}});
    addView(SideView::Equations, tr("Equations"), {{{}, m_attentionHeads}, {{}, m_equations}});
    addView(SideView::Layers, tr("Layers"),
            {{tr("Each word's module. ≠ marks one that is unusual for that kind of word"), m_layers}});
    addView(SideView::Check, tr("Check"),
            {{tr("The model runs again without each region and each module. The photo shows what the word loses"),
              new FaithfulnessView(playback)}});
    connect(m_buttons, &QButtonGroup::idClicked, this,
            [this](int view) { Q_EMIT viewRequested(static_cast<SideView>(view)); });
}

void PartPanel::addView(SideView view, const QString& name, std::initializer_list<std::pair<QString, QWidget*>> parts)
{
    auto* page = new QWidget;
    auto* column = withoutMargins<QVBoxLayout>(page, 4);
    for (const auto& [title, widget] : parts) {
        if (!title.isEmpty()) {
            column->addWidget(faintLabel(title, QFont::DemiBold));
        }
        column->addWidget(widget, 1);
    }
    m_views->addWidget(scrolling(page));
    auto* tool = new QToolButton;
    tool->setText(name);
    tool->setCheckable(true);
    m_buttons->addButton(tool, static_cast<int>(view));
    m_header->addWidget(tool);
}

void PartPanel::setPhoto(const QImage& photo)
{
    m_heads->setPhoto(photo);
    m_attentionHeads->setPhoto(photo);
    m_layers->setPhoto(photo);
    m_regions->setPhoto(photo);
}

void PartPanel::open(SideView view, DiagramPart part)
{
    static const std::map<SideView, DiagramPart> owners{{SideView::Heads, Module::Relation},
                                                        {SideView::Layers, DecoderPart::Controller},
                                                        {SideView::Beam, DecoderPart::Word}};
    m_part = owners.contains(view) ? owners.at(view) : part;
    std::set<SideView> siblings;
    if (view == SideView::Names || view == SideView::Regions) {
        siblings = {SideView::Names, SideView::Regions};
        m_title->setText(tr("The regions"));
    } else if (view == SideView::Check) {
        m_title->setText(tr("Does the word need what the model looked at?"));
    } else {
        for (const auto& [other, owner] : owners) {
            siblings = owner == m_part ? std::set{other, SideView::Equations} : siblings;
        }
        m_title->setText(partTitle(m_part));
    }
    for (QAbstractButton* tool : m_buttons->buttons()) {
        const auto own = static_cast<SideView>(m_buttons->id(tool));
        tool->setVisible(siblings.contains(own));
        tool->setFont(sizedFont(font(), 12, own == view ? QFont::Bold : QFont::Normal));
    }
    QAbstractButton* chosen = m_buttons->button(static_cast<int>(view));
    chosen->setChecked(true);
    m_views->setCurrentIndex(static_cast<int>(m_buttons->buttons().indexOf(chosen)));
    m_equations->setPart(m_part);
}

} // namespace cnm::inline studio_pages
