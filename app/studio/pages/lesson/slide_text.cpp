#include "studio/pages/lesson/slide_text.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QTextDocumentFragment>

namespace cnm::inline studio_pages {

SlideText::SlideText()
{
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void SlideText::setMarkup(const QString& html)
{
    m_html = "<div style='white-space: pre-wrap'>" + html + "</div>";
    setText(QTextDocumentFragment::fromHtml(m_html).toPlainText());
    update();
}

void SlideText::fill(QTextDocument& document, double width) const
{
    QTextOption option(alignment() & Qt::AlignHorizontal_Mask);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    document.setDefaultTextOption(option);
    document.setDefaultFont(font());
    document.setDocumentMargin(0);
    document.setHtml(m_html);
    document.setTextWidth(width);
}

int SlideText::heightWanted(int width) const
{
    QTextDocument document;
    fill(document, width);
    return text().isEmpty() ? 0 : qCeil(document.size().height());
}

double SlideText::fit(QTextDocument& document) const
{
    double zoom = 1;
    fill(document, width());
    while (document.size().height() * zoom > std::max(1, height())) {
        // Both the lines' number and their height fall with the zoom.
        zoom *= std::min(0.96, std::sqrt(std::max(1, height()) / (document.size().height() * zoom)));
        document.setTextWidth(width() / zoom);
    }
    return zoom;
}

QRectF SlideText::inkRect() const
{
    QTextDocument document;
    const double zoom = fit(document);
    return {0, 0, document.idealWidth() * zoom, document.size().height() * zoom};
}

void SlideText::paintEvent(QPaintEvent* /*event*/)
{
    QTextDocument document;
    const double zoom = fit(document);
    QPainter painter(this);
    if (alignment().testFlag(Qt::AlignBottom)) {
        painter.translate(0, height() - (document.size().height() * zoom));
    }
    painter.scale(zoom, zoom);
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, palette().color(foregroundRole()));
    document.documentLayout()->draw(&painter, context);
}

} // namespace cnm::inline studio_pages
