#pragma once

#include "widgets/playback.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace cnm {

class TransportBar;

/// Two to four pinned results side by side, on one timeline, with the words in which they differ marked.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    static constexpr size_t maxPins = 4;

    struct Pin {
        QString title;
        QImage photo;
        std::shared_ptr<const Trace> trace;
    };

    ComparePage();

    /// Returns what to tell the user.
    QString pin(const Pin& result);

    /// In place of all pins. With a single one, `note` stands beside it.
    void replace(const std::vector<Pin>& results, const QString& note);
    [[nodiscard]] const std::vector<Pin>& pins() const { return m_pins; }

Q_SIGNALS:
    void pinsChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void rebuild(const QString& note = {});
    QWidget* panelOf(size_t index, const std::vector<bool>& differs);

    std::vector<Pin> m_pins;
    Playback* m_timeline;
    QGridLayout* m_panels;
    QLabel* m_hint;
    TransportBar* m_transport;
};

} // namespace cnm
