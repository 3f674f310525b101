#pragma once

#include "base/error.h"
#include "export/figures/figure.h"

/// A figure as the bytes of a file.
namespace cnm::inline exports {

/// The caption, and its edits if it has any.
QString titleOfFigure(const Trace& trace);

std::string figureToSvg(const Figure& figure, const QString& title);
std::string figureToPdf(const Figure& figure, const QString& title);
/// There must be at least one, and all have its size.
std::string figuresToPdf(const std::vector<Figure>& pages, const QString& title);
QImage figureToImage(const Figure& figure, double scale);

/// `format` is one that Qt writes, such as "png".
QByteArray encoded(const QImage& image, const char* format, int quality = -1);

/// A page from resources/web, with each {{KEY}} replaced. What is put in is not searched for keys.
std::string filledPage(const std::string& name, const std::map<std::string, std::string>& values);

/// JSON that cannot end the script element that holds it.
std::string forScript(const std::string& json);

} // namespace cnm::inline exports
