#pragma once

#include <QByteArray>
#include <QStringList>

namespace cnm::inline studio_common {

/// What the window remembers between runs.
struct Preferences {
    QByteArray geometry;
    QString page;
    QString theme = "system"; ///< Or "light" or "dark".
    QString device = "auto";  ///< Or "cpu" or "cuda".
    QStringList recent;       ///< Photos, folders and studies, the latest first.
    QString ownNames;         ///< As they were typed.
    bool offersGpu = true;    ///< Until the runtime has been declined.
    int textSize = 100;       ///< In percent.

    /// An empty name, or a file that is absent, gives the defaults.
    static Preferences load(const QString& file);
    /// Keeps the keys that it does not know. Does nothing for an empty name.
    void save(const QString& file) const;

    /// In XDG_CONFIG_HOME, or in ~/.config.
    static QString usualFile();
};

} // namespace cnm::inline studio_common
