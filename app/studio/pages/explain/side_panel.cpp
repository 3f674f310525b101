#include "studio/pages/explain/side_panel.h"

#include "studio/pages/explain/edits/names_panel.h"
#include "studio/pages/explain/edits/regions_panel.h"
#include "studio/pages/explain/edits/what_if_panel.h"
#include "widgets/charts/weights_chart.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/candidates_view.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/faithfulness_view.h"

#include <QKeyEvent>
#include <QMenu>
#include <QProxyStyle>
#include <QStackedWidget>
#include <QStyleFactory>
#include <QTabBar>

namespace cnm::inline studio_pages {
namespace {

constexpr int narrowestPanel = 400;

/// The usual padding would push the last tab out of the narrow panel.
class TightTabs : public QProxyStyle {
public:
    [[nodiscard]] int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        return metric == PM_TabBarTabHSpace ? 4 : QProxyStyle::pixelMetric(metric, option, widget);
    }
};

} // namespace

SidePanel::SidePanel(Playback* playback, WhatIf* whatIf, QWidget* modelPanel, QWidget* swapPanel)
    : m_tabs(named(new QTabBar, tr("Views"))), m_diagram(new ControllerDiagram(playback)),
      m_heads(new HeadsView(playback)), m_layers(new LayersView(playback)), m_names(new NamesPanel(playback, whatIf)),
      m_regions(new RegionsPanel(playback, whatIf))
{
    auto* edits = new WhatIfPanel(playback, whatIf);
    m_whatIfPanel = edits;
    connect(edits, &WhatIfPanel::drawingRequested, this, &SidePanel::drawingRequested);
    auto* beam = new BeamView(playback);
    connect(beam, &BeamView::chosen, whatIf,
            [whatIf](const std::vector<std::string>& words) { whatIf->setWords(words, true); });
    auto* relations = new Card(tr("The links that each of RELATION's heads finds"));
    relations->stack().addWidget(m_heads, 2);
    relations->stack().addWidget(
        faintLabel(tr("How much each row's region looks at each column's, in percent"), QFont::DemiBold));
    relations->stack().addWidget(new RelationMatrixView(playback), 3);

    auto* views = new QStackedWidget;
    const auto add = [&](const QString& title, QWidget* view) {
        m_tabs->addTab(title);
        views->addWidget(scrolling(view));
    };
    add(tr("Inside"), layOutInside(playback, whatIf));
    add(tr("What if"), new Card({}, edits));
    add(tr("Names"), new Card({}, m_names));
    add(tr("Regions"), new Card({}, m_regions));
    add(tr("Beam"), new Card(tr("The beginnings that the search tried. Click one to open it"), beam));
    add(tr("Heads"), relations);
    add(tr("Layers"), new Card(tr("Each word's module. ≠ marks one that is unusual for that kind of word"), m_layers));
    add(tr("Check"), new Card(tr("Does the word need what the model looked at?"), new FaithfulnessView(playback)));
    add(tr("Swap"), new Card({}, swapPanel));
    auto* tight = new TightTabs;
    tight->setParent(m_tabs);
    tight->setBaseStyle(QStyleFactory::create(style()->name()));
    m_tabs->setStyle(tight);
    m_tabs->setFocusPolicy(Qt::NoFocus);
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFont(sizedFont(font(), 12));
    m_tabs->setElideMode(Qt::ElideRight);

    auto* layout = withoutMargins<QVBoxLayout>(this, 4);
    layout->addWidget(new Card({}, modelPanel));
    layout->addWidget(m_tabs);
    layout->addWidget(views, 1);
    setMinimumWidth(narrowestPanel);
    connect(m_tabs, &QTabBar::currentChanged, this, [=, this](int tab) {
        views->setCurrentIndex(tab);
        Q_EMIT tabChanged();
    });
}

QWidget* SidePanel::layOutInside(Playback* playback, WhatIf* whatIf)
{
    auto* candidates = new CandidatesView(playback);
    connect(candidates, &CandidatesView::chosen, whatIf, &WhatIf::setWords);
    auto* equations = new EquationView(playback);
    auto* lowest = new QStackedWidget;
    lowest->addWidget(new Card(tr("Weights along the sentence"), new WeightsChart(playback)));
    lowest->addWidget(new Card({}, equations));
    connect(m_diagram, &ControllerDiagram::opened, this, [=](std::optional<DiagramPart> part) {
        equations->setPart(part);
        lowest->setCurrentIndex(part ? 1 : 0);
    });

    auto* inside = new QWidget;
    auto* cards = withoutMargins<QVBoxLayout>(inside);
    cards->addWidget(new Card(tr("Which module spoke · click a part for its equations"), m_diagram), 4);
    cards->addWidget(new Card(tr("Next-word candidates"), candidates), 3);
    cards->addWidget(lowest, 5);
    return inside;
}

void SidePanel::setPhoto(const QImage& photo)
{
    m_heads->setPhoto(photo);
    m_layers->setPhoto(photo);
    m_regions->setPhoto(photo);
}

void SidePanel::setEditable(bool isEditable)
{
    m_whatIfPanel->setEnabled(isEditable);
}

SidePanel::Tab SidePanel::tab() const
{
    return static_cast<Tab>(m_tabs->currentIndex());
}

void SidePanel::showTab(Tab tab)
{
    Q_EMIT wanted();
    m_tabs->setCurrentIndex(tab);
}

void SidePanel::keyPressEvent(QKeyEvent* event)
{
    const QWidget* focused = focusWidget();
    event->setAccepted(event->key() == Qt::Key_Escape && focused != nullptr &&
                       focused->testAttribute(Qt::WA_InputMethodEnabled));
    if (event->isAccepted()) {
        Q_EMIT typingEnded();
    }
}

void SidePanel::fillMenu(QMenu* view)
{
    const std::array keys{Qt::Key_I, Qt::Key_W, Qt::Key_V, Qt::Key_O, Qt::Key_G,
                          Qt::Key_N, Qt::Key_Y, Qt::Key_F, Qt::Key_S};
    for (int index = 0; index < m_tabs->count(); ++index) {
        m_tabs->setTabToolTip(index, QKeySequence(keys.at(index)).toString());
        view->addAction(m_tabs->tabText(index), keys.at(index), this, [=, this] {
            showTab(m_tabs->currentIndex() == index && !isHidden() ? Inside : static_cast<Tab>(index));
        });
    }
    view->addAction(tr("Next &Equation"), Qt::Key_E, this, [this] {
        showTab(Inside);
        m_diagram->openNext();
    });
}

} // namespace cnm::inline studio_pages
