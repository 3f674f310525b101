#pragma once

#include <QTableWidget>

namespace cnm::inline studio_pages {

struct BackboneRow {
    std::string backbone;
    QString caption; ///< Of the photo on show, or why there is none.
    bool hasCaption = false;
    QString score;
    QString tooltip;
    bool isChosen = false;
};

/// A row for each backbone, with its whole caption. A click or Enter chooses one.
class BackboneList : public QTableWidget {
    Q_OBJECT

public:
    BackboneList();

    void setRows(std::vector<BackboneRow> rows);
    [[nodiscard]] const std::vector<BackboneRow>& rows() const { return m_rows; }
    [[nodiscard]] QSize sizeHint() const override;

Q_SIGNALS:
    void chosen(const std::string& backbone);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fill();

    std::vector<BackboneRow> m_rows;
};

} // namespace cnm::inline studio_pages
