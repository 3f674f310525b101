#pragma once

#include <QListWidget>

namespace cnm::inline studio_pages {

/// Numbered texts to take one of, by a click or by Enter.
class ChoiceList : public QListWidget {
    Q_OBJECT

public:
    struct Row {
        QString text;
        QString note;

        bool operator==(const Row&) const = default;
    };

    ChoiceList();

    /// Returns whether they differ from those on show.
    bool setRows(const QList<Row>& rows);
    [[nodiscard]] QString textOf(int row) const { return m_rows.at(row).text; }
    /// Such as "1 fox, 2 wolf".
    [[nodiscard]] QString spoken() const;

Q_SIGNALS:
    void taken(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QList<Row> m_rows;
};

} // namespace cnm::inline studio_pages
