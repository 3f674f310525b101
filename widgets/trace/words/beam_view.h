#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// The beam search as a tree that grows downwards, one row for each word. It keeps its tree while one of its own
/// hypotheses is open, and marks the path of the caption on show.
class BeamView : public ChoiceView {
    Q_OBJECT

public:
    explicit BeamView(Playback* playback);

    /// The parts are the tree's nodes.
    [[nodiscard]] int partCount() const override { return static_cast<int>(m_tree.nodes.size()); }
    [[nodiscard]] QRectF placeOf(int part) const override;
    [[nodiscard]] QString partName(int part) const override;
    [[nodiscard]] const BeamTree& tree() const { return m_tree; }

Q_SIGNALS:
    void chosen(const std::vector<std::string>& words);

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override { Q_EMIT chosen(m_tree.wordsTo(part)); }

private:
    void takeTrace();
    void layOut();
    void paintNode(QPainter& painter, const Theme& theme, int node) const;

    BeamTree m_tree;
    std::vector<QPointF> m_places; ///< Column and row.
    std::vector<int> m_path;
    QSize m_extent{1, 1};
};

} // namespace cnm::inline widgets_trace
