#include "export/figure_files.h"

#include "base/files.h"
#include "base/resources.h"
#include "text/markup.h"
#include "widgets/painters/edit_description.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QScreen>
#include <QSvgGenerator>
#include <QTextDocumentFragment>

namespace cnm::inline exports {
namespace {

/// Charts are recorded at the screen's resolution, and would be scaled on a device with another.
int resolution()
{
    return qRound(QGuiApplication::primaryScreen()->logicalDotsPerInchX());
}

void paintOn(QPaintDevice& device, const Figure& figure, double scale = 1)
{
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.scale(scale, scale);
    figure.paint(painter);
}

/// Qt names the desktop's alias for its font, such as "Sans Serif", which no browser knows. Each text also gets the
/// width that it has here, so that it keeps its place in whatever font stands in.
QString withPortableText(const QString& svg)
{
    static const QRegularExpression family(R"(font-family="[^"]*")");
    static const QRegularExpression text(
        R"re(<text ([^>]*font-size="([\d.]+)" font-weight="(\d+)"[^>]*)>([^<]+)</text>)re");
    QString portable;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : text.globalMatch(svg)) {
        const QFont font = sizedFont(QFont(), std::max(1, qRound(match.captured(2).toDouble())),
                                     static_cast<QFont::Weight>(match.captured(3).toInt()));
        const double width = QFontMetricsF(font).horizontalAdvance(
            QTextDocumentFragment::fromHtml("<pre>" + match.captured(4) + "</pre>").toPlainText());
        portable += svg.mid(done, match.capturedEnd(1) - done) +
                    QString(R"( textLength="%1" lengthAdjust="spacingAndGlyphs")").arg(width);
        done = match.capturedEnd(1);
    }
    portable += svg.mid(done);
    return portable.replace(
        family, QString(R"(font-family="'%1', Verdana, sans-serif")").arg(QFontInfo(QFont()).family().toHtmlEscaped()));
}

} // namespace

QString titleOfFigure(const Trace& trace)
{
    return (qText(trace.sentence()) + " " + whatIfLine(trace)).trimmed();
}

std::string figureToSvg(const Figure& figure, const QString& title)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(resolution());
    svg.setSize(figure.size);
    svg.setViewBox(QRect({}, figure.size));
    // Some versions of Qt write the title unescaped, so it is put in afterwards.
    svg.setTitle("TITLE");
    svg.setDescription("Drawn by CNM Studio");
    paintOn(svg, figure);
    return fitForXml(withPortableText(buffer.data())
                         .replace("<title>TITLE</title>", "<title>" + title.simplified().toHtmlEscaped() + "</title>")
                         .toStdString());
}

std::string figureToPdf(const Figure& figure, const QString& title)
{
    return figuresToPdf({figure}, title);
}

std::string figuresToPdf(const std::vector<Figure>& pages, const QString& title)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(title);
    pdf.setCreator("CNM Studio");
    pdf.setResolution(resolution());
    pdf.setPageSize(QPageSize(QSizeF(pages.front().size) / resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    const auto paintAll = [&](QPainter& painter) {
        for (const Figure& page : pages) {
            if (&page != &pages.front()) {
                pdf.newPage();
            }
            page.paint(painter);
        }
    };
    paintOn(pdf, {pages.front().size, paintAll});
    return buffer.data().toStdString();
}

QImage figureToImage(const Figure& figure, double scale)
{
    QImage image(figure.size * scale, QImage::Format_RGB32);
    paintOn(image, figure, scale);
    return image;
}

QByteArray encoded(const QImage& image, const char* format, int quality)
{
    QBuffer buffer;
    if (!image.save(&buffer, format, quality)) {
        throw Error(std::string("a picture could not be encoded as ") + format);
    }
    return buffer.data();
}

std::string filledPage(const std::string& name, const std::map<std::string, std::string>& values)
{
    const std::string page = readTextFile(resourceFolder() / "web" / name, 1 << 20);
    std::string filled;
    size_t done = 0;
    for (size_t open = page.find("{{"); open != std::string::npos; open = page.find("{{", done)) {
        const size_t close = page.find("}}", open);
        filled.append(page, done, open - done).append(values.at(page.substr(open + 2, close - open - 2)));
        done = close + 2;
    }
    return fitForXml(filled.append(page, done));
}

std::string forScript(const std::string& json)
{
    return QByteArray::fromStdString(json).replace('<', "\\u003c").toStdString();
}

} // namespace cnm::inline exports
