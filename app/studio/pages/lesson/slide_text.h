#pragma once

#include <QLabel>

namespace cnm::inline studio_pages {

/// Words on a slide. They are set smaller where they would not fit, so none is ever cut off. text() is their plain
/// form, which a screen reader gets.
class SlideText : public QLabel {
public:
    SlideText();

    void setMarkup(const QString& html);
    /// With what it is given, at its font's own size.
    [[nodiscard]] int heightWanted(int width) const;
    /// What the words cover as they are drawn.
    [[nodiscard]] QRectF inkRect() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// Returns the zoom at which the document then fits.
    double fit(QTextDocument& document) const;
    void fill(QTextDocument& document, double width) const;

    QString m_html;
};

} // namespace cnm::inline studio_pages
