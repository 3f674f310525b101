#pragma once

#include "trace/trace.h"

#include <QRectF>
#include <QString>

namespace cnm::inline studio_pages {

struct GlidingBox {
    QRectF rect; ///< In fractions of the picture, like the next.
    QRectF target;
    std::string kind; ///< The detector's label, which tells a box again in the next result.
    QString label;
    std::optional<Module> module; ///< Of the first word that looks at it.
    double opacity = 0;
    bool isLeaving = false;
};

/// The boxes of a moving picture. Each glides from where it was to where the latest result has it.
class GlidingBoxes {
public:
    /// The detected objects, and any other region that a noun looks at.
    void aimAt(const Trace& trace);
    /// Returns whether any is still on its way.
    bool advance(double seconds);

    [[nodiscard]] const std::vector<GlidingBox>& boxes() const { return m_boxes; }

private:
    std::vector<GlidingBox> m_boxes;
};

} // namespace cnm::inline studio_pages
