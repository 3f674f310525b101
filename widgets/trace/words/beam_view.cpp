#include "widgets/trace/words/beam_view.h"

#include <QPainterPath>

namespace cnm::inline widgets_trace {
namespace {

constexpr double tallestRow = 42;
constexpr double widestColumn = 150;

/// The path of these words, with its ending if it has one; empty if the tree lacks them.
std::vector<int> pathOf(const BeamTree& tree, std::vector<std::string> words)
{
    words.emplace_back(endOfCaptionText);
    std::vector<int> path;
    for (int node = 0; node < std::ssize(tree.nodes) && path.size() < words.size(); ++node) {
        if (tree.nodes[node].parent == (path.empty() ? -1 : path.back()) &&
            tree.nodes[node].text == words[path.size()]) {
            path.push_back(node);
        }
    }
    return path.size() + 1 >= words.size() ? path : std::vector<int>();
}

} // namespace

BeamView::BeamView(Playback* playback) : ChoiceView(playback)
{
    setAccessibleName(tr("Beam search tree"));
    connect(playback, &Playback::traceChanged, this, &BeamView::takeTrace);
}

void BeamView::takeTrace()
{
    static const Trace none;
    const Trace& trace = frame().trace ? *frame().trace : none;
    if (!trace.edits.isExact || pathOf(m_tree, trace.wordTexts()).empty()) {
        m_tree = trace.beam;

        layOut();
    }
    m_path = pathOf(m_tree, trace.wordTexts());
}

// Each row is in the order of its parents, so that no two branches cross.
void BeamView::layOut()
{
    m_places.assign(m_tree.nodes.size(), {});
    std::vector<std::vector<int>> rows;
    for (int node = 0; node < partCount(); ++node) {
        const int parent = m_tree.nodes[node].parent;
        m_places[node].setY(parent < 0 ? 0 : m_places[parent].y() + 1);
        const auto row = static_cast<size_t>(m_places[node].y());
        rows.resize(std::max(rows.size(), row + 1));
        rows[row].push_back(node);
    }
    m_extent = {1, std::max(1, static_cast<int>(rows.size()))};
    for (std::vector<int>& row : rows) {
        std::ranges::stable_sort(row, {}, [this](int node) {
            const int parent = m_tree.nodes[node].parent;
            return parent < 0 ? 0 : m_places[parent].x();
        });
        for (int column = 0; const int node : row) {
            m_places[node].setX(column++);
        }
        m_extent.setWidth(std::max(m_extent.width(), static_cast<int>(row.size())));
    }
}

QRectF BeamView::placeOf(int part) const
{
    const QSizeF cell(std::min(widestColumn, room().width() / m_extent.width()),
                      std::min(tallestRow, room().height() / m_extent.height()));
    const double left = (room().width() - (cell.width() * m_extent.width())) / 2;
    return {left + (m_places[part].x() * cell.width()) + 3, (m_places[part].y() * cell.height()) + 1, cell.width() - 6,
            std::min(22.0, cell.height() * 0.64)};
}

QString BeamView::partName(int part) const
{
    return tr("%1\nScore %2. Click or press Enter to open it.")
        .arg(qText(sentenceOf(m_tree.wordsTo(part))).chopped(m_tree.isEnding(part) ? 0 : 1),
             QString::number(m_tree.nodes[part].score, 'f', 2));
}

void BeamView::paintParts(QPainter& painter, const Theme& theme)
{
    if (m_tree.nodes.empty()) {
        paintNote(painter, theme, frame().trace ? tr("This trace was saved without its beam.") : QString());
    }
    const std::vector<int> pointed = m_tree.pathTo(pointedPart());
    for (int node = 0; node < partCount(); ++node) {
        if (const int parent = m_tree.nodes[node].parent; parent >= 0) {
            const QPointF from(placeOf(parent).center().x(), placeOf(parent).bottom());
            const QPointF to(placeOf(node).center().x(), placeOf(node).top());
            QPainterPath branch(from);
            branch.cubicTo({from.x(), to.y()}, {to.x(), from.y()}, to);
            const bool isTaken = std::ranges::count(m_path, node) > 0;
            QPen pen(isTaken ? theme.text : withAlpha(theme.faintText, 0.55), isTaken ? 2.2 : 1);
            painter.strokePath(branch, std::ranges::count(pointed, node) > 0 ? QPen(palette().highlight(), 2.2) : pen);
        }
    }
    for (int node = 0; node < partCount(); ++node) {
        paintNode(painter, theme, node);
    }
}

void BeamView::paintNode(QPainter& painter, const Theme& theme, int node) const
{
    const int word = static_cast<int>(m_places[node].y());
    const bool isTaken = std::ranges::count(m_path, node) > 0;
    const bool isEnding = m_tree.isEnding(node);
    const QColor takenColour =
        isTaken && word < frame().wordCount() ? theme.of(frame().layerAt(word).speakingModule()) : theme.text;
    const QColor colour = isTaken ? takenColour : theme.faintText;
    const bool isCurrent = isTaken && word == frame().word;
    const QRectF box = placeOf(node);
    drawBox(painter, box,
            QPen(isTaken ? colour : theme.line, isCurrent ? 2.2 : 1, isEnding ? Qt::DashLine : Qt::SolidLine),
            withAlpha(colour, isCurrent ? 0.2 : 0.04), 5);

    const QRectF inside = box.adjusted(5, 0, -4, 0);
    const bool hasRoom = inside.width() > 70;
    setInk(painter, colour, 9);
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, hasRoom ? percent(m_tree.nodes[node].probability) : "");
    painter.setFont(sizedFont(font(), box.height() < 16 ? 10 : 12, isTaken ? QFont::DemiBold : QFont::Normal));
    painter.drawText(inside, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(isEnding ? tr("(end)") : qText(m_tree.nodes[node].text),
                                                      Qt::ElideRight, qRound(inside.width()) - (hasRoom ? 22 : 0)));
}

} // namespace cnm::inline widgets_trace
