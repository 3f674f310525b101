#pragma once

#include "widgets/choice_view.h"
#include "widgets/equations.h"

namespace cnm {

/// The four modules feeding the controller, each flow as wide as its weight, and the word that comes out.
class ControllerDiagram : public ChoiceView {
    Q_OBJECT

public:
    explicit ControllerDiagram(Playback* playback);

    [[nodiscard]] int partCount() const override { return diagramPartCount; }
    [[nodiscard]] QRectF partRect(int part) const override;
    [[nodiscard]] QString partName(int part) const override;

    [[nodiscard]] std::optional<DiagramPart> openPart() const { return m_open; }
    void open(std::optional<DiagramPart> part);

Q_SIGNALS:
    /// The part whose equations are wanted, if any.
    void opened(std::optional<cnm::DiagramPart> part);

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override;

private:
    std::optional<DiagramPart> m_open;
};

} // namespace cnm
