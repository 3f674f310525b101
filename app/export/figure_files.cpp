#include "export/figure_files.h"

#include "base/files.h"
#include "base/resources.h"
#include "text/markup.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QScreen>
#include <QSvgGenerator>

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

} // namespace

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
    return fitForXml(
        QByteArray(buffer.data())
            .replace("<title>TITLE</title>", "<title>" + title.simplified().toHtmlEscaped().toUtf8() + "</title>")
            .toStdString());
}

std::string figureToPdf(const Figure& figure, const QString& title)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(title);
    pdf.setCreator("CNM Studio");
    pdf.setResolution(resolution());
    pdf.setPageSize(QPageSize(QSizeF(figure.size) / resolution(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOn(pdf, figure);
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
