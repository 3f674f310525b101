#pragma once

#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// The names on offer as bars, with those that the caption copied marked.
class NamesView : public ChoiceView {
    Q_OBJECT

public:
    explicit NamesView(Playback* playback);

    [[nodiscard]] int partCount() const override;
    [[nodiscard]] QRectF placeOf(int part) const override;
    [[nodiscard]] QString partName(int part) const override;

Q_SIGNALS:
    void chosen(const std::string& name);

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void pointAt(int part) override;
    void choose(int part) override { Q_EMIT chosen(frame().trace->names.at(part).text); }
};

} // namespace cnm::inline widgets_trace
