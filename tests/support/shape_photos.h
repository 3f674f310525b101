#pragma once

#include "base/files.h"
#include "support/testing.h"

#include <QImage>

#include <random>

namespace cnm::testing {

/// Photos of "a red disc on white" and the like, listed in shapes.csv, which is returned. The last 12 are held out.
inline Path writeShapePhotos(const Path& folder)
{
    constexpr int side = 64;
    constexpr std::array colours{std::pair("red", Qt::red), std::pair("green", Qt::green), std::pair("blue", Qt::blue)};
    std::filesystem::create_directories(folder);
    std::seed_seq seed{1};
    std::mt19937 random(seed);
    std::string table = "image,caption,split\n";
    for (size_t index = 0; index < 48; ++index) {
        const auto& [colourName, colour] = colours.at(index % 3);
        const bool isDisc = index / 3 % 2 == 0;
        const QPoint centre(24 + static_cast<int>(random() % 16), 24 + static_cast<int>(random() % 16));
        QImage image(side, side, QImage::Format_RGB32);
        for (int pixel = 0; pixel < side * side; ++pixel) {
            const QPoint from = QPoint(pixel % side, pixel / side) - centre;
            const bool isInside =
                isDisc ? QPoint::dotProduct(from, from) < 400 : std::min(std::abs(from.x()), std::abs(from.y())) < 4;
            image.setPixelColor(from + centre, isInside ? colour : Qt::white);
        }
        const std::string name = std::to_string(index) + ".png";
        image.save(qt(folder / name));
        table += name + ",a " + colourName + (isDisc ? " disc" : " cross") + " on white," +
                 (index < 36 ? "train\n" : "val\n");
    }
    writeFileAtomically(folder / "shapes.csv", table);
    return folder / "shapes.csv";
}

} // namespace cnm::testing
