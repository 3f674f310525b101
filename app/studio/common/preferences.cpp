#include "studio/common/preferences.h"

#include <QSettings>
#include <QStandardPaths>

namespace cnm::inline studio_common {

Preferences Preferences::load(const QString& file)
{
    const Preferences defaults;
    if (file.isEmpty()) {
        return {};
    }
    const QSettings stored(file, QSettings::IniFormat);
    return {stored.value("geometry").toByteArray(),
            stored.value("page").toString(),
            stored.value("theme", defaults.theme).toString(),
            stored.value("device", defaults.device).toString(),
            stored.value("recent").toStringList(),
            stored.value("names").toString(),
            stored.value("offers_gpu", true).toBool(),
            std::clamp(stored.value("text_size", defaults.textSize).toInt(), 100, 200)};
}

void Preferences::save(const QString& file) const
{
    if (file.isEmpty()) {
        return;
    }
    QSettings stored(file, QSettings::IniFormat);
    stored.setValue("format", std::max(1, stored.value("format").toInt()));
    stored.setValue("geometry", geometry);
    stored.setValue("page", page);
    stored.setValue("theme", theme);
    stored.setValue("device", device);
    stored.setValue("recent", recent);
    stored.setValue("names", ownNames);
    stored.setValue("offers_gpu", offersGpu);
    stored.setValue("text_size", textSize);
}

QString Preferences::usualFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/cnm-studio/settings.ini";
}

} // namespace cnm::inline studio_common
