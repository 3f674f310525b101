#pragma once

#include "widgets/painters/edit_description.h"
#include "widgets/painters/equations.h"

namespace cnm::inline widgets_painters {

enum class ModelPart : uint8_t { Regions, Module, Controller, Word };

struct OverviewBox {
    ModelPart part = ModelPart::Regions;
    QRectF rect;
    QString title;
    QString text;
    Module module = Module::Object; ///< For a module's box.
    int region = noRegion;          ///< For a region's.
};

/// The regions have none.
inline std::optional<DiagramPart> equationsOfPart(const OverviewBox& box)
{
    if (box.part == ModelPart::Controller || box.part == ModelPart::Word) {
        return box.part == ModelPart::Word ? DecoderPart::Word : DecoderPart::Controller;
    }
    return box.part == ModelPart::Module ? std::optional<DiagramPart>(box.module) : std::nullopt;
}

/// The picture of the model: regions, modules, controller and word, with the current word's values flowing through it.
class OverviewPainter {
public:
    /// At this size its letters are as large as the window's. They grow and shrink with the room.
    static constexpr QSize usualSize{620, 240};

    explicit OverviewPainter(const QImage& photo = {});

    /// Those that this model has, from left to right. Without a trace, they are the paper's and have no values.
    [[nodiscard]] static std::vector<OverviewBox> boxes(const TraceFrame& frame, const QRectF& room);
    void paint(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room) const;

private:
    void paintRegion(QPainter& painter, const Theme& theme, const TraceFrame& frame, const OverviewBox& box) const;

    QImage m_photo;
};

} // namespace cnm::inline widgets_painters
