#pragma once

#include "widgets/painters/figures/figure.h"

namespace cnm::inline widgets_painters {

enum class ModelPart : uint8_t { Photo, Detector, Backbone, Regions, Module, Controller, Decoder, Word };

struct OverviewBox {
    ModelPart part = ModelPart::Photo;
    QRectF rect;
    QString title;
    QString text;
    Module module = Module::Object; ///< For a module's box.
};

/// The whole model from the photo to the word, with the current word's values flowing through it.
class OverviewPainter {
public:
    static constexpr QSize size{1120, 380};

    OverviewPainter(const QImage& photo, QString backbone);

    /// Those that this model has, from left to right. The frame must have a trace.
    [[nodiscard]] std::vector<OverviewBox> boxes(const TraceFrame& frame) const;
    void paint(QPainter& painter, const Theme& theme, const TraceFrame& frame) const;

private:
    void paintRegionRows(QPainter& painter, const Theme& theme, const TraceFrame& frame) const;

    QImage m_photo;
    QString m_backbone;
};

} // namespace cnm::inline widgets_painters
